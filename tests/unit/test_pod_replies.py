"""What the client makes of replies that break off or go on too long. A server on loopback sends the raw bytes."""

import contextlib
import socket
import threading

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._sources.live import kubeconfig
from plugins.module_utils._sources.live.api import MEBIBYTE, Api
from plugins.module_utils._traffic.asking.questions import Reply, classify

TO_A_POD = "/api/v1/namespaces/a/pods/b:8443/proxy/metrics"


def reply(status, body, *headers):
    return "\r\n".join([f"HTTP/1.1 {status} Said", *headers, "", body]).encode()


def half_chunked(status, *headers):
    return reply(status, "5\r\nhalf \r\n", "Transfer-Encoding: chunked", *headers)


def ask(path, sent, hangs_up=True, seconds=60):
    """The body, or else the error."""

    def serve():
        with listener.accept()[0] as client, contextlib.suppress(OSError):
            client.recv(4096)
            client.sendall(sent)
            if not hangs_up:
                client.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        cluster = {"server": f"http://127.0.0.1:{listener.getsockname()[1]}"}
        with contextlib.closing(Api(kubeconfig.Connection("c", cluster, {}, {}, {}))) as api:
            try:
                return api.request("GET", path, seconds=seconds)
            except ApiError as error:
                return error


BROKEN = {
    "a refusal that breaks off": (half_chunked(400), Reply.ANSWERED),
    "a page that breaks off": (half_chunked(200), Reply.ANSWERED),
    "a page short of its length": (reply(200, "half", "Content-Length: 9"), Reply.ANSWERED),
    "a page that is not packed as it says": (reply(200, "plain", "Content-Encoding: gzip"), Reply.ANSWERED),
    "a page past the limit": (reply(200, "0" * 2 * MEBIBYTE), Reply.ANSWERED),
    "half of what may be the API's own Status": (half_chunked(503, "Content-Type: application/json"), Reply.NOT_ASKED),
    "no status at all": (b"", Reply.NOT_ASKED),
}


@pytest.mark.parametrize(("sent", "expected"), BROKEN.values(), ids=BROKEN)
def test_a_status_from_a_pod_is_an_answer_whatever_follows(sent, expected):
    got = ask(TO_A_POD, sent)
    assert classify(got if isinstance(got, ApiError) else None) is expected


@pytest.mark.parametrize("status", [200, 400])
def test_a_body_that_stalls_is_silence_as_when_only_small_packets_pass(status):
    assert classify(ask(TO_A_POD, half_chunked(status), hangs_up=False, seconds=0.2)) is Reply.SILENCE


@pytest.mark.parametrize("status", [200, 404])
def test_the_api_servers_own_reply_must_come_whole(status):
    assert ask("/api/v1/nodes", half_chunked(status)).status == 0
