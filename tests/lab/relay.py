"""A relay in front of the lab's API server that breaks requests to order (faults.py has the ways)."""

import contextlib
import http.client
import re
import threading
import time

from .exchange import Exchange, Link
from .server import Server


class Rule:
    def __init__(self, fault, method, path, watch, times, seconds):
        self.fault = fault
        self.hits = 0
        self._method, self._path, self._watch, self._times, self._seconds = method, path, watch, times, seconds
        self._first_hit = None
        self._removed = False
        self._lock = threading.Lock()

    def remove(self):
        self._removed = True

    def claim(self, exchange):
        with self._lock:
            if self._is_spent() or not self._matches(exchange):
                return False
            self.hits += 1
            self._first_hit = self._first_hit or time.monotonic()
            return True

    def _matches(self, exchange):
        return (
            (self._method is None or self._method.upper() == exchange.method)
            and self._watch in (None, exchange.is_watch)
            and re.search(self._path or "", exchange.path)
        )

    def _is_spent(self):
        if self._removed or (self._times is not None and self.hits >= self._times):
            return True
        return None not in (self._seconds, self._first_hit) and time.monotonic() > self._first_hit + self._seconds


class Relay:
    """`log` has a dict per request: time, method, path, watch, headers, and status once it is over."""

    def __init__(self, lab):
        self.log = []
        self._api = lab.api
        self._context = lab.pki.server_context(*lab.pki.server_cert())
        self._rules = []
        self._links = set()
        self._silent = False

    def __enter__(self):
        self._server = Server(self._serve)
        self.port = self._server.port
        self.url = f"https://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self._server.close()
        for link in list(self._links):
            link.cut()

    def on(self, fault, method=None, path=None, watch=None, times=None, seconds=None):
        """Rules apply in order, until one answers. `seconds` counts from the rule's first hit."""
        rule = Rule(fault, method, path, watch, times, seconds)
        self._rules.append(rule)
        return rule

    def cut_watches(self):
        for link in list(self._links):
            if link.watching:
                link.cut()

    def silence(self):
        self._silent = True
        for link in list(self._links):
            link.silent = True

    def heal(self):
        """New connections work again. Silenced ones stay dead, as after a load balancer's failover."""
        self._silent = False

    def _serve(self, connection):
        link = Link(connection, self._silent)
        self._links.add(link)
        try:
            with contextlib.suppress(OSError, http.client.HTTPException):
                if not link.silent:
                    self._converse(link)
            if link.silent:
                link.swallow()
        finally:
            self._links.discard(link)

    def _converse(self, link):
        secured = self._context.wrap_socket(link.raw.dup(), server_side=True)
        with secured as link.client, secured.makefile("rb") as link.reader:
            while True:
                words = link.reader.readline().decode("latin-1").split()
                if len(words) != 3 or link.silent:
                    return
                headers = http.client.parse_headers(link.reader)
                body = link.reader.read(int(headers.get("Content-Length", 0)))
                self._handle(Exchange(link, self._api, words[0], words[1], dict(headers), body))

    def _handle(self, exchange):
        entry = {"time": time.time(), "method": exchange.method, "path": exchange.path, "watch": exchange.is_watch}
        entry.update(headers=exchange.headers, status=None)
        self.log.append(entry)
        link = exchange.link
        link.watching = exchange.is_watch
        try:
            if not any(rule.claim(exchange) and rule.fault(exchange) for rule in list(self._rules)):
                exchange.forward()
        finally:
            exchange.finish()
            link.watching = False
            entry["status"] = exchange.status
            if link.upstream:
                link.upstream.close()
