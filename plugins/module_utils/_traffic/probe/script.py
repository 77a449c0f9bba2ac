# SPDX-License-Identifier: GPL-3.0-or-later
"""What the probe pod runs, and what its last words mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..losses import FROM_THE_NODE, PACKET_SIZES, TO_THE_NODE, Aspect, Loss, Why, largest_passing
from .targets import Target, Targets

SERVICE_NAME = "kubernetes.default.svc"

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
        try small; sizes=${SIZES##* }
        [[ $ALL_SIZES_FOR == *" $prefix"* ]] && sizes=$SIZES
        for size in $sizes; do try send "$size"; try receive "$size"; done
    done
}
read -r mtu </sys/class/net/eth0/mtu
said="tried mtu=$mtu address=$KUBERNETES_SERVICE_HOST"
while read -r -t "$PATIENCE" word; do said+=" $word"; done < <(trials)
echo "$said" >/dev/termination-log
"""
FULL_SIZE = 9500  # more than a jumbo frame


def settings(targets: Targets) -> dict[str, str]:
    """The script's environment. Each size is a process, so only the first pod of a group is sent all of them."""
    numbered = list(enumerate(targets.all))
    firsts = (*targets.core[:1], *targets.workers[:1])
    return {
        "PEERS": " ".join(f"{number}:,{each.address},{each.port},{each.path}" for number, each in numbered),
        "ALL_SIZES_FOR": "".join(f" {number}:" for number, each in numbered if each in firsts),
        "SERVICE_NAME": SERVICE_NAME,
        "SIZES": " ".join(map(str, (*PACKET_SIZES, FULL_SIZE))),
        "PATIENCE": "3",
    }


class Report(NamedTuple):
    """What one probe pod got through."""

    targets: Targets
    words: frozenset[str]

    @classmethod
    def read(cls, last_words: str, targets: Targets) -> Report | None:
        words = last_words.split()
        return cls(targets, frozenset(words)) if words[:1] == ["tried"] else None

    @property
    def proven(self) -> frozenset[Aspect]:
        own = {aspect for aspect, word in ((Aspect.SERVICE, "service"), (Aspect.DNS, "dns")) if word in self.words}
        return frozenset({Aspect.PROBE_RUNS, *own, *self.proven_towards(self.targets.core)})

    def proven_towards(self, group: tuple[Target, ...]) -> set[Aspect]:
        """A node is as good as its best result with any pod of a group."""
        return max(map(self._proven_with, group), key=len, default=set())

    def losses(self) -> Iterator[Loss]:
        with_core = self._loss_towards(self.targets.core)
        if loss := with_core or self._loss_towards(self.targets.workers):
            yield loss._replace(between_workers=not with_core)
        if "service" not in self.words:
            seen = f"a pod on the node cannot connect to the Service kubernetes at {self._value('address')}"
            yield Loss(Why.NO_SERVICE.name, seen)
        if "dns" not in self.words:
            yield Loss(Why.NO_DNS.name, f"a pod on the node gets no address for {SERVICE_NAME} from the cluster's DNS")

    def _value(self, key: str) -> str:
        return next((word.partition("=")[2] for word in self.words if word.startswith(f"{key}=")), "")

    def _passed(self, target: Target, trial: str) -> bool:
        return f"{self.targets.all.index(target)}:{trial}" in self.words

    def _proven_with(self, target: Target) -> set[Aspect]:
        shown = {
            Aspect.REACH: self._passed(target, "small"),
            Aspect.FULL_SIZE_FROM: self._passed(target, f"send{FULL_SIZE}"),
            Aspect.FULL_SIZE_TO: self._passed(target, f"receive{FULL_SIZE}") and not self._passed(target, "no-echo"),
        }
        return {aspect for aspect, is_shown in shown.items() if is_shown}

    def _loss_towards(self, group: tuple[Target, ...]) -> Loss | None:
        if not group:
            return None
        target = max(group, key=lambda each: len(self._proven_with(each)))
        other = f"a pod on {target.node} ({target.address}, port {target.port})"
        if not self._passed(target, "small"):
            return Loss(Why.BLOCKED.name, f"from the node, the probe pod gets no answer from {other}")
        # A large echo needs a large request, so it tells of the way back only where that gets through.
        for trial, direction in (("send", FROM_THE_NODE), ("receive", TO_THE_NODE)):
            if not self._passed(target, f"{trial}{FULL_SIZE}"):
                passes = largest_passing({size for size in PACKET_SIZES if self._passed(target, f"{trial}{size}")})
                seen = f"full-size packets {direction} the node are lost between the probe pod and {other}"
                mtu = self._value("mtu")
                return Loss(Why.TOO_LARGE.name, seen, direction, passes, int(mtu) if mtu.isdigit() else 0)
        return None
