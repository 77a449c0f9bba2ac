# SPDX-License-Identifier: GPL-3.0-or-later
"""One thing that a user may be allowed to do, and how the API server is asked about it."""

from __future__ import annotations

from typing import NamedTuple

from .objects import Obj, dig

ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"


class Permission(NamedTuple):
    verb: str
    group: str
    resource: str  # with its subresource after a slash
    namespace: str = ""
    name: str = ""

    def __str__(self) -> str:
        what = f"{self.verb} {self.resource} {self.name}".rstrip()
        return f"{what} in {self.namespace}" if self.namespace else what

    def as_review(self) -> Obj:
        resource, _, subresource = self.resource.partition("/")
        return {
            "apiVersion": "authorization.k8s.io/v1",
            "kind": "SelfSubjectAccessReview",
            "spec": {"resourceAttributes": {**self._asdict(), "resource": resource, "subresource": subresource}},
        }


def is_allowed(review: Obj) -> bool:
    return dig(review, "status", "allowed") is True
