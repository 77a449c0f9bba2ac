"""A CONNECT proxy that leads to the lab's API server, whatever host it is asked for."""

import base64
import contextlib
import http.client
import socket

from .network import hang_up
from .server import Server
from .waiting import in_background


class Proxy:
    """`auth` is "user:password" or a pair. `connects` lists the "host:port" of each tunnel granted."""

    def __init__(self, lab, auth=None):
        self.connects = []
        self._api_port = lab.port
        credentials = auth if isinstance(auth, str) else ":".join(auth or ())
        self._authorization = auth and f"Basic {base64.b64encode(credentials.encode()).decode()}"

    def __enter__(self):
        self._server = Server(self._serve)
        self.url = f"http://127.0.0.1:{self._server.port}"
        return self

    def __exit__(self, *_):
        self._server.close()

    def _serve(self, client):
        with client.makefile("rb", buffering=0) as reader:
            words = reader.readline().decode("latin-1").split()
            headers = http.client.parse_headers(reader)
        if words[:1] != ["CONNECT"]:
            client.sendall(b"HTTP/1.1 405 Method Not Allowed\r\nContent-Length: 0\r\n\r\n")
        elif self._authorization and headers.get("Proxy-Authorization") != self._authorization:
            client.sendall(b"HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic\r\n\r\n")
        else:
            with socket.create_connection(("127.0.0.1", self._api_port)) as upstream:
                upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.connects.append(words[1])
                client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
                replies = in_background(_pump, upstream, client)
                _pump(client, upstream)
                replies.join()


def _pump(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    hang_up(target)
