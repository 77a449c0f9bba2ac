# SPDX-License-Identifier: GPL-3.0-or-later
"""The first and the last step of the role `audit`: starts each host's audit, and sums them all up."""

from __future__ import annotations

import os
from collections import defaultdict
from contextlib import suppress
from typing import Any

from ..module_utils._audit import fleet
from ..module_utils._audit.fleet_page import PAGE, write_fleet
from ..module_utils._audit.verdict import Outcome
from ..module_utils._model.errors import InputError
from ..module_utils._model.objects import Obj, text, texts
from ..module_utils._model.text import one_line, some
from ..module_utils._model.wrapping import wrapped
from ..module_utils._report.settings import report_root
from ..plugin_utils import head_start
from ..plugin_utils.action import JobAction
from ..plugin_utils.fleet import MODULE, Cluster, HostJob, Member, clusters_of, new_round, write_metrics_files
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.stats import as_stats
from ..plugin_utils.variables import PLAYBOOK, PREFIX, plain
from ..plugin_utils.views import module_defaults

# Ansible loads this file before it forks, so the workers need not each load the jobs. A missing library is told later.
with suppress(ImportError):
    from ..module_utils._jobs import audit  # noqa: F401

MOST_LIVE_AT_ONCE = 64


class ActionModule(JobAction):
    allows_async = False

    def act(self, args: dict[str, Any]) -> TaskResult:
        if args.get("step") not in ("start", "finish"):
            raise InputError("audit_fleet: step must be start or finish")
        return self._start() if args["step"] == "start" else self._finish()

    def _start(self) -> TaskResult:
        args = {**module_defaults(self.variables, self.task, MODULE), "from_variables": True}
        started: TaskResult = {"changed": False, "play": self.play_id, "round": new_round(self)}
        # An option that cannot be read is for readiness_info to refuse, so that the host gets a result.
        with suppress(InputError):
            started.update(self._reporting(args))
            job = HostJob(self, args)
            started.update(key=job.key, where=job.where())
            if len(self.task_vars["ansible_play_batch"]) > 1:
                reads_files = job.params["source"] and self.is_local()
                queue = ("audits-of-files", os.cpu_count() or 1) if reads_files else ("audits", MOST_LIVE_AT_ONCE)
                head_start.start(job.place(started["round"]), lambda: job.run(guard=lambda: None), *queue)
        return started

    def _reporting(self, args: dict[str, Any]) -> Obj:
        """Paths on the controller, wherever the audit runs."""
        given = {
            name: args.get(name) or self.variables.get(PREFIX + name)
            for name in ("metrics_file", "report_dir", "report_mode")
        }
        environ = {**os.environ, **self.task_environment()}
        metrics_file = os.path.expandvars(os.path.expanduser(str(given["metrics_file"] or "")))
        return {
            **given,
            "metrics_file": os.path.abspath(metrics_file) if metrics_file else None,
            "report_dir": str(report_root(given["report_dir"] if self.is_local() else None, environ)),
            "artifact_dir": environ.get("ARTIFACT_DIR", ""),
        }

    def _finish(self) -> TaskResult:
        clusters = clusters_of(self._members())
        notices = write_metrics_files(clusters)
        rows = fleet.in_order([cluster.row() for cluster in clusters])
        nodes = {cluster.row().name: cluster.nodes() for cluster in clusters}
        passed = all(row.outcome is Outcome.PASSED for row in rows)
        is_named_fleet = self.variables.get(PLAYBOOK) == "audit" and rows[0].name != "localhost"
        if len(rows) > 1 or is_named_fleet:
            message = fleet.summary(rows)
            started = next(
                (each.members[0].started for each in clusters if "report_dir" in each.members[0].started), {}
            )
            folder = write_fleet(rows, started)
            report = str(folder.path or "")
            notices += [*folder.notices, *folder.missing, *_shared_by_accident(clusters)]
            # Not as warnings, which Ansible prints after the task's output, and so after the table.
            table = [line for each in _own_notices(clusters) for line in wrapped(one_line(each, 600))]
            table += ["", *fleet.terminal_table(rows), "", *wrapped(message)]
            table += [f"Page: {report}/{PAGE}"] if folder.has(PAGE) else []
        else:
            message, report, table = text(clusters[0].members[0].audit, "msg"), rows[0].report, []
        for notice in notices:
            self.warn(notice)
        if table:
            self.say("\n".join(table))
        summary = {"passed": passed, "msg": message, "report": report}
        by_name = {row.name: {**row.as_dict(), "by_node": nodes[row.name]} for row in rows}
        stats = {**summary, "role": "audit", "clusters": by_name}
        return {"changed": False, "fleet": stats, **({} if self.task.no_log else as_stats(stats))}

    def _members(self) -> list[Member]:
        """Under `serial` the later batches have not begun. A host that failed before its audit is not left out."""
        members = []
        for host in self.task_vars["ansible_play_hosts_all"]:
            variables = self.task_vars["hostvars"][host]
            started = plain(variables.get("nodegate_audit_started") or {})
            if started.get("play") == self.play_id:
                members.append(Member(host, started, plain(variables.get("nodegate_audit") or {})))
            elif host not in self.task_vars["ansible_play_hosts"] and self.variables.get(PLAYBOOK) == "audit":
                members.append(Member(host, {}, {"msg": "the host failed before its audit began"}))
        return members


def _own_notices(clusters: list[Cluster]) -> list[str]:
    """Each once, with the hosts whose audit gave it. A single audit has shown its own."""
    hosts: dict[str, list[str]] = defaultdict(list)
    for first in (cluster.members[0] for cluster in clusters if len(clusters) > 1):
        for notice in texts(first.audit, "notices"):
            hosts[notice].append(first.host)
    return [f"Note for {some(names)}: {notice}" for notice, names in hosts.items()]


def _shared_by_accident(clusters: list[Cluster]) -> list[str]:
    return [
        f"{cluster.row().name} have the same connection, so they are audited as one cluster: {cluster.where}"
        for cluster in clusters
        if len(cluster.members) > 1 and len(clusters) > 1
    ]
