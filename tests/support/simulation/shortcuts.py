"""Switches off every cache and shortcut of the engine. A verdict must not depend on one."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from plugins.module_utils._engine.loop import Gate
from plugins.module_utils._model.facts import Facts


def _for_each_node(facts, key, inputs, compute):
    return {name: value for name in facts.objects["nodes"] if (value := compute(name))}


def _everybody(gate, names):
    return list(gate.trackers.values()) if names else []


@contextmanager
def no_shortcuts():
    """Nothing is remembered from one judgement to the next, and every node is judged at every change."""
    replaced = [
        (Facts, "memo", lambda facts, key, inputs, compute: compute()),
        (Facts, "for_each_node", _for_each_node),
        (Gate, "_trackers_of", _everybody),
    ]
    with ExitStack() as stack:
        for owner, name, plain in replaced:
            stack.enter_context(patch.object(owner, name, plain))
        yield
