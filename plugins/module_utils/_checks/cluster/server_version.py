# SPDX-License-Identifier: GPL-3.0-or-later
"""Asks the API server for its version, once."""

from __future__ import annotations

import json
from contextlib import suppress

from ..._model.facts import SERVER_VERSION, Answer
from ..._model.messages import Replied, Request
from ..._model.objects import text
from ..._model.plan import CLUSTER
from ..._model.streams import NODES
from ..._model.text import masked_line
from ..._rules.effect import Effect


class ServerVersion(Effect):
    purposes = (SERVER_VERSION,)
    _asked = _answered = False

    @property
    def awaits_answers(self) -> bool:
        return self._asked and not self._answered

    def send_due(self) -> None:
        if not self._asked and not self.facts.unseen(NODES):
            self._asked = True
            self.source.send(Request(SERVER_VERSION, CLUSTER, "/version", seconds=3))

    def take(self, replied: Replied) -> set[str]:
        self._answered = True
        with suppress(ValueError):
            version = masked_line(text(json.loads(replied.body), "gitVersion"), 80)
            self.facts.set_answer(SERVER_VERSION, CLUSTER, Answer(True, version))
        return set()
