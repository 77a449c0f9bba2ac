"""A secret that is pasted into the wrong option is not repeated in the error."""

import json
import socket

import pytest

from plugins.module_utils._jobs.options.specs import SPECS
from plugins.module_utils._model.errors import InputError
from plugins.module_utils._sources.live.api import Api
from tests.support.leaks import S
from tests.support.reports import run_module

MODULES = ("node_gate", "operator_wait", "readiness_info", "budget_info")


@pytest.fixture
def url(monkeypatch, tmp_path):
    """Nothing is ever sent to it: a run that gets as far as its first request ends there."""

    def stop(*_):
        raise InputError("the options were accepted")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plugins.module_utils._sources.live.source.LiveSource.__init__", stop)
    monkeypatch.setattr(Api, "_open", stop)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{ours.getsockname()[1]}"


@pytest.mark.parametrize("module", MODULES)
def test_no_error_repeats_a_secret(module, url, tmp_path):
    secret, spec = f"https://ann:{S}@{url}/a", SPECS[module]
    tries = [{name: secret} for name, option in spec.items() if option.get("type", "str") in ("str", "raw", "path")]
    tries += [{name: [secret]} for name, option in spec.items() if option.get("type") in ("list", "raw")]
    tries = [each for each in tries if not any("choices" in spec[name] or "options" in spec[name] for name in each)]
    nested = [
        {"nodes": [{"name": "w1", secret: 1}]},
        {"nodes": None, "new_nodes": {"pattern": "w*", "count": 1, "networks": [secret]}},
        {"require": [{"name": "a", "query": secret}]},
        {"require": [{"name": "a", "query": "node", secret: ""}]},
        {"nodes": None, "new_nodes": {"pattern": "w*", "count": secret}},
    ]
    leaks = {}
    for given in [*tries, *(each for each in nested if each.keys() <= spec.keys())]:
        usual = {"host": f"https://{url}", "api_key": "t"}
        if module == "node_gate" and not given.keys() & {"selector", "new_nodes"}:
            usual["nodes"] = "w1"
        result = run_module(module, **{"report_dir": tmp_path, **usual, **given})
        if S.lower() in json.dumps(result).lower():
            leaks[str(list(given))] = result["msg"]
    assert not leaks, "\n".join(f"{given}: {message}" for given, message in leaks.items())
