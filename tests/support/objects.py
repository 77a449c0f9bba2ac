"""Kubernetes objects as small as the rules allow."""

import base64
import zlib
from datetime import datetime, timezone
from functools import lru_cache

from tests.lab.csrs import SIGNERS, kubelet_usages, make_request

EPOCH = 1_700_000_000
BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
MCO = "machineconfiguration.openshift.io/"
SDN, MULTUS = "openshift-sdn/sdn", "openshift-multus/multus"
NO_CNI = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:no CNI file"

request = lru_cache(maxsize=None)(make_request)


def stamp(at):
    return datetime.fromtimestamp(EPOCH + at, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def meta(key, at=0, **more):
    namespace, _, name = key.rpartition("/")
    return {"name": name, **({"namespace": namespace} if namespace else {}), "creationTimestamp": stamp(at), **more}


def conditions(at=0, **given):
    """Each value is a status, or a status and a message."""
    pairs = {kind: value if isinstance(value, tuple) else (value, "") for kind, value in given.items()}
    return [
        {"type": kind, "status": str(status), "message": message, "lastTransitionTime": stamp(at)}
        for kind, (status, message) in pairs.items()
    ]


def address_of(name):
    return "2001:db8::1:{:x}:{:x}".format(*divmod(zlib.crc32(name.encode()), 1 << 16))


def node(name, at=0, labels=None, taints=(), cordoned=False, config=None, boot="boot-1", addresses=None, **status):
    config = {"currentConfig": "c1", "desiredConfig": "c1", "state": "Done", **(config or {})}
    labels = {"kubernetes.io/os": "linux", "node-role.kubernetes.io/worker": "", **(labels or {})}
    return {
        "metadata": meta(name, at, labels=labels, annotations={MCO + key: value for key, value in config.items()}),
        "spec": {
            "unschedulable": cordoned,
            "taints": [dict(zip(("key", "effect"), taint.split(":"))) for taint in taints],
        },
        "status": {
            "conditions": conditions(at, **{"Ready": True, **status}),
            "addresses": [{"address": each} for each in addresses or (name, address_of(name))],
            "nodeInfo": {"bootID": boot, "osImage": "RHEL 8", "kubeletVersion": "v1.20.0"},
        },
    }


def lease(name, at=0):
    return {"metadata": meta(f"kube-node-lease/{name}"), "spec": {"leaseDurationSeconds": 40, "renewTime": stamp(at)}}


def daemonset(key, **spec):
    return {
        "metadata": meta(key, annotations={"deprecated.daemonset.template.generation": "1"}),
        "spec": {"template": {"spec": {"tolerations": [{"operator": "Exists"}], **spec}}},
    }


def container(name="main", state="running", ready=None, restarts=0, message=""):
    states = {"running": {"running": {"startedAt": stamp(0)}}, "done": {"terminated": {"exitCode": 0}}}
    return {
        "name": name,
        "image": "registry.test/img:1",
        "ready": state in states if ready is None else ready,
        "restartCount": restarts,
        "state": states.get(state, {"waiting": {"reason": state, "message": message}}),
        "lastState": {"terminated": {"exitCode": 1, "message": message}} if restarts else {},
    }


def pod(owner, on, *containers, init=(), deleted_at=None, generation="1", suffix="", at=0):
    containers = containers or [container()]
    metadata = meta(f"{owner}-{on}{suffix}", at, labels={"pod-template-generation": generation})
    metadata["ownerReferences"] = [{"kind": "DaemonSet", "name": owner.partition("/")[2]}]
    if deleted_at is not None:
        metadata["deletionTimestamp"] = stamp(deleted_at)
    return {
        "metadata": metadata,
        "spec": {"nodeName": on, "hostNetwork": True},
        "status": {
            "conditions": conditions(at, Ready=all(each["ready"] for each in containers)),
            "containerStatuses": list(containers),
            "initContainerStatuses": list(init),
        },
    }


def event(key, reason, message, kind="Pod", at=0, count=1):
    namespace, _, name = key.partition("/")
    return {
        "metadata": meta(f"{key}.{reason}.{sum(message.encode())}"),
        "involvedObject": {"kind": kind, "namespace": namespace, "name": name},
        "reason": reason,
        "message": message,
        "firstTimestamp": None,
        "eventTime": stamp(at),
        "count": count,
    }


def operator(name="network", at=0, related=(), **status):
    found = conditions(at, **{"Available": True, "Progressing": False, "Degraded": False, **status})
    related = [dict(zip(("namespace", "name"), key.split("/")), resource="daemonsets") for key in related]
    return {"metadata": meta(name), "status": {"conditions": found, "relatedObjects": related}}


def awaiting(*keys):
    return True, "\n".join(f'DaemonSet "{key}" is not available (awaiting 1 nodes)' for key in keys)


def pool(name="worker", config="c1", paused=False, counts=(3, 3), **status):
    return {
        "metadata": meta(name),
        "spec": {
            "paused": paused,
            "configuration": {"name": config},
            "nodeSelector": {"matchLabels": {f"node-role.kubernetes.io/{name}": ""}},
        },
        "status": {
            "configuration": {"name": config},
            "machineCount": counts[1],
            "readyMachineCount": counts[0],
            "conditions": conditions(**{"Updated": counts[0] == counts[1], **status}),
        },
    }


def csr(
    on, kind="client", name=None, at=0, user=None, groups=None, signer=None, usages=None, pem=None, state="", **asks
):
    """A kubelet's true CSR, but for what is given. `asks` go into the request."""
    if kind == "serving":
        asks = {"dns": (on,), "ips": (address_of(on),), **asks}
    pem = pem or request(**{"common_name": f"system:node:{on}", **asks})
    status = {"conditions": [{"type": "Approved" if state == "issued" else state, "status": "True"}] if state else []}
    return {
        "apiVersion": "certificates.k8s.io/v1",
        "metadata": meta(name or f"csr-{kind}-{on}", at),
        "spec": {
            "request": base64.b64encode(pem).decode(),
            "username": user or (BOOTSTRAPPER if kind == "client" else f"system:node:{on}"),
            "groups": ["system:nodes"] * (kind == "serving") if groups is None else groups,
            "signerName": SIGNERS[kind] if signer is None else signer,
            "usages": usages or kubelet_usages(kind, 30),
        },
        "status": {**status, **({"certificate": "Y2VydA=="} if state == "issued" else {})},
    }


def tampered(pem):
    """The same request, with one bit of its signature flipped."""
    der = bytearray(base64.b64decode(b"".join(pem.splitlines()[1:-1])))
    der[-1] ^= 1
    return b"-----BEGIN CERTIFICATE REQUEST-----\n" + base64.encodebytes(der) + b"-----END CERTIFICATE REQUEST-----\n"
