# SPDX-License-Identifier: GPL-3.0-or-later
"""What one trial of a node's traffic showed. It holds what was seen, and `check` judges it."""

from __future__ import annotations

from typing import NamedTuple

from .._model.facts import Answer
from .._model.gaps import Gap
from .._model.objects import dicts, text, texts
from .losses import Aspect, Loss

# The two kinds of trial, as the purposes of their requests and as the questions under which Facts keeps them.
TRAFFIC, PROBE = "traffic", "probe pod"


class Trial(NamedTuple):
    proven: frozenset[Aspect] = frozenset()
    losses: tuple[Loss, ...] = ()
    gap: Gap | None = None  # why it proved no more
    detail: str = ""  # the cluster's words on the gap, or why the trial came to nothing

    @property
    def came_to_nothing(self) -> bool:
        """As when the API server was busy. That says nothing of the node, for or against."""
        return not (self.proven or self.losses or self.gap)

    def after(self, earlier: Trial | None) -> Trial:
        """With each earlier loss that this trial has not overturned by proof."""
        settled = self.proven | {each.aspect for each in self.losses}
        standing = (each for each in (earlier.losses if earlier else ()) if each.aspect not in settled)
        return self._replace(losses=(*self.losses, *standing))

    def as_answer(self, now: float) -> Answer:
        data = {
            "proven": sorted(each.value for each in self.proven),
            "losses": [each._asdict() for each in self.losses],
            "gap": self.gap.code if self.gap else "",
        }
        return Answer(not self.losses and not self.came_to_nothing, self.detail, now, data)

    @classmethod
    def of(cls, answer: Answer | None) -> Trial | None:
        if answer is None:
            return None
        gap = text(answer.data, "gap")
        return cls(
            frozenset(map(Aspect, texts(answer.data, "proven"))),
            tuple(Loss(**each) for each in dicts(answer.data, "losses")),
            Gap.of(gap) if gap else None,
            answer.detail,
        )
