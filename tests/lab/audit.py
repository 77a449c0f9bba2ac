"""What the API server was asked, from its audit log."""

import json
from datetime import datetime, timezone


def policy(quiet_users):
    return {
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "rules": [
            {"level": "None", "users": [*quiet_users, "system:apiserver"]},
            {"level": "None", "userGroups": ["system:nodes"]},
            {"level": "Metadata"},
        ],
    }


def read_requests(path, offset):
    """One dict per request that began after `offset`. `code` is None until it is answered."""
    with open(path, "rb") as log:
        log.seek(offset)
        lines = log.read().split(b"\n")[:-1]  # The last piece may be half written.
    requests = {}
    for line in lines:
        if not line.startswith(b'{"kind":"Event"'):
            continue  # The mark fell inside this line.
        event = json.loads(line)
        code = event.get("responseStatus", {}).get("code")
        if event["stage"] == "RequestReceived" or code == 401:  # A rejected login has no earlier stage.
            requests.setdefault(event["auditID"], _summary(event))
        if event["auditID"] in requests:
            requests[event["auditID"]]["code"] = code
    return list(requests.values())


def _summary(event):
    received = datetime.strptime(event["requestReceivedTimestamp"], "%Y-%m-%dT%H:%M:%S.%fZ")
    return {
        "verb": event["verb"],
        "requestURI": event["requestURI"],
        "user": event.get("user", {}).get("username", ""),
        "userAgent": event.get("userAgent", ""),
        "objectRef": event.get("objectRef", {}),
        "time": received.replace(tzinfo=timezone.utc).timestamp(),
    }
