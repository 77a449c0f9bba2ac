# SPDX-License-Identifier: GPL-3.0-or-later
"""Stands in for openshift-ansible's module. Beside our playbooks, each of them would switch it on."""

from __future__ import annotations

from ansible_collections.nodegate.scaleup.plugins.plugin_utils.dropin import DropIn


class ActionModule(DropIn):
    pass
