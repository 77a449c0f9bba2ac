# SPDX-License-Identifier: GPL-3.0-or-later
"""The probe pod: what it runs, whom it talks to, and what its last words mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from ..._checks.peers import peers as all_peers
from ..._model.facts import Facts
from ..._model.objects import Obj, dicts, key_of, labels_of, mapping, text
from ..._model.plan import Plan
from ..._model.pods import is_serving, node_of
from ..._model.streams import DAEMONSETS, Stream
from ..losses import FROM_THE_NODE, PACKET_SIZES, TO_THE_NODE, Loss, Why, largest_passing
from ..questions import CHECK_TARGET, MOST_PEERS, peers, questions

CLUSTER_DNS = Stream("pods", "kube-system")
LABELS = {"app.kubernetes.io/name": "nodegate-probe", "app.kubernetes.io/managed-by": "nodegate"}
SERVICE_NAME = "kubernetes.default.svc"
LONGEST_LIFE = 300  # seconds; the kubelet then ends a probe that could not even start

# It needs bash and nothing else. All trials run side by side, and each that succeeds prints its name.
# A Go server answers a path with `/./` in it by repeating the path, which makes a reply of any size.
# 52 bytes of a packet are the headers of IP and TCP; the other sums are the HTTP around the padding.
SCRIPT = r"""
set -f
pad() { printf -v padding "%0${1}d" 0; }
ask() { exec 3<>"/dev/tcp/$PEER/$PORT" && printf 'HEAD %s HTTP/1.0\r\n\r\n' "$1" >&3; }
small() { ask "$TARGET_PATH" && read -r -n 5 <&3; }
send() { pad $(($1 - 52 - 18 - ${#TARGET_PATH})); ask "$TARGET_PATH?$padding" && read -r -n 5 <&3; }
receive() {
    pad $(($1 - 52 - 124)); ask "/./$padding" && read -r -n 5 <&3 || return
    read -r -d '' reply <&3; [[ $reply == *$padding* ]] || echo "${prefix}no-echo"
}
service() { exec 3<>"/dev/tcp/$KUBERNETES_SERVICE_HOST/$KUBERNETES_SERVICE_PORT"; }
dns() { exec 3<>"/dev/udp/$SERVICE_NAME/53"; }
try() { ("$@" && echo "$prefix$1$2") 2>/dev/null & }
trials() {
    try service; try dns
    for peer in $PEERS; do
        IFS=,; set -- $peer; unset IFS; prefix=$1 PEER=$2 PORT=$3 TARGET_PATH=$4
        try small
        for size in $SIZES; do try send "$size"; try receive "$size"; done
    done
}
read -r mtu </sys/class/net/eth0/mtu
said="tried mtu=$mtu address=$KUBERNETES_SERVICE_HOST"
while read -r -t "$PATIENCE" word; do said+=" $word"; done < <(trials)
echo "$said" >/dev/termination-log
"""
FULL_SIZE = 9500  # more than a jumbo frame
_TRIALS = {"small", *(f"{trial}{size}" for trial in ("send", "receive") for size in (*PACKET_SIZES, FULL_SIZE))}


class Peer(NamedTuple):
    """A pod on another node that speaks plain HTTP."""

    node: str
    address: str
    port: int
    path: str


def probe_peers(facts: Facts, plan: Plan, name: str) -> list[Peer]:
    """On two nodes, so that one broken node fails no other."""
    pods, found = facts.objects["pods"], []
    for question in (each for each in questions(facts) if not each.tls):
        for node, key in peers(facts, plan, name, question.daemonset).items():
            found.append(
                Peer(node, text(pods[key], "status", "podIP"), question.port, quote(question.path.partition("?")[0]))
            )
    older = set(all_peers(facts, name))
    for pod in sorted((each for each in pods.values() if labels_of(each).get("k8s-app") == "kube-dns"), key=key_of):
        if node_of(pod) in older and is_serving(pod) and (address := text(pod, "status", "podIP")):
            found.append(Peer(node_of(pod), address, 8080, "/health"))  # CoreDNS, as kubeadm sets it up
    one_a_node = {each.node: each for each in reversed(found)}
    return [each for each in dict.fromkeys(found) if each == one_a_node[each.node]][:MOST_PEERS]


def probe_image(facts: Facts, plan: Plan) -> str:
    if plan.probe_pod and plan.probe_pod.image:
        return plan.probe_pod.image
    containers = dicts(facts.all(DAEMONSETS).get(CHECK_TARGET), "spec", "template", "spec", "containers")
    return text(containers[0], "image") if containers else ""


_UNPRIVILEGED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "capabilities": {"drop": ["ALL"]},
}
_SECCOMP = {"seccompProfile": {"type": "RuntimeDefault"}}
# OpenShift's security context constraints choose the user themselves, and up to 4.10 they refuse a seccomp profile.
SECURITY_CONTEXTS = ({**_UNPRIVILEGED, **_SECCOMP, "runAsUser": 65534}, {**_UNPRIVILEGED, **_SECCOMP}, _UNPRIVILEGED)


def probe_manifest(metadata: Obj, node: str, image: str, others: list[Peer], security: Obj) -> Obj:
    settings = {
        "PEERS": " ".join(f"{number}:,{each.address},{each.port},{each.path}" for number, each in enumerate(others)),
        "SERVICE_NAME": SERVICE_NAME,
        "SIZES": " ".join(map(str, (*PACKET_SIZES, FULL_SIZE))),
        "PATIENCE": 3,
    }
    container = {
        "name": "probe",
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["bash", "-c", SCRIPT.replace("$", "$$")],  # the kubelet expands $(NAME), and undoes $$
        "env": [{"name": key, "value": str(value)} for key, value in settings.items()],
        "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "500m", "memory": "128Mi"}},
        "securityContext": security,
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    spec = {
        "nodeName": node,
        "containers": [container],
        "restartPolicy": "Never",
        "activeDeadlineSeconds": LONGEST_LIFE,
        "terminationGracePeriodSeconds": 0,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "tolerations": [{"operator": "Exists"}],
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _state(pod: Obj, state: str) -> Obj:
    return next((mapping(each, "state", state) for each in dicts(pod, "status", "containerStatuses")), {})


def has_ended(pod: Obj) -> bool:
    return bool(_state(pod, "terminated")) or text(pod, "status", "phase") in ("Succeeded", "Failed")


def why_not_started(pod: Obj) -> str:
    """Empty while it is only being set up."""
    waiting = _state(pod, "waiting")
    if text(waiting, "reason") in ("", "ContainerCreating"):
        return ""
    return f"{text(waiting, 'reason')}: {text(waiting, 'message')}"


def _losses_between_pods(passed: set[str], other: str, mtu: int) -> Iterator[Loss]:
    if "small" not in passed:
        yield Loss(Why.BLOCKED.name, f"from the node, the probe pod gets no answer from {other}")
        return
    # A large echo needs a large request, so it tells of the way back only where that gets through.
    for trial, direction in (("send", FROM_THE_NODE), ("receive", TO_THE_NODE)):
        if f"{trial}{FULL_SIZE}" not in passed:
            passes = largest_passing({size for size in PACKET_SIZES if f"{trial}{size}" in passed})
            seen = f"full-size packets {direction} the node are lost between the probe pod and {other}"
            yield Loss(Why.TOO_LARGE.name, seen, direction, passes, mtu)
            return


def read_probe(pod: Obj, others: list[Peer]) -> tuple[list[Loss], str]:
    """What a probe that has ended found lost, and a warning of what it could not try."""
    ended = _state(pod, "terminated")
    words = text(ended, "message").split()
    if words[:1] != ["tried"]:
        said = text(ended, "message").strip() or text(pod, "status", "message") or text(ended, "reason")
        return [Loss(Why.NO_PROBE.name, f"it ended without a result: {said or 'no reason was given'}")], ""
    values = dict(word.partition("=")[::2] for word in words)
    mtu = int(values["mtu"]) if values.get("mtu", "").isdigit() else 0
    passed = [{word.removeprefix(f"{number}:") for word in words} for number in range(len(others))]
    # The node is as good as its best result with any other node.
    best, peer = max(zip(passed, others), key=lambda pair: len(pair[0] & _TRIALS))
    other = f"a pod on {peer.node} ({peer.address}, port {peer.port})"
    losses = list(_losses_between_pods(best, other, mtu))
    if "service" not in words:
        seen = f"a pod on the node cannot connect to the Service kubernetes at {values.get('address')}"
        losses.append(Loss(Why.NO_SERVICE.name, seen))
    if "dns" not in words:
        losses.append(
            Loss(Why.NO_DNS.name, f"a pod on the node gets no address for {SERVICE_NAME} from the cluster's DNS")
        )
    if "no-echo" in best:
        return losses, f"the probe pod received no full-size packet, since {other} gives only short replies"
    return losses, ""
