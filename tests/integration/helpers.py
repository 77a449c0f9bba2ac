import contextlib
import os
from pathlib import Path

# For a run that is to fail while a healthy node passes, or that only `timeout` can end. What it must outlast takes a
# tenth of this on an idle machine.
GIVE_UP_AFTER = 12
MTU = "F0101 00:00:01.000000 1 cmd.go:106] MTU of eth0 is too small"
SDN_PODS = "/api/v1/namespaces/openshift-sdn/pods"


def files_under(folder):
    """Unlike a glob, this bears a folder that is removed meanwhile."""
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return [path for path in found if path.is_file()]


def text_under(folder):
    texts = []
    for path in files_under(folder):
        with contextlib.suppress(FileNotFoundError):  # Ansible removes its files a while after a task
            texts.append(path.read_text(errors="replace"))
    return "\n".join(texts)


def play(*tasks, hosts="localhost", **keywords):
    return {"hosts": hosts, "gather_facts": False, "tasks": list(tasks), **keywords}
