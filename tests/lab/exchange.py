"""One request on its way through the relay. A fault answers it, or changes how it is forwarded."""

import contextlib
import http.client
import threading
import time
from urllib.parse import parse_qs, urlsplit

from .network import hang_up

HOP_HEADERS = ("connection", "keep-alive", "transfer-encoding", "content-length")


class Link:
    """A client's connection, and the connection to the API server that goes with it."""

    def __init__(self, raw, silent):
        self.raw, self.silent = raw, silent
        self.client = self.reader = self.upstream = None
        self.watching = False

    def send(self, data):
        if not self.silent:
            self.client.sendall(data)

    def swallow(self):
        """Take all that comes, until the client or the relay hangs up."""
        while self.raw.recv(65536):
            pass

    def cut_upstream(self):
        connection = self.upstream and self.upstream.sock
        if connection:
            hang_up(connection)

    def cut(self):
        hang_up(self.raw)
        self.cut_upstream()


class Exchange:
    def __init__(self, link, api, method, path, headers, body):
        self.link, self.method, self.path, self.headers, self.body = link, method, path, headers, body
        self.is_watch = parse_qs(urlsplit(path).query).get("watch", [""])[0].lower() in ("true", "1")
        self.status = None
        self.edit_headers = []  # Functions that change the dict of reply headers.
        self.send_body = link.send
        self.last_event = b""  # Ends a watch whose upstream has been cut.
        self._api = api
        self._timers = []

    def later(self, seconds, action):
        """Run `action` unless the exchange is over by then."""
        timer = threading.Timer(seconds, action)
        timer.daemon = True
        self._timers.append(timer)
        timer.start()

    def finish(self):
        for timer in self._timers:
            timer.cancel()

    def answer(self, status, body, content_type="application/json", headers=None):
        date = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime())
        self._send_head(
            status, {"Content-Type": content_type, "Date": date, "Content-Length": len(body), **(headers or {})}
        )
        self.send_body(body)

    def ask_upstream(self):
        """Send the request on. Each has a new connection, so a restarted server causes no failure of its own."""
        upstream = self.link.upstream = self._api.connect(timeout=None)
        dropped = (*HOP_HEADERS, "host", *(["accept-encoding"] if self.is_watch else []))
        headers = {name: value for name, value in self.headers.items() if name.lower() not in dropped}
        upstream.request(self.method, self.path, self.body or None, headers)
        return upstream.getresponse()

    def forward(self):
        with self.ask_upstream() as response:
            headers = {name: value for name, value in response.getheaders() if name.lower() not in HOP_HEADERS}
            if response.length is not None:
                self._send_head(response.status, {**headers, "Content-Length": response.length})
                self.send_body(response.read())
                return
            self._send_head(response.status, {**headers, "Transfer-Encoding": "chunked"})
            for piece in self._pieces(response):
                self.send_body(b"%x\r\n%s\r\n" % (len(piece), piece))
            self.link.send(b"0\r\n\r\n")

    def _pieces(self, response):
        if not self.is_watch or response.status != 200:
            yield from iter(lambda: response.read1(65536), b"")
            return
        pending = b""
        with contextlib.suppress(*((OSError, http.client.HTTPException) if self.last_event else ())):
            for data in iter(lambda: response.read1(65536), b""):
                *lines, pending = (pending + data).split(b"\n")
                yield from (line + b"\n" for line in lines)
        if self.last_event:
            yield self.last_event

    def _send_head(self, status, headers):
        self.status = status
        for edit in self.edit_headers:
            edit(headers)
        lines = [f"HTTP/1.1 {status} {http.client.responses.get(status, 'Unknown')}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        self.link.send("\r\n".join([*lines, "", ""]).encode("latin-1"))
