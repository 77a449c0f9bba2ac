# SPDX-License-Identifier: GPL-3.0-or-later
"""What the two ways to prove traffic share: when a node is tried, and when its answer lapses."""

from __future__ import annotations

from collections.abc import Hashable

from .._checks.pods.network import lacks_a_pod
from .._model.facts import Answer
from .._model.messages import Replied, Request
from .._model.nodes import boot_id
from .._model.objects import Obj, is_true, mapping, number, text
from .._rules.conversations import Conversations, Steps, json_of
from .._rules.effect import EVERYONE, Effect, Surroundings
from .losses import Loss

LONGEST_PAUSE = 8.0  # between two tries of a node that fails


class TrafficEffect(Effect):
    """Has one conversation with each node, under the node's name. Its one purpose is also its question in Facts."""

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self.question = self.purposes[0]
        self.conversations = Conversations(self.source)
        self._tried_under: dict[str, Hashable] = {}
        self._changed: set[str] = set()
        self._settings: tuple[int, int] | None = None

    def applies_to(self, name: str) -> bool:
        raise NotImplementedError

    def examine(self, name: str) -> Steps[None]:
        """Tries the node until it passes."""
        raise NotImplementedError

    def circumstances(self, name: str) -> Hashable:
        """An answer lapses when these change."""
        node = self.facts.node(name)
        return text(node, "metadata", "uid"), boot_id(node)

    @property
    def next_due(self) -> float:
        return self.conversations.next_due

    def before_judging(self, name: str) -> None:
        if "traffic" not in self.plan.checks:
            return
        # Traffic to a node whose network is still coming up fails, and that would tell nothing new.
        is_up = is_true(self.facts.node(name), "Ready") and not lacks_a_pod(self.facts, self.plan, name)
        if name in self._tried_under and (not is_up or self._tried_under[name] != self.circumstances(name)):
            self.forget(name)
        if is_up and name not in self._tried_under and self.applies_to(name):
            self._tried_under[name] = self.circumstances(name)
            self.conversations.start(name, self.examine(name))

    def forget(self, name: str) -> None:
        if self._tried_under.pop(name, None) is not None:
            self.conversations.cancel(name)
            self.record(name, None)

    def send_due(self) -> None:
        self.conversations.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self.conversations.take(replied)
        changed, self._changed = self._changed, set()
        return changed

    def record(self, name: str, answer: Answer | None) -> None:
        self.facts.set_answer(self.question, name, answer)
        self._changed.add(name)

    def record_losses(self, name: str, losses: list[Loss]) -> None:
        data = {"losses": [each._asdict() for each in losses]}
        self.record(name, Answer(False, losses[0].seen, self.facts.elapsed, data))

    def give_up(self, why: str) -> None:
        if self.question not in self.facts.cannot_ask:
            self.facts.give_up_asking(self.question, why)
            self._changed.add(EVERYONE)

    def with_settings(self, losses: list[Loss]) -> Steps[list[Loss]]:
        """Adds the MTU and the overlay's port, where OpenShift tells them. They are read at the first loss."""
        if self._settings is None:
            paths = (f"/apis/{group}.openshift.io/v1/networks/cluster" for group in ("config", "operator"))
            config, operator = map(json_of, (yield [Request(self.question, "", path, seconds=2) for path in paths]))
            self._settings = number(config, "status", "clusterNetworkMTU"), _overlay_port(operator)
        mtu, port = self._settings
        return [each._replace(mtu=mtu or each.mtu, port=port) for each in losses]


def _overlay_port(operator: Obj) -> int:
    network = mapping(operator, "spec", "defaultNetwork")
    if text(network, "type") == "OpenShiftSDN":
        return number(network, "openshiftSDNConfig", "vxlanPort")
    return number(network, "ovnKubernetesConfig", "genevePort")
