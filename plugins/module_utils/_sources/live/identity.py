# SPDX-License-Identifier: GPL-3.0-or-later
"""Asks the API server who we are, and what we may do."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from ..._model.errors import ApiError
from ..._model.objects import name_of, text
from ..._model.permission import ACCESS_REVIEWS, Permission, is_allowed
from .api import Api


def whoami(api: Api) -> str:
    for version in ("v1", "v1beta1"):
        with suppress(ApiError):
            group = f"authentication.k8s.io/{version}"
            review = api.send(
                "POST", f"/apis/{group}/selfsubjectreviews", {"apiVersion": group, "kind": "SelfSubjectReview"}
            )
            return text(review, "status", "userInfo", "username")
    try:
        return name_of(api.get("/apis/user.openshift.io/v1/users/~", seconds=5))
    except ApiError as error:
        # Before Kubernetes 1.27 only a refusal tells the name.
        return error.message.partition('User "')[2].partition('"')[0] or f"the user of context {api.connection.context}"


def denied(api: Api, permissions: list[Permission]) -> list[Permission]:
    def allowed(permission: Permission) -> bool:
        return is_allowed(api.send("POST", ACCESS_REVIEWS, permission.as_review()))

    with ThreadPoolExecutor(8) as pool:
        return [permission for permission, granted in zip(permissions, pool.map(allowed, permissions)) if not granted]
