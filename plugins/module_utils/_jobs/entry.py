# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a job as a module: on a bastion, under another interpreter, or under `async`."""

from __future__ import annotations

import json
import os
import socket
import sys
import time
from functools import partial

from ansible.module_utils.basic import AnsibleModule

from .._model.errors import Abandoned
from .._model.objects import text
from . import dispatch
from .options.specs import SPECS


class Pulse:
    """Writes a space now and then. Once nobody reads it the playbook is gone, and the run must end."""

    def __init__(self) -> None:
        self._last = 0.0

    def __call__(self) -> None:
        if time.monotonic() - self._last >= 0.2:
            self._last = time.monotonic()
            try:
                os.write(sys.stdout.fileno(), b" ")
            except OSError:
                raise Abandoned from None


def _through_controller(address: str, node: str, script: str) -> tuple[str, str]:
    """On the controller's own machine, the action that started this module runs scripts on the hosts for it."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(address)
            connection.sendall(json.dumps([node, script]).encode() + b"\n")
            with connection.makefile("rb") as answer:
                output, errors = json.load(answer)
    except (OSError, ValueError) as error:
        return "", f"the controller does not answer: {error}"
    return output, errors


def main(name: str) -> None:
    module = AnsibleModule(argument_spec=SPECS[name], supports_check_mode=True)
    params = dict(module.params)
    if isinstance(params["kubeconfig"], (dict, list)):
        module.params["kubeconfig"] = "(not shown)"
    address = text(params.get("caller"), "host_socket")
    run_on_host = partial(_through_controller, address) if address else None
    try:
        result = dispatch.run(name, params, os.environ, module.check_mode, None, Pulse(), run_on_host)
    except Abandoned:
        raise SystemExit(1) from None
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)
