# SPDX-License-Identifier: GPL-3.0-or-later
"""Collects logs, journals and objects through the API server, masked. It only reads, and never a Secret."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from ..._model.errors import ApiError
from ..._model.evidence import Evidence, EvidenceNeeded, HostEvidence, LogKey
from ..._model.kinds import KINDS, segment
from ..._model.masking.text import mask_text
from ..._model.objects import Obj, key_of, mapping, name_of, namespace_of, number, text
from ..._model.pods import is_serving, node_of, statuses
from ..._model.streams import NODES, Stream
from ..._model.text import span
from ..trimming import listable, whole
from .api import MEBIBYTE, Api
from .downloads import Downloads
from .lister import Lister

TAIL_LINES = 2000
TAIL_BYTES = MEBIBYTE
READ_BY_RULES = 128 << 10  # of a container's log
CUT_NOTE = "[earlier lines were cut]\n"

KeepLog = Callable[[LogKey, str], None]
LookAtHost = Callable[[str], HostEvidence]


class Collector:
    def __init__(
        self, api: Api, needed: EvidenceNeeded, keep_log: KeepLog | None, look_at_host: LookAtHost | None
    ) -> None:
        """`keep_log` takes each log whole as it comes, so that only its end need stay in memory."""
        self._api, self._needed, self._keep_log, self._look_at_host = api, needed, keep_log, look_at_host
        self._downloads = Downloads(needed.seconds)
        self._found = Evidence()

    def collect(self) -> Evidence:
        needed, downloads = self._needed, self._downloads
        for key, node in needed.logs.items():
            self._add_log(key, node)
        for stream in needed.lists:
            self._add_list(stream)
        for node, unit in (*needed.journals, *needed.peer_journals):
            downloads.add(f"{unit} journal of {node}", partial(self._journal, node, unit), via_kubelet=True)
        hosts = Downloads(needed.host_seconds)
        for node in needed.hosts:
            hosts.add(node, partial(self._host, node), via_kubelet=True)
        downloads.finish()
        hosts.finish()
        # A copy, since a download that is late may still write.
        evidence = Evidence(gaps=list(downloads.gaps))
        with downloads.lock:
            evidence.add(self._found)
        late = HostEvidence({}, time.time(), f"no answer within {span(needed.host_seconds)}")
        evidence.hosts = {node: evidence.hosts.get(node, late) for node in needed.hosts}
        return evidence

    def _add_list(self, stream: Stream) -> None:
        self._downloads.add(str(stream).replace("nodepods", "pods"), partial(self._list, stream))

    def _list(self, stream: Stream) -> None:
        try:
            found, _ = Lister(self._api, stream).fetch(partial(self._kept, stream), deadline=self._downloads.deadline)
        except ApiError as error:
            if error.status != 404 or not KINDS[stream.kind].optional:
                raise
            with self._downloads.lock:
                self._found.absent.add(stream)
            return
        with self._downloads.lock:
            self._found.lists[stream] = found
        for pod in found if stream.kind in ("pods", "nodepods") else ():
            is_ours = stream.kind == "nodepods"
            is_unwell = not is_serving(pod) and text(pod, "status", "phase") != "Succeeded"
            if _is_network_operator(pod) or (is_ours and (is_unwell or namespace_of(pod) in self._needed.namespaces)):
                self._add_logs_of(pod)
            if is_ours:
                self._add_list(Stream("events", namespace_of(pod)))

    def _kept(self, stream: Stream, obj: Obj) -> Obj:
        """Bystanders are kept small, so a bundle's size follows the trouble and not the cluster."""
        node = name_of(obj) if stream == NODES else node_of(obj) if stream.kind == "pods" else None
        is_bystander = node is not None and node not in self._needed.whole_nodes and not _is_network_operator(obj)
        return listable(stream.kind, obj) if is_bystander else whole(stream.kind, obj)

    def _add_logs_of(self, pod: Obj) -> None:
        for status, _ in statuses(pod):
            key = LogKey(key_of(pod), text(status, "name"))
            ran_before = bool(number(status, "restartCount") or mapping(status, "lastState"))
            if ran_before or "waiting" not in mapping(status, "state"):
                self._add_log(key, node_of(pod))
                if peer := self._needed.peer_of.get(key.pod):
                    self._add_log(key._replace(pod=peer), "")
            if ran_before:
                self._add_log(key._replace(previous=True), node_of(pod))

    def _add_log(self, key: LogKey, node: str) -> None:
        what = f"{'previous' if key.previous else 'current'} log of {key.pod}, container {key.container}"
        self._downloads.add(what, partial(self._log, key, node), via_kubelet=True)

    def _log(self, key: LogKey, node: str) -> None:
        namespace, _, pod = key.pod.partition("/")
        query = {"container": key.container, "tailLines": TAIL_LINES, "timestamps": "true"}
        if key.previous:
            query["previous"] = "true"
        try:
            log = self._text(node, f"/api/v1/namespaces/{segment(namespace)}/pods/{segment(pod)}/log", query)
        except ApiError as error:
            if error.status == 400 and ("not found" in error.message or "waiting to start" in error.message):
                return
            raise
        if self._keep_log and self._needed.keep and not self._downloads.over:
            self._keep_log(key, log)
        with self._downloads.lock:
            self._found.logs[key] = log[-READ_BY_RULES:]

    def _journal(self, node: str, unit: str) -> None:
        logs = f"/api/v1/nodes/{segment(node)}/proxy/logs/"
        try:
            journal = self._text(node, logs + "journal", {"unit": unit, "tail": TAIL_LINES})
        except ApiError as error:
            # Outside OpenShift that path is a missing file, or the folder /var/log/journal, to which it redirects.
            if error.status != 404 and not 300 <= error.status < 400:
                raise
            journal = "<"
        # There the journal is a query, and a kubelet without that feature lists /var/log instead.
        if journal.startswith("<"):
            journal = self._text(node, logs, {"query": unit, "tailLines": TAIL_LINES})
        if journal.startswith("<"):
            raise ApiError(0, "this kubelet serves no journal (enableSystemLogQuery is off)")
        with self._downloads.lock:
            self._found.journals.setdefault(node, {})[unit] = journal

    def _host(self, node: str) -> None:
        if self._look_at_host:
            shown = self._look_at_host(node)
            with self._downloads.lock:
                self._found.hosts[node] = shown

    def _text(self, node: str, path: str, query: Obj) -> str:
        try:
            raw, was_cut = self._api.tail(path, query, self._downloads.seconds_for_one, TAIL_BYTES)
        except ApiError as error:
            if "tls: internal error" not in error.message:
                raise
            why = self._needed.without_certificate.get(node, "no serving CSR was issued to it")
            raise ApiError(
                error.status, f"the kubelet has no serving certificate, as {why} (tls: internal error)"
            ) from None
        log = mask_text(raw.decode(errors="replace"))
        if not was_cut:
            return log
        # Half a secret no longer looks like one, so the first line goes. Of a lone line the end stays.
        whole_lines = log.partition("\n")[2]
        return CUT_NOTE + (whole_lines if whole_lines.strip() else log[len(log) // 2 :].partition(" ")[2])


def _is_network_operator(pod: Obj) -> bool:
    return key_of(pod).startswith("openshift-network-operator/network-operator")
