import ast
import re
import shutil
import subprocess

import pytest

from plugins.plugin_utils.ending import PlaybookEnding
from plugins.plugin_utils.variables import Variables
from plugins.plugin_utils.versions import versions
from tests.collection import CHECKOUT

OF_PYTHON_ITSELF = {"_exit", "_asdict", "_replace", "_fields"}


def private_names_of_others(path):
    """The names with a leading underscore that a file uses and does not define, and the imports of such names."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    used = {node.attr for node in attributes} - own - OF_PYTHON_ITSELF
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("ansible."):
            used |= {*node.module.split("."), *(alias.name for alias in node.names)}
        if isinstance(node, ast.ClassDef):  # such as _supports_async
            used |= {target.id for each in node.body if isinstance(each, ast.Assign) for target in each.targets}
    return {name for name in used if name.startswith("_") and not name.endswith("__")}


def test_ansibles_private_names_are_used_in_one_file():
    folders = ("plugins/action", "plugins/filter", "plugins/plugin_utils", "playbooks")
    files = [path for folder in folders for path in (CHECKOUT / folder).rglob("*.py")]
    assert [path.name for path in files if private_names_of_others(path)] == ["internals.py"]


def test_a_rescues_fixed_message_does_not_replace_the_cause():
    ending = PlaybookEnding("scaleup", ["w1", "w2"])
    ending.note_failure("w1", "Pull the image", "no route to host", is_ours=False, is_last_word=False)
    ending.note_failure("w1", "fail", "Ignition apply failed", is_ours=False, is_last_word=True)
    ending.note_task("w2", "Reboot")
    assert ending.troubles(["w1"], "stopped") == {
        "w1": 'in the task "Pull the image": no route to host',
        "w2": 'stopped after the task "Reboot"',
    }


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_version_of_openshift_ansible_is_its_commit_and_branch(tmp_path):
    git = ["git", "-C", str(tmp_path), "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q", "-b", "release-4.18"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "x"], check=True)
    found = versions(Variables({"role_path": f"{tmp_path}/roles/openshift_node"}))
    assert re.fullmatch(r"[0-9a-f]+ of [0-9-]+ \(HEAD -> release-4.18\)", found["openshift-ansible"])
    assert list(versions(Variables({}))) == ["ansible"]
