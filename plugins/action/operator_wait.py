# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs operator_wait in the controller's own process where it can."""

from __future__ import annotations

from ..plugin_utils.action import JobAction


class ActionModule(JobAction):
    module = "operator_wait"
