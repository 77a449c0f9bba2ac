# SPDX-License-Identifier: GPL-3.0-or-later
"""What a job is given besides its options, and the steps that all jobs share."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .._checks.node.require import PREFIX
from .._diagnosis.differences import differences, of_hosts
from .._engine.investigator import EvidenceLimits
from .._engine.session import Session
from .._host.traits import traits_of_hosts
from .._model.errors import InputError
from .._model.evidence import RunOnHost
from .._model.finding import Finding
from .._model.objects import Obj, mapping, texts
from .._model.plan import Plan
from .._model.result import Result
from .._model.text import masked_line, timestamp
from .._model.version import VERSION
from .._report import bundle, report
from .._report.ending import write_ending
from .._report.folder import RunFolder
from .._report.run import Run
from .._report.settings import Settings, settings_of
from .._sources.live.api import MEBIBYTE, Api
from .._sources.live.kubeconfig import connect
from .._sources.live.source import LiveSource
from .._state import timeline as timelines
from .host_evidence import keep_hosts, look_at_host
from .options.environment import connection_options
from .options.planning import rule_options
from .options.values import duration
from .table import JOBS

QUOTE_SECONDS = 10.0


@dataclass
class Job:
    module: str
    params: Mapping[str, Any]
    environ: Mapping[str, str]
    check_mode: bool = False
    say: Callable[[str], None] | None = None
    guard: Callable[[], None] = lambda: None
    run_on_host: RunOnHost | None = None
    folder: RunFolder = field(default_factory=lambda: RunFolder(None))
    timeline: timelines.Timeline = field(default_factory=timelines.Timeline)
    started_at: str = field(default_factory=lambda: timestamp(time.time()))
    _options: Obj = field(default_factory=dict)

    def __post_init__(self) -> None:
        """A wrong option of the reports is refused before any work is done."""
        self._settings: Settings = settings_of(self.params, self.environ)

    def evidence_limits(self) -> EvidenceLimits:
        """For the modules that can keep a bundle."""
        seconds = duration("bundle_timeout", self.params["bundle_timeout"])
        if self.params["bundle_max_mb"] < 1:
            raise InputError("bundle_max_mb must be at least 1")
        hosts = frozenset(texts(self.params.get("caller"), "hosts_to_reach"))
        if self.params.get("bundle", True):
            return EvidenceLimits(seconds, True, hosts)
        return EvidenceLimits(min(seconds, QUOTE_SECONDS), False, hosts)

    @contextmanager
    def live(self, plan: Plan) -> Iterator[tuple[Api, LiveSource]]:
        api = Api(connect(connection_options(self.params, self.environ), self.environ))
        source = LiveSource(api, bool(plan.require), partial(look_at_host, self.run_on_host, api.connection.server))
        source.keep_log = lambda key, log: bundle.write_log(self.folder, key, log)
        try:
            yield api, source
        finally:
            source.close()
            self.timeline.close()

    def open_folder(self, plan: Plan | None = None) -> None:
        """With a plan, the timeline starts too."""
        self.folder = RunFolder.create(self._settings, self.module)
        if self.say:  # now, since a run that is killed returns no notices
            for notice in self.folder.notices:
                self.say(f"[nodegate] {notice}")
        if self.params.get("bundle_max_mb"):
            self.folder.cap(self.params["bundle_max_mb"] * MEBIBYTE)
        if plan:
            self._options = {
                **plan.limits._asdict(),
                "nodes": list(plan.nodes),
                "upgrading": plan.upgrading,
                "selector": plan.selector_text,
                "checks": [*plan.checks, *(PREFIX + each.name for each in plan.require)],
            }
            self.timeline = timelines.Timeline(self.folder.open(timelines.FILE_NAME))
            self.timeline.add(
                0,
                "start",
                format_version=timelines.FORMAT_VERSION,
                kind=self.module,
                started_at=self.started_at,
                limits=plan.limits._asdict(),
                needed=plan.needed,
                options=self._options,
                given=rule_options(self.params, plan),
            )
            self.timeline.flush()
        self.write_ahead(Result("the run was cut off at its start", passed=False))

    def write_ahead(self, so_far: Result) -> None:
        """Leaves a failing result, which stands only if the run is killed before `publish`."""
        if self.folder.path and not self.check_mode:
            self._name_hosts(so_far)
            cases = self._settings.cases
            run = Run(self.module, self.started_at, so_far, self._options, cases, self._versions(), cut_off=True)
            write_ending(RunFolder(self.folder.path, self.folder.mode), run)  # `publish` tells its own gaps

    def conclude(
        self, session: Session, result: Result, findings: list[Finding], observed: float = 0.0, odd_nodes: bool = False
    ) -> None:
        """Keeps the bundle where one was collected, and gives the result its findings and messages.

        With `odd_nodes`, usable nodes are held against their pool too, and not only those that failed.
        """
        investigator = session.investigator
        self.folder.missing += [*session.gaps, *investigator.evidence.gaps]
        if investigator.evidence.hosts:
            result.details["hosts"], findings = keep_hosts(self.folder, investigator.evidence, findings)
        if investigator.limits.bundle and (not result.passed or JOBS[self.module].gathers):
            asked = {"kind": self.module, "options": self._options, "given": rule_options(self.params, session.plan)}
            subjects = bundle.Subjects(
                investigator.whole_nodes, result.failed_nodes, asked if JOBS[self.module].waits else {}
            )
            write = partial(bundle.write, self.folder, session.facts, investigator.evidence, subjects)
            try:
                findings = write(findings)
            except Exception as error:  # the bundle's own trouble never replaces the verdict
                self.folder.missing.append(f"the bundle: {masked_line(repr(error))}")
        failed = [name for name in result.failed_nodes if not result.nodes[name].is_unknown]
        usable = [name for name, node in result.nodes.items() if node.ready and odd_nodes]
        found, evidence = differences(session.facts, failed, usable), investigator.evidence
        for name, more in of_hosts(traits_of_hosts(evidence), evidence.peer_host, failed).items():
            found.setdefault(name, []).extend(more)
        result.note_differences(found)
        self._name_hosts(result)
        result.conclude(findings, observed)

    def publish(self, result: Result, **extra: Any) -> Result:
        """Writes the reports. `extra` is what only the files hold."""
        if self.timeline.problem:
            self.folder.missing.append(f"{timelines.FILE_NAME}: {self.timeline.problem}")
        about: Obj = {"kind": self.module, "started_at": self.started_at, "versions": self._versions()}
        about["junit_cases"] = [each.value for each in self._settings.cases]
        if seconds := mapping(self.params.get("caller")).get("install_seconds"):
            about["install_seconds"] = seconds
        if self._options:
            about["options"] = self._options
        report.publish(self.folder, result, {**about, **extra}, archive=bool(self.params.get("archive")))
        return result

    def _name_hosts(self, result: Result) -> None:
        for name, host in mapping(self.params.get("caller"), "inventory_hosts").items():
            if name in result.nodes:
                result.nodes[name].inventory_host = str(host)

    def _versions(self) -> Obj:
        return {**mapping(self.params.get("caller"), "versions"), "nodegate.scaleup": VERSION}
