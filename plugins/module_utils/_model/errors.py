# SPDX-License-Identifier: GPL-3.0-or-later
"""The errors that reach a user as a message, never as a traceback."""

from __future__ import annotations


class InputError(Exception):
    """An option, a file or the set-up is wrong, and waiting cannot mend it."""


class Abandoned(Exception):
    """Whoever started the run is gone, so nothing more may be approved."""


class ApiError(Exception):
    """A request that failed, in the terms that the gate decides by."""

    def __init__(
        self,
        status: int,
        message: str,
        *,
        retry_after: float = 0.0,
        timed_out: bool = False,
        permanent: bool = False,
        from_api: bool = False,
    ) -> None:
        super().__init__(message)
        self.status = status  # 0 where there was no usable HTTP answer
        self.message = message
        self.retry_after = retry_after
        self.timed_out = timed_out
        self.permanent = permanent  # such as a certificate that does not verify
        self.from_api = from_api  # the body was a Status, so the API server itself wrote it


class LackingRights(ApiError):
    """An access review has shown that requests would be refused."""

    def __init__(self, role: str) -> None:
        super().__init__(403, f"that needs the ClusterRole nodegate-{role}")
        self.remedy = f"Apply rbac/{role}.yml, and bind the user to nodegate-{role} too"
