"""A cluster on a fake clock, as a source for the real engine."""

import heapq
import io
import itertools
import json
from collections import defaultdict

from plugins.module_utils._engine.investigator import EvidenceLimits
from plugins.module_utils._jobs import dispatch, wait
from plugins.module_utils._jobs.context import Job
from plugins.module_utils._jobs.options.planning import plan_for
from plugins.module_utils._jobs.options.specs import SPECS
from plugins.module_utils._model import messages
from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.evidence import Evidence
from plugins.module_utils._model.objects import key_of, namespace_of
from plugins.module_utils._model.pods import node_of
from plugins.module_utils._rulebook.evidence_needed import NODE_EVENTS
from plugins.module_utils._sources.trimming import trim
from plugins.module_utils._state.timeline import Timeline

from . import objects as make

OPENSHIFT_KINDS = ("clusteroperators", "clusterversions", "machineconfigpools", "machines", "machinesets")


def with_defaults(module, **options):
    return {name: spec.get("default") for name, spec in SPECS[module].items()} | options


def plan(module="node_gate", **options):
    return plan_for(module, with_defaults(module, **options))


class World:
    where = "https://fake.test:6443"
    is_live = True

    def __init__(self, openshift=True, clock_error=0):
        self.epoch = make.EPOCH + clock_error
        self.time = 0.0
        self.store = defaultdict(dict)
        self.failing = {} if openshift else dict.fromkeys(OPENSHIFT_KINDS, 404)  # a kind, "*", "approve" or "probe"
        self.answering = set()  # the kubelets that serve
        self.on_approval = {}
        self.version = "v1.20.0"
        # What can be collected: logs by LogKey, journals by node and unit, and what each host shows.
        self.logs, self.journals, self.hosts, self.collected = {}, {}, {}, []
        # A request's purpose -> a function that gives its reply, or None where it is to come later through tell().
        self.handlers = {"kubelet": self._probe, "approval": self._approve, "server version": self._version}
        self.handlers["cluster network"] = self._config
        self.config = {}  # the objects named `cluster` in config.openshift.io, by their resource
        self.approved, self.said, self.probes = [], [], 0
        self._silent, self._held, self._forbidden = False, [], set()
        self._streams, self._lost, self._seen, self._absent = [], set(), set(), set()
        self._agenda, self._order = [], itertools.count()
        self._inbox = [messages.Server(make.EPOCH, frozenset({"api.lab.test"}))]
        for key in (make.SDN, make.MULTUS):
            self.put("daemonsets", make.daemonset(key))
        if openshift:
            self.put("clusteroperators", make.operator(related=(make.SDN, make.MULTUS)))
            self.put("machineconfigpools", make.pool())

    # The script

    def at(self, time, action, *args, **kwargs):
        heapq.heappush(self._agenda, (time, next(self._order), lambda: action(*args, **kwargs)))

    def every(self, period, action, start=0):
        def repeat():
            action()
            self.at(self.time + period, repeat)

        self.at(start, repeat)

    def put(self, kind, *found):
        for obj in found:
            self.store[kind][key_of(obj)] = obj
            self._tell_change(kind, obj, False)

    def delete(self, kind, key):
        if key in self.store[kind]:
            self._tell_change(kind, self.store[kind].pop(key), True)

    def fail(self, what, status, start, end=float("inf")):
        self.at(start, self._set_failing, what, status)
        self.at(end, self._set_failing, what, None)

    def forbid_pods_in(self, namespaces):
        changed, self._forbidden = self._forbidden ^ namespaces, namespaces
        for stream in self._streams:
            if stream.kind == "pods" and stream.namespace in changed:
                self._list(stream)

    def silence(self, start, end):
        """Watches deliver nothing and report nothing, until a verification or their deadline shows it."""
        self.at(start, setattr, self, "_silent", True)
        self.at(start + 28, self._notice_silence)
        self.at(end, self._end_silence)

    def run(self, module="node_gate", report_dir=None, **options):
        """With `report_dir` it writes the reports and the bundle too."""
        params, sink = with_defaults(module, report_dir=report_dir, **options), io.BytesIO()
        wanted = plan_for(module, params)
        job = Job(
            module,
            params,
            {},
            say=self.said.append,
        )
        if report_dir:
            job.open_folder(wanted)
        else:
            job.timeline = Timeline(sink)
            job.timeline.add(0, "start", format_version=1, limits=wanted.limits._asdict(), needed=wanted.needed)
            job.publish = lambda result, **extra: result
        self._play(0)
        self.gate, result = wait.wait(job, self, wanted, EvidenceLimits(60, bool(report_dir), self.hosts))
        written = (job.folder.path / "timeline.jsonl").read_bytes() if report_dir else sink.getvalue()
        self.timeline, self.gaps = written.splitlines(keepends=True), job.folder.missing
        job.timeline.close()
        return dispatch.for_ansible(result)

    def records(self, containing):
        """The records of the last run's timeline whose line has these bytes."""
        return [json.loads(line) for line in self.timeline if containing in line]

    def tell(self, message):
        self._inbox.append(message)

    # The source

    def now(self):
        return self.time

    def wait(self, seconds, linger=0.0):
        until = self.time + max(seconds, 0.001)
        while not self._inbox and self._agenda and self._agenda[0][0] <= until:
            self._play(self._agenda[0][0])
        self.time = self.time + 0.001 if self._inbox else until
        told, self._inbox = self._inbox, []
        return told

    def follow(self, stream, watch):
        self._streams.append(stream)
        self._list(stream)

    def verify(self, streams, asked_at):
        if self._silent:
            self.at(self.time + 2, self._notice_silence)
            return
        for stream in streams:
            if stream in self._lost:
                self._list(stream)
            if self._status(stream.kind) in (None, 404):
                self._inbox.append(messages.Verified(stream, asked_at))

    def send(self, request):
        if reply := self.send_and_wait(request):
            self.tell(reply)

    def send_and_wait(self, request):
        return self.handlers[request.purpose](request)

    def collect(self, wanted):
        self.collected.append((self.time, wanted))
        evidence = Evidence(
            logs={key: self.logs[key] for key in (*wanted.logs, *self._network_logs(wanted)) if key in self.logs},
            hosts={name: self.hosts[name] for name in wanted.hosts if name in self.hosts},
        )
        if NODE_EVENTS in wanted.lists:
            events = self.store["events"].values()
            evidence.lists[NODE_EVENTS] = [each for each in events if each["involvedObject"]["kind"] == "Node"]
        for node, unit in (*wanted.journals, *wanted.peer_journals):
            if unit in self.journals.get(node, ()):
                evidence.journals.setdefault(node, {})[unit] = self.journals[node][unit]
        self.tell(messages.Collected(wanted, evidence))

    def _network_logs(self, wanted):
        """A bundle takes those of the failed nodes unasked, each with its peer's."""
        of_the_network = (key for key in self.logs if key.pod.partition("/")[0] in wanted.namespaces)
        own = [key for key in of_the_network if node_of(self.store["pods"].get(key.pod)) in wanted.whole_nodes]
        return [*own, *(key._replace(pod=wanted.peer_of[key.pod]) for key in own if key.pod in wanted.peer_of)]

    def _version(self, request):
        return messages.Replied(request, None, json.dumps({"gitVersion": self.version}).encode())

    def _config(self, request):
        found = self.config.get(request.path.split("/")[-2])
        if status := self._status("config") or (None if found else 404):
            return messages.Replied(request, ApiError(status, f"HTTP {status}"))
        return messages.Replied(request, None, json.dumps(found).encode())

    def _probe(self, request):
        self.probes += 1
        status = self._status("probe")
        if status is None and request.subject not in self.answering:
            status = 500
        return messages.Replied(request, None if status is None else ApiError(status, f"HTTP {status}", from_api=True))

    def _approve(self, request):
        name, status = request.subject, self._status("approve")
        if status is None:
            self.approved.append(name)
            self.put("certificatesigningrequests", request.body)
            if name in self.on_approval:
                self.at(self.time + 0.1, self.on_approval.pop(name), request.body)
        return messages.Replied(request, None if status is None else ApiError(status, f"HTTP {status}"))

    def _play(self, until):
        while self._agenda and self._agenda[0][0] <= until:
            time, _, action = heapq.heappop(self._agenda)
            self.time = max(self.time, time)
            action()

    def _status(self, what):
        return 0 if self._silent else self.failing.get("*", self.failing.get(what))

    def _set_failing(self, what, status):
        self.failing.pop(what, None)
        self.failing.update({} if status is None else {what: status})
        for stream in self._streams:
            # That a feature has appeared, the gate must find out for itself.
            absent = stream in self._absent
            if not absent and (stream in self._lost or self._status(stream.kind) is not None):
                self._list(stream)

    def _list(self, stream):
        is_forbidden = stream.kind == "pods" and stream.namespace in self._forbidden
        if (status := 403 if is_forbidden else self._status(stream.kind)) is not None:
            if stream not in self._lost:
                self.at(self.time + 2, self._retry, stream)
            self._lost.add(stream)
            if status == 404 and stream not in self._seen and stream.kind in (*OPENSHIFT_KINDS, "leases"):
                self._absent.add(stream)
            else:
                self._absent.discard(stream)
            self._inbox.append(messages.Failed(stream, ApiError(status, f"HTTP {status}")))
            return
        self._lost.discard(stream)
        self._absent.discard(stream)
        self._seen.add(stream)
        kind = stream.kind.replace("nodepods", "pods")
        found = [trim(kind, obj) for obj in self.store[kind].values() if _holds(stream, kind, obj)]
        self._inbox.append(messages.Listed(stream, found))

    def _retry(self, stream):
        if stream in self._lost and self._status(stream.kind) != 404:
            self._lost.discard(stream)
            self._list(stream)

    def _tell_change(self, kind, obj, deleted):
        for stream in self._streams:
            if stream not in self._lost and _holds(stream, kind, obj):
                (self._held if self._silent else self._inbox).append(messages.Changed(stream, trim(kind, obj), deleted))

    def _notice_silence(self):
        if self._silent:
            self._held.clear()
            for stream in self._streams:
                self._list(stream)

    def _end_silence(self):
        self._silent = False
        self._inbox += self._held
        self._held = []
        for stream in [*filter(self._lost.__contains__, self._streams)]:
            self._list(stream)


def _holds(stream, kind, obj):
    if stream.kind == "nodepods":
        return kind == "pods" and stream.field.endswith(f"={node_of(obj)}")
    return stream.kind == kind and stream.namespace in ("", namespace_of(obj))
