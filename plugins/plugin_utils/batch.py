# SPDX-License-Identifier: GPL-3.0-or-later
"""One run of a job for a batch of hosts, each of which has a worker process of its own.

The first worker to come works out how each host will run the task. It runs the job for all whose settings equal its
own, and leaves each its share. A host takes a share only under the settings that it really has, so a wrong guess
costs a second wait, and never gives a host another cluster's verdict.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ansible.errors import AnsibleError

from ..module_utils._jobs import dispatch
from ..module_utils._jobs.options.specs import CONNECTION
from ..module_utils._jobs.options.values import shown
from ..module_utils._jobs.table import JOBS, JobKind
from ..module_utils._model.errors import InputError
from ..module_utils._model.names import is_valid_name
from ..module_utils._model.result import Result
from ..module_utils._model.text import some
from . import scratch
from .action import JobAction, shareable
from .ending_file import recorded
from .internals import TaskResult
from .scratch import Slot, fingerprint
from .variables import ENLISTED, Variables, names_its_own_nodes
from .views import TaskView, expected_view, own_view


class Request(NamedTuple):
    """What one host wants of the job."""

    node: dict[str, Any]
    options: dict[str, Any]
    ticket: str = ""  # tells one visit of the task from the next
    enlisted_with: str = ""  # the fingerprint of the options that the host itself saw


class Member(NamedTuple):
    """A request as the other workers know it. The options may hold secrets, so only their fingerprints are here."""

    host: str
    node: dict[str, Any]
    ticket: str
    settings: str
    cluster: str
    may_be_reached: bool  # for its journals

    @property
    def subject(self) -> tuple[str, str]:
        return self.cluster, self.node["name"]


class BatchAction(JobAction):
    allows_async = False

    @property
    def kind(self) -> JobKind:
        return JOBS[self.module]

    @property
    def wait_id(self) -> str:
        """The same for all workers that may share a run."""
        return self.task_id

    def request_of(self, view: TaskView) -> Request | None:
        """None for a host that takes no part. Raises InputError for one that is to fail by itself."""
        raise NotImplementedError

    def enlisted_request(self, view: TaskView, options: dict[str, Any]) -> Request | None:
        theirs, mine = view.variables.get(ENLISTED) or {}, self.variables.get(ENLISTED) or {}
        if self._speaks_for_all():
            return Request(view.variables.node(), options)
        if "ticket" not in theirs or theirs["batch"] != mine.get("batch"):
            return None
        return Request(theirs["node"], options, theirs["ticket"], theirs["settings"])

    def share_or_refusal(self, args: dict[str, Any]) -> TaskResult:
        """Gives this host's share of the result. What is wrong with this host alone fails it alone."""
        try:
            return self._share(own_view(self, args))
        except InputError as error:
            return {**self.refuse(str(error)), "node": ""}

    def run_ahead(self, args: dict[str, Any]) -> None:
        """Where one run serves the whole batch, does it now, and leaves each host its share for a later task."""
        with suppress(InputError):  # that task refuses it, for the hosts that it is wrong for
            view = own_view(self, args)
            if not (request := self.request_of(view)):
                return
            me = self._member(view, request)
            members = self._members(me)
            served = {each.subject for each in members if each.settings == me.settings}
            if len(served) == len(self.task_vars["ansible_play_batch"]):
                slots = [Slot(self._place(me) / fingerprint(each)) for each in members]
                if all(slot.reserve() for slot in slots):
                    for slot, share in zip(slots, self._run_for(members, request.options)):
                        slot.write(share)

    def _place(self, member: Member) -> Path:
        """Where the hosts with its settings find their shares."""
        return scratch.folder(fingerprint(self.wait_id, member.settings))

    def _share(self, view: TaskView) -> TaskResult:
        request = self.request_of(view)
        if request is None:
            raise InputError(f"{self.task.action} needs the result of host_enlist, registered as {ENLISTED}")
        me, options = self._member(view, request), request.options
        members = self._members(me)
        self._refuse_run_once(me, members, options)
        if self._gates_the_hosts(options):
            members = self._without_namesakes(me, members)
        peers = [each for each in members if each.settings == me.settings and each.host != me.host]
        if peers and self._speaks_for_all():
            return self._run_for([me, *peers], options)[0]
        place = self._place(me)
        with scratch.locked(place):
            share: TaskResult | None = Slot(place / fingerprint(me)).take()
            if share:
                return share
            slots = [(each, Slot(place / fingerprint(each))) for each in peers]
            slots = [(each, slot) for each, slot in slots if slot.reserve()]
            if slots:
                mine, *others = self._run_for([me, *(each for each, _ in slots)], options)
                for (_, slot), other in zip(slots, others):
                    slot.write(other)
                return mine
        return self._run_for([me], options)[0]

    def _run_for(self, members: list[Member], options: dict[str, Any]) -> list[TaskResult]:
        """The one run of the job. Gives each member's share."""
        is_of_the_hosts = self.kind.reports and not names_its_own_nodes(options)
        # Where the nodes are not the play's hosts, localhost only stands in the play for want of any.
        hosts = [each for each in members if is_of_the_hosts or each.host != "localhost"]
        position = {str(host): number for number, host in enumerate(self.task_vars["ansible_play_batch"])}
        hosts.sort(key=lambda each: position.get(each.host, 0))  # the play's order, whichever worker came first
        args = {**options, "from_variables": False}
        if not names_its_own_nodes(options):
            nodes = [each.node["name"] if self.kind.gathers else each.node for each in hosts]
            args["nodes"] = nodes or nodes_that_are_to_join(self) or None
        caller = {
            "inventory_hosts": {each.node["name"]: each.host for each in hosts},
            "hosts_to_reach": [each.node["name"] for each in hosts if each.may_be_reached and self.kind.reports],
        }
        run = partial(self.run_job, self.module, args, caller)
        result = recorded(self, self.module, args, run, [each.host for each in members])
        result = {**Result().as_dict(), "passed": False, "ended_by": "error", **shareable(result)}
        if not is_of_the_hosts:  # each host answers for the whole
            return [{**result, "node": each.node["name"]} for each in members]
        whole = Result.from_dict(result)
        return [dispatch.for_ansible(whole.share_of(each.node["name"])) for each in members]

    def _gates_the_hosts(self, options: dict[str, Any]) -> bool:
        return self.kind.waits and not names_its_own_nodes(options)

    def _member(self, view: TaskView, request: Request) -> Member:
        options = request.options
        if self.kind.reports and not names_its_own_nodes(options):  # for a preflight, a bad name is a finding
            _check_node({"name": request.node["name"]} if self.kind.gathers else request.node)
        connection = {name: value for name, value in options.items() if name in CONNECTION}
        pointers = {name: value for name, value in view.environment.items() if name.startswith(("K8S_", "KUBE"))}
        return Member(
            view.host,
            request.node,
            request.ticket,
            settings=fingerprint(options, request.enlisted_with, view.environment, view.runs_on, view.check_mode),
            cluster=fingerprint(connection, pointers, view.runs_on),
            may_be_reached=view.variables.switch("host_diagnostics", default=True),
        )

    def _members(self, me: Member) -> list[Member]:
        """The hosts of the batch that will come to this task. The first worker works that out for all."""
        if not self._runs_in_step() and not self._speaks_for_all():
            return [me]
        place = scratch.folder(self.wait_id)
        with scratch.locked(place):
            slot = Slot(place / "members")
            known = slot.read() or {"tried": [], "members": []}
            members = [Member(*each) for each in known["members"]]
            is_stale = any(each.host == me.host and each.ticket != me.ticket for each in members)
            if is_stale or me.host not in known["tried"]:
                hosts = [str(host) for host in self.task_vars["ansible_play_batch"]]
                members = [me] if hosts == [me.host] else self._expected_members(hosts)
                slot.write({"tried": hosts, "members": members})
        # What is wrong of this host, as in a loop, may be wrong of the others.
        return members if me in members else [me]

    def _expected_members(self, hosts: list[str]) -> list[Member]:
        members, written = [], self.task_as_written()
        for host in hosts:
            with suppress(InputError, AnsibleError, TypeError, ValueError):  # that host fails or waits by itself
                view = expected_view(self, written, host)
                if view and (request := self.request_of(view)):
                    members.append(self._member(view, request))
        return members

    def _runs_once(self) -> bool:
        return any(self.variables.render(each.run_once) for each in (self.task, *self.enclosing()))

    def _runs_in_step(self) -> bool:
        """Under `free` and `host_pinned` the other hosts may be anywhere in the play, so each waits for itself."""
        return not str(self.variables.render(self.task.get_play().strategy)).endswith(("free", "host_pinned"))

    def _speaks_for_all(self) -> bool:
        """Whether this worker needs the others' names although they have not enlisted, and leaves them nothing."""
        return self._runs_once() or (not self.kind.reports and not self._runs_in_step())

    def _refuse_run_once(self, me: Member, members: list[Member], options: dict[str, Any]) -> None:
        """Ansible hands the first host's result to all, so it must be true of all."""
        if self.kind.gathers or not self._runs_once():
            return
        alike = [each for each in members if each.settings == me.settings]
        if self._gates_the_hosts(options):
            alike = [each for each in alike if each.node == me.node]
        if others := set(self.task_vars["ansible_play_batch"]) - {each.host for each in alike}:
            raise InputError(
                f"run_once would hand the verdict on {me.host} to {some(others)}, unchecked. "
                "Remove it: the hosts of a batch share one run anyway"
            )

    def _without_namesakes(self, me: Member, members: list[Member]) -> list[Member]:
        """Of two hosts with one node name at most one can join, and the Node does not tell which."""
        if self._runs_once():
            return [me]
        first = scratch.claim(fingerprint(self.play_id, me.subject), me.host)  # from an earlier batch, perhaps
        if namesakes := {first, *(each.host for each in members if each.subject == me.subject)} - {me.host}:
            raise InputError(
                f"node-name-duplicate: {some([me.host, *namesakes])} would all join as {me.node['name']}. "
                "Give each host a name of its own, or set nodegate_node_name"
            )
        hosts_of = Counter(each.subject for each in members)
        return [each for each in members if hosts_of[each.subject] == 1]


def nodes_that_are_to_join(action: JobAction, hosts: Iterable[str] = ()) -> list[dict[str, Any]]:
    """For a preflight: those of these hosts. A play on localhost checks the group that is to join."""
    group = str(action.variables.get("nodegate_hosts") or "new_workers")
    chosen = [host for host in hosts if host != "localhost"] or action.task_vars["groups"].get(group, [])
    variables = [Variables(action.task_vars["hostvars"][host]) for host in chosen]
    return [(each.get(ENLISTED) or {}).get("node") or each.node() for each in variables]


def _check_node(node: dict[str, Any]) -> None:
    if not is_valid_name(node["name"]):
        raise InputError(f"{shown(node['name'])} is not a valid node name; set nodegate_node_name")
    if len(node) > 1 and not dispatch.missing_libraries():
        from ..module_utils._jobs.options.planning import targets

        targets([node])
