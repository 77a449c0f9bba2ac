import json
import re
import shutil
import subprocess
import tarfile

import pytest
import yaml

from tests.collection import CHECKOUT
from tests.lab.ansible import Ansible

from .helpers import play

MODULES = sorted(path.stem for path in (CHECKOUT / "plugins/modules").glob("*.py"))
ROLES = sorted(path.name for path in (CHECKOUT / "roles").iterdir())


def call(ansible, program, *args, cwd=None):
    program = ansible.program(program) if program.startswith("ansible") else program
    done = subprocess.run(
        [program, *args], env=ansible.environment(), cwd=cwd, input="", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", [pytest.param("tarball", marks=pytest.mark.core), "git"])
def test_installed_outside_the_checkout_it_gates(lab, gate, tmp_path, origin):
    copy = tmp_path / "copy"
    shutil.copytree(
        CHECKOUT, copy, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", ".ansible", "nodegate-reports")
    )
    with Ansible(tmp_path / "elsewhere", collections_path=tmp_path / "installed") as ansible:
        if origin == "tarball":
            call(ansible, "ansible-galaxy", "collection", "build", cwd=copy)
            (source,) = copy.glob("*.tar.gz")
            with tarfile.open(source) as archive:
                names = archive.getnames()
            assert not [name for name in names if re.search(r"^tests|^\.|__pycache__", name)]
            assert {
                "COPYING",
                "CHANGELOG.md",
                "requirements.txt",
                "meta/execution-environment.yml",
                "rbac/gate.yml",
            } < set(names)
        else:
            for step in (
                ["init"],
                ["add", "."],
                ["-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "-m", "t"],
            ):
                call(ansible, "git", *step, cwd=copy)
            source = f"git+file://{copy}"
        call(ansible, "ansible-galaxy", "collection", "install", source, "-p", tmp_path / "installed")
        shutil.rmtree(copy)
        lab.join("w1")
        run = ansible.playbook("nodegate.scaleup.gate", gate.inventory("w1"))
    assert (run.rc, "w1: passed" in run.output) == (0, True), run


@pytest.mark.core
def test_ansible_doc_shows_every_module_and_role_and_their_examples_run(lab, gate, ansible):
    modules = json.loads(call(ansible, "ansible-doc", "--json", *(f"nodegate.scaleup.{name}" for name in MODULES)))
    roles = json.loads(
        call(ansible, "ansible-doc", "--json", "-t", "role", *(f"nodegate.scaleup.{name}" for name in ROLES))
    )
    assert (len(modules), len(roles)) == (len(MODULES), len(ROLES))
    lab.join("worker-3.example.com")
    lab.join("worker-4.example.com")

    def quick(tasks):
        """As written, but for the half minute that each would otherwise hold still."""
        for task in tasks:
            for module in ("node_gate", "node_wait", "operator_wait"):
                task.get(f"nodegate.scaleup.{module}", {})["stable_for"] = 0
        return tasks

    examples = {name.rpartition(".")[2]: quick(yaml.safe_load(doc["examples"])) for name, doc in modules.items()}
    ordered = [task for name in ["node_gate", "diagnostics", *examples] for task in examples.pop(name, ())]
    specs = [yaml.safe_load((CHECKOUT / "roles" / name / "meta/argument_specs.yml").read_text()) for name in ROLES]
    plays = [each for spec in specs for each in yaml.safe_load(spec["argument_specs"]["main"]["examples"])]
    inventory = gate.inventory("worker-3.example.com")
    run = ansible.playbook(
        [play(*ordered, hosts="new_workers"), *plays], inventory, env={"KUBECONFIG": gate.kubeconfig}
    )
    assert run.rc == 0, run.output[-1500:]
