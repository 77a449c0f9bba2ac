"""Bulk changes straight in etcd: far quicker than the API, and watchers see them all the same."""

import base64
import contextlib
import http.client
import json

MAX_OPERATIONS = 100


def _encode(text):
    return base64.b64encode(text.encode()).decode()


class Etcd:
    def __init__(self, port):
        self._port = port

    def wipe(self, *folders):
        """Delete everything under each /registry/FOLDER/."""
        ranges = [
            {"key": _encode(f"/registry/{name}/"), "range_end": _encode(f"/registry/{name}0")} for name in folders
        ]
        self._commit([{"request_delete_range": keys} for keys in ranges])

    def store(self, objects):
        """Write complete objects, by their key under /registry/."""
        puts = [
            {"request_put": {"key": _encode(f"/registry/{key}"), "value": _encode(json.dumps(value))}}
            for key, value in objects.items()
        ]
        for start in range(0, len(puts), MAX_OPERATIONS):
            self._commit(puts[start : start + MAX_OPERATIONS])

    def _commit(self, operations):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
            connection.request("POST", "/v3/kv/txn", json.dumps({"success": operations}).encode())
            response = connection.getresponse()
            reply = response.read()
        if response.status != 200:
            raise RuntimeError(f"etcd: {reply!r}")
