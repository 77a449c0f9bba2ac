# SPDX-License-Identifier: GPL-3.0-or-later
"""The role `audit` on several hosts: which of them share an audit, and what all their audits come to."""

from __future__ import annotations

import os
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ..module_utils._audit.baseline import server_of
from ..module_utils._audit.fleet import Row, row_of
from ..module_utils._audit.metrics import last_cluster, render_metrics, write_metrics
from ..module_utils._jobs import dispatch
from ..module_utils._model.objects import Obj, mapping, text
from ..module_utils._model.text import some
from . import scratch
from .action import JobAction, shareable
from .orphan import check_parent
from .views import own_view

MODULE = "readiness_info"


class HostJob:
    """One host's audit, ready to run."""

    def __init__(self, action: JobAction, args: dict[str, Any]) -> None:
        self._action = action
        self.params, self._environ = action.prepare(MODULE, args)
        self.params["metrics_file"] = None  # the role writes one file for all its clusters
        view = own_view(action, args)
        self.key = scratch.fingerprint(self.params, view.environment, view.runs_on)

    def where(self) -> str:
        """What the options name. A kubeconfig on a bastion cannot be read from here."""
        if self.params["source"] or not self._action.is_local() or dispatch.missing_libraries():
            return self.params["source"] or ""
        from ..module_utils._jobs.audit import named_cluster

        return named_cluster(self.params, self._environ)

    def place(self, round_id: str) -> Path:
        return round_folder(round_id) / self.key

    def run(self, guard: Callable[[], None] = check_parent) -> Obj:
        return shareable(self._action.execute(MODULE, self.params, self._environ, guard))


def new_round(action: JobAction) -> str:
    """The same for all hosts of a batch, and another each time that a loop brings them here again."""
    here = (action.play_id, action.task_id, action.task_vars["ansible_play_batch"])
    host, worker, count = action.task_vars["inventory_hostname"], str(os.getpid()), 0
    while scratch.claim(scratch.fingerprint(here, host, count), worker) != worker:
        count += 1
    return scratch.fingerprint(here, count)


def round_folder(round_id: str) -> Path:
    return scratch.folder(f"audits-{round_id}")


class Member(NamedTuple):
    """A host that the role has run on."""

    host: str
    started: Obj  # the result of audit_fleet's first step
    audit: Obj


class Cluster(NamedTuple):
    members: list[Member]  # the hosts that share its audit

    @property
    def where(self) -> str:
        """Its source or its API server. Empty where the options were refused before they told."""
        first = self.members[0]
        return text(first.started, "where") or server_of(first.audit)

    @property
    def name(self) -> str:
        hosts = [member.host for member in self.members]
        return hosts[0] if len(hosts) == 1 and hosts != ["localhost"] else self.where

    def row(self) -> Row:
        return row_of(some(member.host for member in self.members), self.members[0].audit)._replace(server=self.where)

    def nodes(self) -> Obj:
        """For `set_stats`."""
        nodes = mapping(self.members[0].audit, "nodes")
        return {name: {key: node[key] for key in ("ready", "msg", "unproven")} for name, node in nodes.items()}


def clusters_of(members: list[Member]) -> list[Cluster]:
    shared: dict[str, list[Member]] = defaultdict(list)
    for member in members:
        shared[text(member.started, "key") or member.host].append(member)
    return [Cluster(each) for each in shared.values()]


def write_metrics_files(clusters: list[Cluster]) -> list[str]:
    """Gives the notices."""
    files: dict[str, dict[str, Obj]] = defaultdict(dict)
    for cluster in clusters:
        for path in {text(member.started, "metrics_file") for member in cluster.members} - {""}:
            name = cluster.name or last_cluster(path)
            is_taken = name in files[path]  # one cluster, audited in two ways
            files[path][cluster.members[0].host if is_taken else name] = cluster.members[0].audit
    return [each for path, audits in files.items() for each in write_metrics(path, render_metrics(audits, time.time()))]
