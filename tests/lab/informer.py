"""One list-and-watch, shared by everything simulated."""

import json
import threading

from .api import API_FAILURES
from .network import hang_up
from .waiting import in_background


class Informer:
    """Keeps `objects` by name (namespace/name where it has one) and calls on_change(object, deleted)."""

    def __init__(self, api, path, on_change, **query):
        self.objects = {}
        self._api, self._path, self._on_change, self._query = api, path, on_change, query
        self._stopped = threading.Event()
        self._socket = None

    def start(self):
        in_background(self._run)

    def stop(self):
        self._stopped.set()
        if self._socket:
            hang_up(self._socket)

    def values(self):
        return list(self.objects.values())

    def _run(self):
        while not self._stopped.is_set():
            try:
                self._watch(self._list())
            except (*API_FAILURES, json.JSONDecodeError):
                self._stopped.wait(0.2)

    def _list(self):
        reply = self._api.get(self._path, **self._query)
        items = reply["items"] or []
        present = {item["metadata"]["uid"] for item in items}
        for known in self.values():
            if known["metadata"]["uid"] not in present:
                self._record(known, deleted=True)
        for item in items:
            self._record(item, deleted=False)
        return reply["metadata"]["resourceVersion"]

    def _watch(self, version):
        connection = self._api.connect(timeout=None)
        try:
            connection.connect()
            self._socket = connection.sock
            if self._stopped.is_set():
                return
            query = {**self._query, "watch": "true", "resourceVersion": version}
            with self._api.send(connection, "GET", self._path, query=query) as response:
                for line in response if response.status == 200 else ():
                    event = json.loads(line)
                    if event["type"] == "ERROR":
                        break
                    self._record(event["object"], deleted=event["type"] == "DELETED")
            self._stopped.wait(0.05)
        finally:
            connection.close()

    def _record(self, resource, deleted):
        metadata = resource["metadata"]
        key = "/".join(filter(None, (metadata.get("namespace"), metadata["name"])))
        if deleted:
            self.objects.pop(key, None)
        else:
            self.objects[key] = resource
        if not self._stopped.is_set():
            self._on_change(resource, deleted)
