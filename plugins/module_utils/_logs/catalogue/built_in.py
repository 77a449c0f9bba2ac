# SPDX-License-Identifier: GPL-3.0-or-later
"""The built-in catalogue of known failures.

Its entries are written in data/known_failures/. Ansible ships only Python files to a bastion, so `make generate` checks
them and packs them into packed.py, which also loads a hundred times faster than YAML.
"""

from __future__ import annotations

import json

from ..._model.join_steps import Step
from ..._model.known_failure import Depth, KnownFailure, Where
from ..._model.objects import Obj
from .packed import PACKED


def _unpacked(row: Obj) -> KnownFailure:
    patterns = {key: tuple(row[key]) for key in ("patterns", "unless", "healed_by")}
    choices = {"where": Where(row["where"]), "stops": Step(row["stops"]), "depth": Depth(row["depth"])}
    return KnownFailure(**{**row, **patterns, **choices})


BUILT_IN = tuple(map(_unpacked, json.loads(PACKED.replace("\n", " "))))
