# SPDX-License-Identifier: GPL-3.0-or-later
"""Requests to the API server: each with a deadline and a size limit, and none retried behind the caller's back."""

from __future__ import annotations

import json
import re
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from urllib3 import HTTPHeaderDict, Timeout, exceptions

from ..._model.csr_request import canonical
from ..._model.errors import ApiError, InputError
from ..._model.masking.text import MASK, mask_text
from ..._model.no_proxy import without_login
from ..._model.objects import Obj, mapping, text, texts
from ..._model.text import one_line
from .credentials import Credential, Credentials
from .kubeconfig import Connection
from .pool import make_manager, names_in_certificate
from .proxy import proxy_for
from .watchdog import Call, Watchdog, Watched

MEBIBYTE = 1 << 20
MAX_REPLY = 64 * MEBIBYTE
REQUEST_TIMEOUT = 20.0
IDLE_TIMEOUT = 10.0
_TRANSPORT_ERRORS = (exceptions.HTTPError, HTTPException, OSError)
# The API server only passes these replies on, with the Date of the kubelet, pod or other server that made them.
_RELAYED = re.compile(r"/api/v1/(nodes|namespaces/[^/]+/(pods|services))/[^/]+/proxy(/|$)|/apis/user\.openshift\.io/")
_TO_A_POD = re.compile(r"/api/v1/namespaces/[^/]+/pods/[^/]+/proxy/")


