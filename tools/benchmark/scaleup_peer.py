"""The scaleup that we compare with: the real tasks in $OPENSHIFT_ANSIBLE_DIR, or else a retry loop of our own."""

import os
import shutil
from pathlib import Path

import yaml

from tests.support import upstream

CHECKOUT = os.environ.get("OPENSHIFT_ANSIBLE_DIR")
NAME = "openshift-ansible" if CHECKOUT else "retry loop (not openshift-ansible)"
ROLE = "roles/openshift_node"
RETRY_LOOP = Path(__file__).with_name("retry_loop")
CSR_LOOKS, CSR_PERIOD, READY_PERIOD = 36, 5, 20


def description():
    if CHECKOUT:
        return f"openshift-ansible's own tasks from the approval on, of the checkout '{Path(CHECKOUT).name}'"
    return "a retry loop of our own with openshift-ansible's figures; set OPENSHIFT_ANSIBLE_DIR for the real tasks"


def ready_budget():
    """The seconds that its task file allows a node to turn Ready, leaving out what the tries themselves take."""
    file = Path(CHECKOUT, ROLE, "tasks/config.yml") if CHECKOUT else RETRY_LOOP / "tasks/main.yml"
    wait = _wait_for_ready(yaml.safe_load(file.read_text()))
    return wait["retries"] * wait["delay"]


def _wait_for_ready(blocks):
    return [task for block in blocks for task in block.get("block", [block]) if "until" in task][-1]


def prepare(folder, csr_looks=None, ready_loop=None):
    """Returns the playbook. The options shorten the budgets; `ready_loop` is (retries, delay)."""
    if CHECKOUT:
        upstream.from_approval_on(CHECKOUT, folder)
    else:
        upstream.stand_in(folder)
        shutil.copytree(RETRY_LOOP, folder / ROLE, dirs_exist_ok=True)
    if ready_loop:
        main = folder / ROLE / "tasks/main.yml"
        blocks = yaml.safe_load(main.read_text())
        wait = _wait_for_ready(blocks)
        wait["retries"], wait["delay"] = ready_loop
        main.write_text(yaml.safe_dump(blocks, sort_keys=False))
    if csr_looks:
        # Older releases have no option for it.
        module = folder / ROLE / "library/oc_csr_approve.py"
        source, limit = module.read_text(), f"attempts < {CSR_LOOKS}:"
        if limit not in source:
            raise RuntimeError(f"cannot shorten the wait for CSRs: {module.name} has no {limit!r}")
        module.write_text(source.replace(limit, f"attempts < {csr_looks}:"))
    return folder / "playbooks/scaleup.yml"
