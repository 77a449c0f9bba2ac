# SPDX-License-Identifier: GPL-3.0-or-later
"""Release 1.1.0 noted of traffic only that it was answered or skipped. This gives its notes the form of a Trial."""

from __future__ import annotations

from .._model.facts import Answer
from .._model.gaps import Gap
from .._model.objects import Obj, dicts, dig, mapping, text
from .._traffic.losses import Aspect, Loss
from .._traffic.trial import PROBE, TRAFFIC, Trial

_THE_WAY = frozenset({Aspect.REACH, Aspect.FULL_SIZE_TO, Aspect.FULL_SIZE_FROM})


def migrated(question: str, answer: Answer) -> Answer:
    if question not in (TRAFFIC, PROBE) or "proven" in mapping(answer.data):
        return answer
    if not answer.ok:
        trial = Trial(losses=tuple(Loss(**each) for each in dicts(answer.data, "losses")), detail=answer.detail)
    elif dig(answer.data, "skipped"):
        trial = Trial(gap=Gap.WORKS_ON_NO_NODE, detail=answer.detail)
    else:
        # Its one warning was that no pod gave a long reply.
        proven, long_reply = (_THE_WAY, Aspect.FULL_SIZE_FROM) if question == TRAFFIC else (Aspect, Aspect.FULL_SIZE_TO)
        trial = Trial(frozenset(proven) - ({long_reply} if text(answer.data, "warning") else set()))
    return trial.as_answer(answer.asked_at)


def tells_of_skipped_traffic(record: Obj) -> bool:
    """It then asked nothing, so no answer is to be awaited."""
    if record["type"] == "cannot-ask":
        return text(record, "question") == TRAFFIC
    is_old_check = record["type"] == "check" and "state" not in record
    return is_old_check and record.get("check") == TRAFFIC and bool(record.get("holds") and record.get("reason"))
