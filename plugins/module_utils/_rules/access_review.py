# SPDX-License-Identifier: GPL-3.0-or-later
"""Lets an effect ask for its rights before it changes anything."""

from __future__ import annotations

from .._model.errors import ApiError
from .._model.messages import Request
from .._model.permission import ACCESS_REVIEWS, Permission, is_allowed
from .conversations import Steps, json_of


def lacking(purpose: str, wanted: list[Permission]) -> Steps[list[Permission] | ApiError]:
    replies = yield [Request(purpose, "", ACCESS_REVIEWS, method="POST", body=each.as_review()) for each in wanted]
    if error := next((each.error for each in replies if each.error), None):
        return error
    return [permission for permission, each in zip(wanted, replies) if not is_allowed(json_of(each))]
