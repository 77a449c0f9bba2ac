"""Faults for Relay.on(). Each is a function of an Exchange, and returns True if it has dealt with the request."""

import http.client
import json
import re
import time
from email.utils import formatdate

REASONS = {410: "Expired", 422: "Invalid", 500: "InternalError", 504: "Timeout"}


def _failure(code, message=None):
    phrase = http.client.responses.get(code, "Unknown")
    return {
        "kind": "Status",
        "apiVersion": "v1",
        "metadata": {},
        "status": "Failure",
        "message": message or phrase,
        "reason": REASONS.get(code, phrase.replace(" ", "")),
        "code": code,
    }


def _answer(code, text, content_type="application/json", headers=None):
    def fault(exchange):
        exchange.answer(code, text.encode(), content_type, headers)
        return True

    return fault


def status(code, retry_after=None, message=None):
    headers = {} if retry_after is None else {"Retry-After": retry_after}
    return _answer(code, json.dumps(_failure(code, message)), headers=headers)


def html_page(code):
    return _answer(code, f"<html><body><h1>{code}</h1>No server is available.</body></html>\n", "text/html")


def stale(body):
    return _answer(200, json.dumps(body))


def hang():
    def fault(exchange):
        exchange.link.swallow()
        return True

    return fault


def drip(seconds_per_byte):
    """The headers come at once and the body byte by byte, so that no read timeout ever strikes."""

    def fault(exchange):
        def send_slowly(data):
            for byte in data:
                exchange.link.send(bytes([byte]))
                time.sleep(seconds_per_byte)

        exchange.send_body = send_slowly

    return fault


def lose_reply():
    def fault(exchange):
        exchange.ask_upstream().close()
        exchange.link.cut()
        return True

    return fault


def cut_after(seconds):
    return lambda exchange: exchange.later(seconds, exchange.link.cut)


def cut_mid_line():
    """Close half way through a watch's first event, or through any other reply."""

    def fault(exchange):
        def send_half(data):
            exchange.link.send(data[: len(data) // 2])
            raise ConnectionAbortedError

        exchange.send_body = send_half

    return fault


def expire_watch(after=0):
    """End a watch with the 410 event, `after` seconds into it. Other requests pass."""
    event = {"type": "ERROR", "object": _failure(410, "too old resource version: 1 (2)")}
    line = json.dumps(event).encode() + b"\n"

    def fault(exchange):
        if not exchange.is_watch:
            return False
        if not after:
            exchange.answer(200, line)
            return True
        exchange.last_event = line
        exchange.edit_headers.append(lambda _: exchange.later(after, exchange.link.cut_upstream))
        return False

    return fault


def before(callback):
    def fault(exchange):
        callback()

    return fault


def small_pages(size):
    def fault(exchange):
        exchange.path = re.sub(r"(?<=[?&])limit=\d+", f"limit={size}", exchange.path)

    return fault


def shift_date(seconds):
    def shift(headers):
        headers["Date"] = formatdate(time.time() + seconds, usegmt=True)

    return lambda exchange: exchange.edit_headers.append(shift)
