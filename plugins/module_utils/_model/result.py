# SPDX-License-Identifier: GPL-3.0-or-later
"""The result of a job. It stays typed until it leaves for Ansible or for a file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, cast

from .details import Details
from .difference import Difference, notices_of
from .finding import LONGEST_HEADLINE, Finding, concerning, headline, root_causes
from .objects import Obj, dicts, mapping
from .text import Named, some, span


class Ending(Named):
    PASSED = "passed"
    TIMEOUT = "timeout"
    STALLED = "stalled"
    ERROR = "error"


class Decision(Named):
    VALID = "valid"
    REFUSED = "refused"
    SUPERSEDED = "superseded"
    ALREADY_APPROVED = "already-approved"
    DENIED = "denied"
    IGNORED = "ignored"
    # What the approver makes of a valid one:
    APPROVED = "approved"
    WOULD_APPROVE = "would-approve"
    PENDING = "pending"


class CsrEntry(NamedTuple):
    name: str
    node: str
    kind: str
    requester: str
    decision: Decision
    reason: str

    @classmethod
    def from_dict(cls, data: Obj) -> CsrEntry:
        return cls(**{**{key: data[key] for key in cls._fields}, "decision": Decision(data["decision"])})

    @property
    def is_a_change(self) -> bool:
        return self.decision in (Decision.APPROVED, Decision.WOULD_APPROVE)


class OperatorResult(NamedTuple):
    healthy: bool
    message: str


@dataclass
class Timing:
    """How a node's wait went. A single look has none."""

    ended_by: Ending
    ended_at: float
    late_by: float | None = None
    longest_stall: float = 0.0
    joined: bool = False  # it was not usable at first, so its milestones measure a join


@dataclass
class NodeResult:
    ready: bool
    msg: str = ""
    checks: dict[str, bool | None] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    reason_codes: dict[str, str] = field(default_factory=dict)
    skipped_checks: dict[str, str] = field(default_factory=dict)
    unproven: dict[str, str] = field(default_factory=dict)  # a check -> the code of its Gap
    unproven_reasons: dict[str, str] = field(default_factory=dict)  # the same, in words
    milestones: dict[str, float] = field(default_factory=dict)
    os: str = ""
    kernel: str = ""
    kubelet_version: str = ""
    runtime: str = ""
    taints: list[str] = field(default_factory=list)  # the user's own, which fail no check
    held: bool = False  # it has our hold, or one that `release` names
    hold_changed: bool = False  # the run has held or released it, or would in check mode
    release_command: str = ""  # lifts our hold by hand, where the run has left it
    pods_before_hold: list[str] = field(default_factory=list)  # the ordinary pods that it took because we came late
    differs: list[Difference] = field(default_factory=list)  # from the healthy nodes of its pool
    inventory_host: str = ""
    timing: Timing | None = None

    @property
    def is_unknown(self) -> bool:
        """No check fails, and not all could be judged."""
        return None in self.checks.values() and False not in self.checks.values()

    def never_reached(self, check: str) -> bool:
        """Whether the check does not hold only because there is no Node to try it on."""
        absent = self.reason_codes.get("registered")
        return bool(absent) and check != "registered" and self.reason_codes.get(check) == absent

    @classmethod
    def from_dict(cls, data: Obj) -> NodeResult:
        node = cls(**_known(cls, data))
        node.differs = [Difference(**each) for each in dicts(data, "differs")]
        if "ended_by" in data:
            node.timing = Timing(**{**_known(Timing, data), "ended_by": Ending(data["ended_by"])})
        return node

    def as_dict(self) -> Obj:
        data = {key: value for key, value in vars(self).items() if key != "timing"}
        data["differs"] = [each._asdict() for each in self.differs]
        return {**data, **vars(self.timing), "ended_by": self.timing.ended_by.value} if self.timing else data


@dataclass
class Cluster:
    server: str = ""
    openshift: str = ""
    kubernetes: str = ""
    platform: str = ""
    network_type: str = ""
    id: str = ""  # the ClusterVersion's clusterID
    node_uids: list[str] = field(default_factory=list)  # of the oldest Nodes, which tell a cluster that has no ID


@dataclass
class ReportPaths:
    path: str | None = None
    page: str | None = None
    bundle: str | None = None
    archive: str | None = None
    missing: list[str] = field(default_factory=list)


