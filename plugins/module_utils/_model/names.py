# SPDX-License-Identifier: GPL-3.0-or-later
"""Node names, as people type them and as Kubernetes allows them."""

from __future__ import annotations

import re
from typing import Any

_NODE_NAME = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")


def node_name(typed: Any) -> str:
    return re.sub(r"^(nodes?|no)/", "", str(typed).replace("\ufeff", "").strip().lower()).removesuffix(".")


def is_valid_name(name: str) -> bool:
    return len(name) <= 253 and _NODE_NAME.fullmatch(name) is not None


def short_name(name: str) -> str:
    """A name that is an IP address has no short form."""
    return name if name.replace(".", "").isdigit() else name.partition(".")[0]


def is_platform_namespace(namespace: str) -> bool:
    return namespace.startswith("openshift-") or namespace == "kube-system"
