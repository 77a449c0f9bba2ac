"""Changes straight in etcd: far quicker than the API, and past finalizers and grace periods.

All changes of one request share a revision. A watcher that is cut off among them resumes after the last, and so
misses some: use remove() for what running controllers watch, and wipe() for the rest.
"""

import base64
import contextlib
import http.client
import json

MAX_OPERATIONS = 100


def _encode(text):
    return base64.b64encode(text.encode()).decode()


def _range(folder):
    return {"key": _encode(f"/registry/{folder}/"), "range_end": _encode(f"/registry/{folder}0")}


class Etcd:
    def __init__(self, port):
        self._port = port

    def keys(self, *folders):
        """The encoded keys under each /registry/FOLDER/."""
        replies = self._commit([{"request_range": {**_range(folder), "keys_only": True}} for folder in folders])
        return [entry["key"] for reply in replies for entry in reply["response_range"].get("kvs", [])]

    def remove(self, *folders):
        for key in self.keys(*folders):
            self._commit([{"request_delete_range": {"key": key}}])

    def wipe(self, *folders):
        self._commit([{"request_delete_range": _range(folder)} for folder in folders])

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
        return json.loads(reply)["responses"]