@dataclass
class Result:
    msg: str = ""
    passed: bool | None = None  # None for a job that judges nothing
    ended_by: Ending | None = None
    changed: bool = False
    elapsed: float = 0.0
    nodes: dict[str, NodeResult] = field(default_factory=dict)
    operators: dict[str, OperatorResult] = field(default_factory=dict)
    csrs: list[CsrEntry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    skipped_checks: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    cluster: Cluster | None = None
    report: ReportPaths = field(default_factory=ReportPaths)
    details: Details = field(default_factory=Details)
    failed: bool = False  # whether the task fails, which is not the same as the verdict

    @classmethod
    def from_dict(cls, data: Obj) -> Result:
        known = _known(cls, data)
        return replace(
            cls(**known),
            ended_by=Ending(data["ended_by"]) if data.get("ended_by") else None,
            nodes={name: NodeResult.from_dict(node) for name, node in mapping(data, "nodes").items()},
            operators={
                name: OperatorResult(each["healthy"], each["message"])
                for name, each in mapping(data, "operators").items()
            },
            csrs=[CsrEntry.from_dict(entry) for entry in dicts(data, "csrs")],
            findings=[Finding.of(each) for each in dicts(data, "findings")],
            cluster=Cluster(**_known(Cluster, data["cluster"])) if data.get("cluster") else None,
            report=ReportPaths(**_known(ReportPaths, mapping(data, "report"))),
            details=cast(Details, {key: value for key, value in data.items() if key not in known}),
        )

    def as_dict(self) -> Obj:
        """Without `failed`, which is Ansible's and no report's."""
        data = {
            "msg": self.msg,
            "passed": self.passed,
            "ended_by": self.ended_by.value if self.ended_by else None,
            "changed": self.changed,
            "elapsed": self.elapsed,
            "nodes": {name: node.as_dict() for name, node in self.nodes.items()},
            "operators": {name: each._asdict() for name, each in self.operators.items()},
            "csrs": [{key: str(value) for key, value in entry._asdict().items()} for entry in self.csrs],
            "findings": [each.as_dict() for each in self.findings],
            "skipped_checks": self.skipped_checks,
            "notices": self.notices,
            "cluster": asdict(self.cluster) if self.cluster else None,
            "report": asdict(self.report),
        }
        return {**{key: value for key, value in data.items() if value is not None}, **self.details}

    @property
    def failed_nodes(self) -> list[str]:
        return [name for name, node in self.nodes.items() if not node.ready]

    def conclude(self, findings: list[Finding], observed: float = 0.0) -> None:
        """Takes ranked findings, and writes the messages that follow from them. `observed` is `observe_after`."""
        self.findings, failed = findings, self.failed_nodes
        roots = root_causes(findings, failed)
        late = {name: node.timing.late_by if node.timing else None for name, node in self.nodes.items()}
        for name, node in self.nodes.items():
            if name in roots:
                node.msg = headline([roots[name]], [name], _lateness([late[name]], observed))
                if roots[name].object == f"host/{name}":
                    node.msg += _as_the_cluster_saw_it(findings, name, LONGEST_HEADLINE - len(node.msg))
            else:
                node.msg = f"{name}: usable{not_proven([node])}" if node.ready else f"{name}: not usable"
        if not self.passed:
            lateness = [late[name] for name in failed] if self.nodes else [self.details.get("late_by")]
            self.msg = headline(findings, failed, _lateness(lateness, observed))
        elif self.nodes:
            self.msg = f"{some(self.nodes)}: usable after {span(self.elapsed)}{not_proven(self.nodes.values())}"
        else:
            self.msg = f"{some(self.operators) or 'the cluster'}: healthy after {span(self.elapsed)}"

    def note_differences(self, differences: Mapping[str, list[Difference]]) -> None:
        for name, found in differences.items():
            self.nodes[name].differs = found
        self.notices += notices_of(differences)

    def share_of(self, name: str) -> Result:
        """The result as it bears on one node. A run that never came to the node did not pass for it."""
        node = self.nodes.get(name)
        details: Details = {**self.details, "node": name}
        if "hosts" in details:
            details["hosts"] = {name: details["hosts"][name]} if name in details["hosts"] else {}
        if node is None:
            return replace(self, passed=False, details=details)
        csrs = [entry for entry in self.csrs if entry.node == name]
        ended_by = Ending.PASSED if node.ready else self.ended_by
        return replace(
            self,
            passed=node.ready,
            failed=not node.ready if node.timing else self.failed,
            changed=node.hold_changed or any(entry.is_a_change for entry in csrs),
            ended_by=node.timing.ended_by if node.timing else ended_by,
            msg=node.msg,
            nodes={name: node},
            csrs=csrs,
            findings=[each for each in concerning(self.findings, name) if not node.ready or each.node == name],
            details=details,
        )


def not_proven(nodes: Collection[NodeResult]) -> str:
    """The end of a verdict's line, which names each check that is not proven for some of these nodes."""
    counts = Counter((check, why) for node in nodes for check, why in node.unproven_reasons.items())
    parts = [
        f"{check} ({why})" if count == len(nodes) else f"{check} on {count} of them ({why})"
        for (check, why), count in counts.items()
    ]
    return f"; not proven: {some(parts, 6)}" if parts else ""


def _known(kind: Any, data: Obj) -> Obj:
    return {each.name: data[each.name] for each in fields(kind) if each.name in data}


def _as_the_cluster_saw_it(findings: list[Finding], name: str, room: int) -> str:
    """For the line of a node whose host shows the root cause. With little room, it gives only the code."""
    seen = next((each for each in concerning(findings, name) if each.object != f"host/{name}"), None)
    if not seen or room < len(f"; hence {seen.code}"):
        return ""
    lead = f"; hence {seen.code}"
    return f"{lead}: {seen.sentence_within(min(room, 200) - len(lead) - 2)}" if room > 120 else lead


def _lateness(late_by: list[float | None], observed: float) -> str:
    late = [seconds for seconds in late_by if seconds is not None]
    if late:
        which = "" if len(late) == len(late_by) else f"{len(late)} of them "
        most = f"up to {span(max(late))}" if len(late) > 1 else span(late[0])
        return f"; {which}became usable {most} too late"
    return f"; still not usable {span(observed)} later" if observed and late_by else ""
