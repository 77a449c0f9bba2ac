# SPDX-License-Identifier: GPL-3.0-or-later
"""The requests that the API server passes on to a pod."""

from __future__ import annotations

from urllib.parse import parse_qsl, quote

from ..._model.kinds import segment
from ..._model.messages import Replied, Request
from ..trial import TRAFFIC
from .questions import Question

FIRST_TRY, SECOND_TRY = 2.0, 3.0  # seconds
FULL_PADDING = 9200  # more than a jumbo frame holds
_LONGEST_HEADER = 4600  # a proxy in front of the API server may refuse a header of 8 kB
_NO_PAGE = "/nodegate"  # so that the reply is short
# What a packet holds beside the padding and the pod's name: the headers of IP and TCP, ours, and the API server's.
_AROUND_THE_PADDING = 285


def full(question: Question, pod: str, seconds: float) -> Request:
    """The question as it stands, to which the reply is as large as this pod gives."""
    headers = _padded(FULL_PADDING if question.padded else 0)
    if question.new_connection:
        # For an upgrade the API server dials anew. No pod knows this protocol, so it answers as to any GET.
        headers.update({"Connection": "Upgrade, close", "Upgrade": "nodegate"})
    return _request(question, pod, headers, seconds)


def short_reply(question: Question, pod: str, packet_size: int) -> Request:
    """In plain HTTP even to a TLS port, which refuses that in a few words."""
    plain = question._replace(tls=False, path=_NO_PAGE)
    return _request(plain, pod, _padded(packet_size - _AROUND_THE_PADDING - len(pod)), SECOND_TRY)


def for_no_pod(question: Question) -> Request:
    """The same request, for a pod that is not there. Only the API server answers that with its own 404."""
    return full(question, f"{question.daemonset.partition('/')[0]}/nodegate-no-such-pod", SECOND_TRY)


def reaches_the_api_server(replied: Replied) -> bool:
    """By the reply to `for_no_pod`."""
    return bool(replied.error and replied.error.from_api and replied.error.status == 404)


def for_the_version() -> Request:
    """An ordinary request, which shows whether the API server can be reached at all."""
    return Request(TRAFFIC, "", "/version", seconds=SECOND_TRY)


def _padded(size: int) -> dict[str, str]:
    starts = range(0, size, _LONGEST_HEADER)
    return {f"X-Pad-{number}": "0" * min(size - start, _LONGEST_HEADER) for number, start in enumerate(starts)}


def _request(question: Question, pod: str, headers: dict[str, str], seconds: float) -> Request:
    namespace, _, name = pod.partition("/")
    target = f"{'https:' if question.tls else ''}{segment(name)}:{question.port}"
    page, _, query = question.path.partition("?")
    # The page comes from a pod's spec. With dots in it, it could name another path of the API server.
    page = "/".join(quote(part, safe="") for part in page.split("/") if part.strip("."))
    path = f"/api/v1/namespaces/{segment(namespace)}/pods/{target}/proxy/{page}"
    # A packed reply might not fill a packet.
    headers = {"Accept-Encoding": "identity", **headers}
    return Request(TRAFFIC, pod, path, query=dict(parse_qsl(query)), headers=headers, seconds=seconds)
