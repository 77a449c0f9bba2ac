# SPDX-License-Identifier: GPL-3.0-or-later
"""Lists one stream, page by page."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..._model.errors import ApiError
from ..._model.kinds import KINDS, list_path
from ..._model.objects import Obj, dicts, text
from ..._model.streams import Stream
from .api import REQUEST_TIMEOUT, Api

Keep = Callable[[Obj], Obj]
METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"
PAGE_SIZE = 250


class Lister:
    def __init__(self, api: Api, stream: Stream, leave_out: str = "") -> None:
        """`leave_out` is a field selector for a stream that has none of its own."""
        self.api, self.stream, self.kind = api, stream, KINDS[stream.kind]
        self._version = ""  # the API version that has answered
        self._page_size = PAGE_SIZE
        self._selector = stream.field or leave_out

    @property
    def path(self) -> str:
        return list_path(self.stream, self._version)

    @property
    def query(self) -> Obj:
        return {"fieldSelector": self._selector} if self._selector else {}

    def with_api_version(self, obj: Obj) -> Obj:
        """Items of a list come without their apiVersion."""
        obj.setdefault("apiVersion", self.kind.api_version(self._version))
        return obj

    def fetch(self, keep: Keep, metadata_only: bool = False, deadline: float = float("inf")) -> tuple[list[Obj], str]:
        """What `keep` makes of each object, and the list's resourceVersion."""
        try:
            return self._pages(keep, metadata_only, deadline)
        except ApiError as error:
            if error.timed_out or error.permanent:
                self._page_size = max(self._page_size // 2, 25)
            # Authorization comes before routing, so a path that does not exist can be forbidden too.
            if error.status == 403 and self.kind.optional and not self._version and not self._is_served():
                raise ApiError(404, f"the cluster has no {self.kind.api_version()}") from None
            raise

    def _pages(self, keep: Keep, metadata_only: bool, deadline: float) -> tuple[list[Obj], str]:
        kept: list[Obj] = []
        query = {**self.query, "limit": self._page_size * (8 if metadata_only else 1)}
        accept, restarted = METADATA_ONLY if metadata_only else "application/json", False
        while True:
            try:
                page = self._page(query, accept, min(REQUEST_TIMEOUT, max(deadline - time.monotonic(), 0.1)))
            except ApiError as error:
                if error.status != 410 or "continue" not in query:
                    raise
                # The page token expired. Start again, and do without pages where that happens twice.
                kept, query = [], self.query if restarted else {**self.query, "limit": query["limit"]}
                restarted = True
                continue
            if "items" not in page:
                raise ApiError(0, f"the reply to {self.path} is not a list")
            kept += [keep(self.with_api_version(item)) for item in dicts(page, "items")]
            if not text(page, "metadata", "continue"):
                return kept, text(page, "metadata", "resourceVersion")
            query = {**query, "continue": page["metadata"]["continue"]}
            del page

    def _page(self, query: Obj, accept: str, seconds: float) -> Obj:
        versions = (self._version,) if self._version else self.kind.versions
        for version in versions:
            try:
                page = self.api.get(list_path(self.stream, version), query, accept, seconds)
            except ApiError as error:
                if error.status != 404 or version == versions[-1]:
                    raise
            else:
                self._version = version
                break
        return page

    def _is_served(self) -> bool:
        try:
            self.api.get(self.kind.root())
        except ApiError as error:
            return error.status != 404
        return True
