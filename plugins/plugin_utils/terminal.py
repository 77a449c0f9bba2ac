# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints our own lines beside Ansible's."""

from __future__ import annotations

from ansible import constants
from ansible.utils.display import Display


def show(text: str) -> None:
    """A program reads the output of a JSON callback, and must find nothing else there."""
    Display().display(text, stderr="json" in str(constants.DEFAULT_STDOUT_CALLBACK))
