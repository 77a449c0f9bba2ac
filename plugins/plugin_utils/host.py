# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a job's script on an inventory host. The hosts' own workers cannot: they are blocked, or not yet forked."""

from __future__ import annotations

import contextvars
import json
import os
import socketserver
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from ansible.errors import AnsibleError

from ..module_utils._model.errors import InputError
from ..module_utils._model.evidence import RunOnHost
from .internals import AnsibleAction


class HostRunner:
    """A RunOnHost, over each host's own connection."""

    def __init__(self, action: AnsibleAction, inventory_hosts: Mapping[str, str]) -> None:
        self._action, self._inventory_hosts = action, inventory_hosts
        self._context = contextvars.copy_context()  # Ansible keeps the running task there
        self._one_at_a_time = threading.Lock()  # its variables and plugin loaders are not made for threads

    def __call__(self, node: str, script: str) -> tuple[str, str]:
        return self._context.copy().run(self._run, self._inventory_hosts[node], script)

    def _run(self, host: str, script: str) -> tuple[str, str]:
        try:
            with self._one_at_a_time:
                on_host = self._action.reach(host)
            return on_host.run_script(script)
        except AnsibleError as error:
            return "", f"unreachable: {error.message}"
        except (InputError, OSError, TypeError, AttributeError) as error:  # `reach` leans on Ansible's insides
            return "", f"no connection could be set up: {error}"


class _Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 64


@contextmanager
def served(run_on_host: RunOnHost) -> Iterator[str]:
    """For a job under another interpreter on this machine. Gives the path of a socket that only this user can open."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError):  # the job has stopped waiting
                self.wfile.write(json.dumps(run_on_host(*json.loads(self.rfile.readline()))).encode())

    with ExitStack() as stack:
        path = os.path.join(stack.enter_context(tempfile.TemporaryDirectory(prefix="nodegate-")), "hosts")
        with suppress(OSError):  # the job then lists each host as a gap
            server = stack.enter_context(_Server(path, Handler))
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
        yield path
