"""A small Kubernetes client that shares no code with the product."""

import contextlib
import http.client
import json
import select
from urllib.parse import urlencode

NODES = "/api/v1/nodes"
LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
OPERATORS = "/apis/config.openshift.io/v1/clusteroperators"
VERSIONS = "/apis/config.openshift.io/v1/clusterversions"
POOLS = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools"
RBAC = "/apis/rbac.authorization.k8s.io/v1"


class LabApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


API_FAILURES = (LabApiError, OSError, http.client.HTTPException)


@contextlib.contextmanager
def ignoring(*statuses):
    try:
        yield
    except LabApiError as error:
        if error.status not in statuses:
            raise


def pod_path(pod):
    return "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])


def condition_status(resource, kind):
    conditions = resource.get("status", {}).get("conditions") or []
    return next((condition["status"] for condition in conditions if condition["type"] == kind), None)


class Api:
    def __init__(self, port, context, token=None):
        self._port = port
        self._context = context
        self._headers = [("User-Agent", "lab"), *([("Authorization", f"Bearer {token}")] if token else [])]
        self._idle = []

    def get(self, path, **query):
        """A dict, or text where the reply is not JSON."""
        return self.request("GET", path, query=query)

    def items(self, path, **query):
        return self.get(path, **query)["items"] or []

    def post(self, path, body):
        return self.request("POST", path, body)

    def put(self, path, body):
        return self.request("PUT", path, body)

    def patch(self, path, body):
        return self.request("PATCH", path, body)

    def delete(self, path, **query):
        return self.request("DELETE", path, query=query)

    def ensure(self, path, body):
        with ignoring(409):
            self.post(path, body)

    def find(self, path):
        with ignoring(404):
            return self.get(path)
        return None

    def request(self, method, path, body=None, query=None, headers=()):
        connection = self._idle_connection() or self.connect()
        try:
            response = self.send(connection, method, path, body, query, headers)
            text = response.read().decode(errors="replace")
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        if response.status >= 400:
            raise LabApiError(response.status, f"{method} {path}: {text}")
        return json.loads(text) if "json" in response.getheader("Content-Type", "") else text

    def connect(self, timeout=60):
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=self._context, timeout=timeout)

    def send(self, connection, method, path, body=None, query=None, headers=()):
        payload = b"" if body is None else json.dumps(body).encode()
        if query:
            path += ("&" if "?" in path else "?") + urlencode(query, doseq=True)
        connection.putrequest(method, path)
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        for header in [*self._headers, *headers, ("Content-Type", content_type), ("Content-Length", len(payload))]:
            connection.putheader(*header)
        connection.endheaders(payload)
        return connection.getresponse()

    def close(self):
        while self._idle:
            self._idle.pop().close()

    def _idle_connection(self):
        with contextlib.suppress(IndexError):
            while True:
                connection = self._idle.pop()
                if connection.sock:
                    poll = select.poll()
                    poll.register(connection.sock, select.POLLIN)
                    if not poll.poll(0):  # Readable while idle means that the server has closed it.
                        return connection
                connection.close()
        return None