class Api:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.on_date: Callable[[float], None] = lambda date: None
        self.names: frozenset[str] = frozenset()  # what the server is called and where it is, once it has answered
        self._proxy = proxy_for(connection)
        self._url = urlsplit(connection.server)
        self._credentials = Credentials(connection)
        self._lock = threading.Lock()
        self._pool: Any = None
        self._pool_identity: tuple[bytes | None, bytes | None] | None = None
        if not mapping(connection.user, "exec"):
            self._pool_for(self._credentials.current())  # so that a bad file is an error before any waiting
        self._watchdog = Watchdog()
        self.closed = self._watchdog.closed

    @property
    def where(self) -> str:
        proxy = f"proxy {without_login(self._proxy)}" if self._proxy else "no proxy"
        return f"{self.connection.server} (context {self.connection.context or 'none'}, {proxy})"

    def close(self) -> None:
        self._watchdog.close()
        self._credentials.close()

    def get(
        self, path: str, query: Obj | None = None, accept: str = "application/json", seconds: float = REQUEST_TIMEOUT
    ) -> Obj:
        return _parse(self.read(path, query, accept, seconds))

    def send(self, method: str, path: str, body: Obj, seconds: float = IDLE_TIMEOUT) -> Obj:
        return _parse(self.request(method, path, body=body, seconds=seconds, limit=MAX_REPLY))

    def read(self, path: str, query: Obj | None, accept: str, seconds: float, limit: int = MAX_REPLY) -> bytes:
        return self.request("GET", path, query=query, accept=accept, seconds=seconds, limit=limit)

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Obj | None = None,
        body: Obj | list[Obj] | None = None,
        headers: Mapping[str, str] | None = None,
        accept: str = "application/json",
        seconds: float = IDLE_TIMEOUT,
        limit: int = MEBIBYTE,
    ) -> bytes:
        with self._exchange(method, path, query, {"Accept": accept, **(headers or {})}, seconds, body) as response:
            return (_what_arrives if _TO_A_POD.match(path) else _body)(response, limit)

    def tail(self, path: str, query: Obj, seconds: float, keep: int) -> tuple[bytes, bool]:
        """The end of a text, and whether its start was dropped."""
        kept, total = b"", 0
        with self._exchange("GET", path, query, {"Accept": "text/plain, */*"}, seconds) as response:
            for piece in _pieces(response):
                kept, total = (kept + piece)[-keep:], total + len(piece)
        return kept, total > keep

    def watch(self, path: str, query: Obj, seconds: float, on_open: Callable[[], None]) -> Iterator[Obj]:
        with self._exchange("GET", path, query, {"Accept": "application/json"}, seconds, streaming=True) as response:
            if "html" in response.headers.get("Content-Type", ""):
                raise ApiError(0, "a watch was answered with an HTML page")
            on_open()
            rest = b""
            for piece in _pieces(response):
                *lines, rest = (rest + piece).split(b"\n")
                if len(rest) > MAX_REPLY:
                    raise _too_large(MAX_REPLY)
                yield from (_parse(line) for line in lines if line.strip())

    @contextmanager
    def _exchange(
        self,
        method: str,
        path: str,
        query: Obj | None,
        headers: Mapping[str, str],
        seconds: float,
        body: Obj | list[Obj] | None = None,
        streaming: bool = False,
    ) -> Iterator[Any]:
        url = self._url.path + path + (f"?{urlencode(query, doseq=True)}" if query else "")
        response, finished = None, False
        with self._watchdog.call(seconds) as call:
            try:
                credential = self._credentials.current()
                response = self._open(method, url, headers, seconds, body, credential, streaming)
                if (
                    response.status == 401
                    and _may_be_the_apis(path, response)
                    and self._credentials.rejected(credential)
                ):
                    response.close()
                    credential = self._credentials.current()
                    response = self._open(method, url, headers, seconds, body, credential, streaming)
                if not 200 <= response.status < 300:
                    refusal = _refusal(path, response, credential)
                    if call.cut:
                        raise TimeoutError
                    finished = True
                    raise refusal
                self._learn_names(call)
                if not _RELAYED.match(path):
                    self._learn_date(response)
                if streaming:
                    call.socket.settimeout(seconds)
                yield response
                if call.cut:  # a reply without a length looks complete when its socket is shut
                    raise TimeoutError
                finished = True
            except InputError as error:
                raise ApiError(401, str(error)) from None
            except _TRANSPORT_ERRORS as error:
                raise self._broken(error, call) from None
            finally:
                call.socket = None
                if response is not None:
                    if not finished:
                        response.close()
                    response.release_conn()

    def _open(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        seconds: float,
        body: Obj | list[Obj] | None,
        credential: Credential,
        streaming: bool,
    ) -> Any:
        if self.closed.is_set():
            raise ApiError(0, "the run has ended")
        sent = self._identity_headers(credential)
        if not streaming:
            sent["Accept-Encoding"] = "gzip"
        if body is not None:
            sent["Content-Type"] = "application/json"
        sent.update(headers)
        if self._proxy.startswith("http") and self._url.scheme == "http":
            url = f"http://{self._url.netloc}{url}"
        return self._pool_for(credential).urlopen(
            method,
            url,
            body=None if body is None else json.dumps(body).encode(),
            headers=sent,
            retries=False,
            redirect=False,
            assert_same_host=False,
            preload_content=False,
            release_conn=False,
            timeout=Timeout(connect=min(5.0, seconds), read=min(IDLE_TIMEOUT, seconds)),
        )

    def _identity_headers(self, credential: Credential) -> HTTPHeaderDict:
        user = self.connection.user
        pairs = [("User-Agent", "nodegate.scaleup"), ("Authorization", credential.authorization)]
        pairs += [("Impersonate-User", text(user, "as")), ("Impersonate-Uid", text(user, "as-uid"))]
        pairs += [("Impersonate-Group", group) for group in texts(user, "as-groups")]
        for key in mapping(user, "as-user-extra"):
            pairs += [
                (f"Impersonate-Extra-{quote(key, safe='')}", value) for value in texts(user, "as-user-extra", key)
            ]
        return HTTPHeaderDict(
            [(key, " ".join(value.split()).encode().decode("latin-1")) for key, value in pairs if value]
        )

    def _pool_for(self, credential: Credential) -> Any:
        with self._lock:
            if self._pool_identity != credential[1:]:
                pool = make_manager(self.connection, credential, self._proxy).connection_from_url(
                    self.connection.server
                )
                pool.ConnectionCls = type("Connection", (Watched, pool.ConnectionCls), {})
                self._pool, self._pool_identity = pool, credential[1:]
            return self._pool

    def _learn_names(self, call: Call) -> None:
        if not self.names:
            host = canonical(self._url.hostname or "")
            names = {host, re.sub(r"^api\.", "api-int.", host), re.sub(r"^api-int\.", "api.", host)}
            with suppress(OSError, AttributeError, ValueError):
                if not self._proxy:
                    names.add(canonical(call.socket.getpeername()[0]))
                names |= names_in_certificate(call.socket.getpeercert(True))
            self.names = frozenset(names)

    def _learn_date(self, response: Any) -> None:
        with suppress(TypeError, ValueError):
            # The header drops the fraction of the second.
            self.on_date(parsedate_to_datetime(response.headers.get("Date")).timestamp() + 0.5)

    def _broken(self, error: BaseException, call: Call) -> ApiError:
        cause = _root_cause(error)
        if call.cut or isinstance(cause, (socket.timeout, TimeoutError)):
            # Idle connections are likely as dead as this one, and each would cost a timeout of its own.
            self._pool_identity = None
            return ApiError(0, "no answer in time", timed_out=True)
        if isinstance(cause, ssl.SSLCertVerificationError):
            return ApiError(0, f"its certificate does not verify: {cause.verify_message}", permanent=True)
        message = one_line(mask_text(str(getattr(cause, "strerror", None) or cause))) or type(cause).__name__
        if isinstance(error, exceptions.ProxyError):
            message = f"the proxy: {message}"
        return ApiError(
            0,
            message,
            permanent=bool(re.search(r"Tunnel connection failed: 40[37]|ALERT_(BAD|CERT|UNKNOWN_CA)", message)),
        )


