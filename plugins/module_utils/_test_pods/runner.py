# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the user's pods on each node, one after another, and each again until it succeeds."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from .._hold.rights import RIGHTS, patiently
from .._model.errors import ApiError, InputError
from .._model.masking.text import mask_text
from .._model.messages import Replied, Request
from .._model.nodes import boot_id
from .._model.objects import Obj, condition, dicts, is_terminating, mapping, number, text
from .._model.plan import CLUSTER, UsersPod
from .._model.pods import event_time, statuses
from .._model.text import masked_line, printable
from .._model.verdict import Verdict
from .._rules.conversations import Conversations, Pause, Steps, json_of
from .._rules.effect import EVERYONE, Effect, EffectContext
from .._rules.registry import CHECKS, Scope
from .._rules.workspace import PodUse, Workspace, is_a_refusal
from .._state.permissions import Halt
from .check import CHECK, Progress
from .manifests import pod_for

USERS_PODS = PodUse(CHECK, "nodegate-test")
FIRST_PAUSE, LONGEST_PAUSE = 5.0, 120.0  # between two tries of a pod that fails
LOG_LINES, LONGEST_LOG = 20, 4000
FIRST_LOG_AFTER = 3.0  # or the events of a pod that does not start; they are read again whenever its age has doubled
_BEING_SET_UP = ("", "ContainerCreating", "PodInitializing")


