# SPDX-License-Identifier: GPL-3.0-or-later
"""Lines that are no cause themselves, and say where to look next."""

from __future__ import annotations

import re

from .._model.clue import Clue, Weight
from .._model.join_steps import Step
from .error_tree import deciding_part, got_no_answer
from .lines import read_line

STEPS_OF_A_UNIT = (Step.START, Step.ANY)  # a known failure of any other step stops no unit
_DEPENDENCY = re.compile(r"Dependency failed for |failed with result 'dependency'")
_RUNTIME = re.compile(
    r"(?i)(?:crio|containerd|cri-dockerd|dockershim)\.sock|container runtime is down|validate CRI v1"
    r"|connect to the docker daemon|failed to get (?:runtime|docker) version"
)
_UNCONFIGURED = re.compile(
    r"(?i)(?:config\.yaml|kubelet\.conf|kubeconfig|kubelet-ca\.crt|ca\.crt|kubelet-env|node-sizing\.env)\W{0,3}:? "
    r"no such file|failed to load environment files"
)
_TOLD_TO_STOP = re.compile(
    r"(?i)\bsig(?:term|int)\b|(?:received|caught|got|exiting due to)\b.{0,30}\bsignal|signal\W{1,3}(?:terminated|15)"
    r"|shutdown signal|termination signal|received terminate"
)
# Go names the URL only where no reply came from the server itself.
_API_REQUEST = re.compile(r"(https://[^\s/\"\\]+)/(?:apis?/|healthz|version)")
_CERTIFICATE_TIME = re.compile(r"(?i)not yet valid|has expired|used before issued")
_SAYS_NOTHING = re.compile(
    r"name is reserved|no error message|is closing|(?:exit (?:status|code):? \d+|signal: \w+|unknown error)\W*$"
)
_REMOTE_ADDRESS = re.compile(r"dial tcp(?! (?:127\.|\[::1\]|localhost))")
_OF_THE_NETWORK = re.compile(r"(?i)NetworkManager|\bIPv[46]\b|\baddress\b|\blookup\b|\blink\b")
_OF_A_CONTAINER = re.compile(r"(?i)(?:create|start|run)(?:container|podsandbox)|container (?:creat|start)|\bpod=")
LAST_LINES = 30


def gives_a_reason(clue: Clue) -> bool:
    """The chain ends here: the line says why, and points to nothing else."""
    if lacks_its_files(clue.text):
        return False
    is_an_error = not clue.known and clue.weight <= Weight.ERROR_LINE
    points_on = is_vague(clue.text) or was_denied(clue.text) or blames_the_runtime(clue.text)
    return clue.weight is Weight.KNOWN_CAUSE or (is_an_error and not points_on)


def is_vague(line: str) -> bool:
    """Something did not answer, or ended without a word: look at that."""
    deciding = deciding_part(line)
    return got_no_answer(deciding) or _SAYS_NOTHING.search(deciding) is not None


def was_denied(line: str) -> bool:
    """Look at SELinux's denials."""
    return "permission denied" in line.lower()


def blames_the_network(line: str) -> bool:
    return _REMOTE_ADDRESS.search(line) is not None


def concerns_the_network(line: str) -> bool:
    return _OF_THE_NETWORK.search(line) is not None


def is_about_a_container(line: str) -> bool:
    return _OF_A_CONTAINER.search(line) is not None


def failed_on_dependency(journal: str) -> bool:
    """The unit was never run: look at the units that failed."""
    return _DEPENDENCY.search(journal) is not None


def blames_the_runtime(line: str) -> bool:
    """Look at the runtime's journal."""
    return _RUNTIME.search(line) is not None


def lacks_its_files(line: str) -> bool:
    """Whatever sets the kubelet up has not finished: look at that, and at what would stop it."""
    return _UNCONFIGURED.search(line) is not None


def gives_only_the_exit(line: str) -> bool:
    """systemd says how the program ended, and not why: look at the other units too."""
    return "process exited, code=" in line


def was_told_to_stop(log: str) -> bool:
    """The container did not fail by itself: look at its events."""
    return any(
        _TOLD_TO_STOP.search(read_line(line).text) for line in log.rstrip().rsplit("\n", LAST_LINES)[-LAST_LINES:]
    )


def asked_in_vain(line: str) -> str:
    """The API server's address, if the line says that a request did not get there: look at the route."""
    request = _API_REQUEST.search(line)
    return request[1] if request else ""


def asks_this_host(line: str) -> bool:
    """The API server is behind a proxy on the host: look at what would run that."""
    return re.search(r"https://(?:localhost|127\.0\.0\.1|\[::1\])[:/]", line) is not None


def doubts_the_time(line: str) -> bool:
    """Look at the host's clock."""
    return _CERTIFICATE_TIME.search(line) is not None
