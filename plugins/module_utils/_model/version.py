# SPDX-License-Identifier: GPL-3.0-or-later
"""The collection's version. A module on a bastion cannot read galaxy.yml, so a test holds the two together."""

from __future__ import annotations

VERSION = "2.0.0"
