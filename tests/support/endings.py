"""Reads what a playbook leaves behind: its JUnit files, and the end of its log."""

import shlex
from pathlib import Path
from xml.etree import ElementTree


def junit_failures(root):
    """The failure messages of each JUnit file, oldest file first."""
    files = sorted(Path(root).glob("*/junit_nodegate.xml"))
    return [[each.get("message") for each in ElementTree.parse(file).iter("failure")] for file in files]


def closing(run):
    """The lines from the closing's heading on, without their indents."""
    tail = run.output[run.output.rindex("PLAY RECAP") :]
    return [" ".join(line.split()) for line in tail[tail.index("nodegate.scaleup.") :].splitlines()]


def next_command(run):
    (line,) = [line for line in closing(run) if line.startswith("ansible-playbook ")]
    return shlex.split(line)