class UsersPodRunner(Effect):
    purposes = (CHECK,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._tests = self.plan.test_pods if self.waits else ()
        self._workspaces = {each.namespace: Workspace(self.source, USERS_PODS, each.namespace) for each in self._tests}
        self._conversations = Conversations(self.source)
        self._boots: dict[str, tuple[str, str]] = {}  # of the nodes whose tests have begun
        self._pods: dict[str, tuple[Workspace, str]] = {}  # by node, the path of the one that is there now
        self._changed: set[str] = set()
        self._are_admitted = not self._tests

    @property
    def is_prepared(self) -> bool:
        return self._are_admitted

    @property
    def next_due(self) -> float:
        return self._conversations.next_due

    def before_judging(self, name: str) -> None:
        if name in self._boots and self._boots[name] != self._boot(name):
            self.forget(name)

    def after_judging(self, name: str, verdicts: Mapping[str, Verdict]) -> None:
        """On a node that is not well yet they would fail, and hide the cause."""
        if not self._tests or not self._are_admitted or name in self._boots:
            return
        others = (check for check in verdicts if check != CHECK)
        of_the_node = (verdicts[check] for check in others if check not in CHECKS or CHECKS[check].scope is Scope.NODE)
        if self.facts.node(name) and not any(each.fails or each.is_unknown for each in of_the_node):
            self._boots[name] = self._boot(name)
            self._conversations.start(name, self._run_all(name))

    def forget(self, name: str) -> None:
        if self._boots.pop(name, None):
            self._conversations.cancel(name)
            self.facts.set_answer(CHECK, name, None)
        if name in self._pods:
            workspace, path = self._pods.pop(name)
            self._conversations.start(path, workspace.remove(path))

    def send_due(self) -> None:
        if not self._are_admitted and CLUSTER not in self._conversations and self.facts.answer(RIGHTS, CLUSTER):
            self._conversations.start(CLUSTER, self._try_admission())
        self._conversations.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self._conversations.take(replied)
        changed, self._changed = self._changed, set()
        return changed

    def clean_up(self) -> None:
        if left := [path for workspace in self._workspaces.values() for path in workspace.clean_up()]:
            raise ApiError(0, f"of the test pods, {', '.join(left)} could not be removed")

    def _boot(self, name: str) -> tuple[str, str]:
        return text(self.facts.node(name), "metadata", "uid"), boot_id(self.facts.node(name))

    def _start(self, test: UsersPod, node: str, dry_run: bool = False) -> Steps[str | ApiError]:
        limits = self.plan.limits
        seconds = max(limits.timeout + limits.observe_after - self.facts.elapsed, 0.0) + limits.stable_for + 1
        return self._workspaces[test.namespace].start_pod(partial(pod_for, test, node, seconds), dry_run)

    def _try_admission(self) -> Steps[None]:
        """The API server knows best what a valid pod is."""
        for test in self._tests:
            error = yield from patiently(self.facts, partial(self._start, test, "any-node", dry_run=True))
            if isinstance(error, ApiError) and "does not support dry run" not in error.message:
                if not is_a_refusal(error):
                    raise Halt("create pods", error)
                raise InputError(f"test_pods: the cluster refuses {test.name}: {masked_line(error.message, 700)}")
        self._are_admitted = True
        self._changed.add(EVERYONE)

    def _run_all(self, name: str) -> Steps[None]:
        for succeeded, test in enumerate(self._tests):
            progress, pause = Progress(succeeded, test.name, "has not started"), FIRST_PAUSE
            self._record(name, progress)
            while failure := (yield from self._run(name, test, progress)):
                self._record(name, failure)
                yield Pause(pause)
                pause = min(pause * 2, LONGEST_PAUSE)
        self._record(name, Progress(len(self._tests)))

    def _run(self, name: str, test: UsersPod, progress: Progress) -> Steps[Progress | None]:
        """Gives None where it succeeded."""
        path = yield from self._start(test, name)
        if isinstance(path, ApiError):
            return progress._replace(state=f"was not made: {masked_line(path.message)}", has_failed=is_a_refusal(path))
        workspace, _ = self._pods[name] = self._workspaces[test.namespace], path
        failure = yield from self._await_end(name, path, progress)
        del self._pods[name]
        yield from workspace.remove(path)
        return failure

    def _await_end(self, name: str, path: str, progress: Progress) -> Steps[Progress | None]:
        began, log_due = self.facts.elapsed, FIRST_LOG_AFTER
        while True:
            age = self.facts.elapsed - began
            yield Pause(min(max(0.25, age / 10, len(self._pods) / 50), 5.0))
            (replied,) = yield [Request(CHECK, name, path)]
            pod, phase = json_of(replied), text(json_of(replied), "status", "phase")
            if phase == "Succeeded":
                return None
            if is_terminating(pod) or (replied.error and replied.error.status == 404):
                return progress._replace(state="was removed by somebody else")
            if replied.error:
                self._record(name, progress._replace(state=f"cannot be read: {masked_line(replied.error.message)}"))
                continue
            progress = progress._replace(has_started=any(_has_started(status) for status, _ in statuses(pod)))
            # One container's failure fails the pod, though its phase waits for the others. A sidecar's does not.
            failures = [(each, is_init) for each, is_init in statuses(pod) if _exit_code(each)]
            if phase == "Failed" or not all(is_init for _, is_init in failures):
                failed, _ = min(failures, key=lambda pair: pair[1], default=({}, False))
                log = yield from self._log(name, path, failed or _first_started(pod))
                return progress._replace(state=_how_it_failed(pod, failed), log=log, has_failed=True)
            if age >= log_due:
                log_due, running = 2 * age, _first_started(pod)
                said = yield from self._log(name, path, running) if running else self._last_warning(name, path)
                progress = progress._replace(log=said)
            stuck = _why_it_cannot_start(pod)
            state = stuck or ("has not ended" if progress.has_started else "has not started")
            self._record(
                name, progress._replace(state=state, log="" if stuck else progress.log, has_failed=bool(stuck))
            )

    def _log(self, name: str, path: str, status: Obj) -> Steps[str]:
        """Its end, or else the container's termination message."""
        log = ""
        if status:
            query = {"container": text(status, "name"), "tailLines": str(LOG_LINES), "limitBytes": str(1 << 20)}
            (replied,) = yield [Request(CHECK, name, f"{path}/log", query=query)]
            log = replied.body.decode(errors="replace")
        said = printable(mask_text(log.strip() or text(status, "state", "terminated", "message")))
        return "\n".join(line for line in said[-LONGEST_LOG:].splitlines() if line.strip())

    def _last_warning(self, name: str, path: str) -> Steps[str]:
        """Only an event tells of a volume that does not mount, or of a sandbox that cannot be made."""
        namespace, _, pod = path.rpartition("/pods/")
        query = {"fieldSelector": f"involvedObject.name={pod},type=Warning"}
        (replied,) = yield [Request(CHECK, name, f"{namespace}/events", query=query)]
        last = max(dicts(json_of(replied), "items"), key=event_time, default={})
        return masked_line(text(last, "message"), LONGEST_LOG)

    def _record(self, name: str, progress: Progress) -> None:
        """A failure stands while the same pod is tried again."""
        before = Progress.of(self.facts, name)
        stands = before and before.has_failed and before.has_started and before.pod == progress.pod
        if progress != before and not (stands and not progress.has_failed):
            self.facts.set_answer(CHECK, name, progress.as_answer(self.facts.elapsed))
            self._changed.add(name)


def _exit_code(status: Obj) -> int:
    return number(status, "state", "terminated", "exitCode")


def _has_started(status: Obj) -> bool:
    return bool(mapping(status, "state").keys() & {"running", "terminated"})


def _first_started(pod: Obj) -> Obj:
    """The container that is running, if one is."""
    started = [status for status, _ in statuses(pod) if _has_started(status)]
    return min(started, key=lambda status: "running" not in status["state"], default={})


def _how_it_failed(pod: Obj, container: Obj) -> str:
    if said := text(pod, "status", "message") or text(pod, "status", "reason"):  # the kubelet ended or rejected it
        return f"failed: {masked_line(said)}"
    ended = mapping(container, "state", "terminated")
    reason = "" if text(ended, "reason") in ("", "Error") else f" ({text(ended, 'reason')})"
    where = f" in {text(container, 'name')}" if len(statuses(pod)) > 1 else ""
    return f"failed{where} with exit code {_exit_code(container)}{reason}" if ended else "failed"


def _why_it_cannot_start(pod: Obj) -> str:
    scheduled = condition(pod, "PodScheduled")
    if scheduled.get("status") == "False":
        return f"cannot be scheduled there: {text(scheduled, 'message').partition(' preemption: ')[0]}"
    for status, _ in statuses(pod):
        waiting = mapping(status, "state", "waiting")
        if text(waiting, "reason") not in _BEING_SET_UP:
            return masked_line(f"cannot start: {text(waiting, 'reason')}: {text(waiting, 'message')}")
    return ""
