# SPDX-License-Identifier: GPL-3.0-or-later
"""The errors that reach a user as a message, never as a traceback."""

from __future__ import annotations


class InputError(Exception):
    """An option, a file or the set-up is wrong, and waiting cannot mend it."""


class Abandoned(Exception):
    """Whoever started the run is gone, so nothing more may be approved."""
