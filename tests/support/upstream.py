"""A checkout with the shape of openshift-ansible's: a small one of our own, or the real tasks of a real one."""

import shutil
from pathlib import Path

import yaml

STAND_IN = Path(__file__).with_name("openshift_ansible")
FIRST_TASK = "Approve node CSRs"


def stand_in(folder):
    shutil.copytree(STAND_IN, folder)
    (folder / "playbooks" / "roles").symlink_to("../roles")
    return folder


def from_approval_on(checkout, folder):
    """A copy of a real checkout in which the scaleup starts at the approval. What comes before installs RHEL."""
    shutil.copytree(Path(checkout) / "roles", folder / "roles")
    shutil.copytree(STAND_IN / "playbooks", folder / "playbooks")
    (folder / "playbooks" / "roles").symlink_to("../roles")
    role = folder / "roles" / "openshift_node"
    # It insists on an Ansible of its own time, through a pkg_resources that Python no longer brings.
    shutil.rmtree(role / "callback_plugins", ignore_errors=True)
    tasks = yaml.safe_load((role / "tasks" / "config.yml").read_text())
    start = next(at for at, task in enumerate(tasks) if task.get("block", [{}])[0].get("name") == FIRST_TASK)
    (role / "tasks" / "main.yml").write_text(yaml.safe_dump(tasks[start:], sort_keys=False))
    return folder