def _may_be_the_apis(path: str, response: Any) -> bool:
    """A pod may turn the API server away too, even with 401, but not in the API's JSON."""
    return not _TO_A_POD.match(path) or "json" in response.headers.get("Content-Type", "")


def _pieces(response: Any) -> Iterator[bytes]:
    """Each piece as it arrives."""
    if response.chunked:
        yield from response.stream(1 << 16, decode_content=True)
    else:
        yield from iter(lambda: response.read1(1 << 16, decode_content=True), b"")


def _body(response: Any, limit: int) -> bytes:
    pieces, size = [], 0
    for piece in _pieces(response):
        pieces.append(piece)
        size += len(piece)
        if size > limit:
            raise _too_large(limit)
    return b"".join(pieces)


def _what_arrives(response: Any, limit: int) -> bytes:
    """The start of a pod's reply. A pod has answered even if it says too much, or hangs up on an unread request."""
    start = bytearray()
    try:
        for piece in _pieces(response):
            start += piece
            if len(start) > limit:
                response.close()
                break
    except (exceptions.ProtocolError, exceptions.DecodeError):
        response.close()
    return bytes(start[:limit])


def _too_large(limit: int) -> ApiError:
    return ApiError(0, f"a reply is larger than the limit of {limit // MEBIBYTE} MiB", permanent=True)


def _parse(raw: bytes) -> Obj:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(raw), dict):
            return value
    start = mask_text(raw[:4096].decode(errors="replace"))
    raise ApiError(0, f"the reply is not the API's JSON: {one_line(start, 80)}")


def _refusal(path: str, response: Any, credential: Credential) -> ApiError:
    said, status = "", None
    # Half a Status would pass for a pod's answer, so what may be one must come whole.
    read = _body if _may_be_the_apis(path, response) else _what_arrives
    with suppress(ApiError, ValueError):
        said = read(response, MEBIBYTE).decode(errors="replace")
        status = json.loads(said)
    from_api = text(status, "kind") == "Status"
    said = text(status, "message") if from_api else re.sub(r"<[^>]{0,200}>", " ", said[:2000])
    if token := credential.authorization.partition(" ")[2]:
        said = re.sub(rf"(?<![\w-]){re.escape(token)}(?![\w-])", MASK, said) if len(token) > 7 else said
    message = f"HTTP {response.status}: {one_line(mask_text(said.strip() or str(response.reason)))}"
    return ApiError(response.status, message, retry_after=_retry_after(response), from_api=from_api)


def _retry_after(response: Any) -> float:
    value = response.headers.get("Retry-After", "").strip()
    with suppress(TypeError, ValueError):
        seconds = int(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        return float(min(max(seconds, 0), 120))
    return 0.0


def _root_cause(error: BaseException) -> BaseException:
    for _ in range(8):
        inner = next((each for each in error.args if isinstance(each, BaseException)), None) or error.__cause__
        if inner is None or isinstance(error, ssl.SSLError):
            break
        error = inner
    return error
