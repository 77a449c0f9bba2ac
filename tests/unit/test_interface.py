"""Whatever was written against the last release keeps working."""

import re
import shutil

from plugins.module_utils._jobs.options.specs import MODULES
from tests import interface
from tests.collection import CHECKOUT

PUBLIC = {name: options for name, options in MODULES.items() if name != "dead_node_delete"}

# A file, a text in it and what replaces it (None removes the file), and a promise that this breaks.
BREAKS = [
    ("plugins/modules/node_wait.py", None, None, "module node_wait"),
    ("playbooks/upgrade.yml", None, None, "playbook upgrade"),
    ("roles/diagnostics/tasks/main.yml", None, None, "role diagnostics"),
    ("plugins/doc_fragments/options.py", " count:", " number:", "module node_gate option count: default null"),
    (
        "plugins/doc_fragments/options.py",
        "default: 30m",
        "default: 1h",
        'module node_gate option timeout: default "30m"',
    ),
    (
        "plugins/doc_fragments/options.py",
        "choices: [client, serving]",
        "choices: [client]",
        "module node_gate option approve: choice serving",
    ),
    (
        "plugins/doc_fragments/connection.py",
        "[verify_ssl]",
        "[]",
        "module node_gate option validate_certs: alias verify_ssl",
    ),
    ("plugins/modules/budget_info.py", "type: int", "type: str", "module budget_info option min_runs: int"),
    (
        "plugins/modules/operator_wait.py",
        "\noptions:\n",
        "\noptions:\n  new: {type: str, required: true}\n",
        "module operator_wait requires []",
    ),
    ("plugins/modules/csr_approve.py", "\ncsrs:", "\nrequests:", "module csr_approve returns csrs: list"),
    (
        "roles/audit/meta/argument_specs.yml",
        "default: error",
        "default: never",
        'role audit variable nodegate_fail_on: default "error"',
    ),
    ("docs/report.schema.json", '"hint"', '"advice"', "key report.findings[].hint"),
    ("docs/findings.md", "`csr-refused`", "`csr-denied`", "finding csr-refused"),
    ("docs/known-failures.md", "`swap-enabled`", "`swap-on`", "finding swap-enabled"),
    ("docs/audit.md", "nodegate_node_check_ok", "nodegate_check", "name nodegate_node_check_ok"),
    ("docs/checks.md", "`serving`", "`serves`", "check serving"),
    ("rbac/audit.yml", "pods/log", "pods/status", "rbac/audit.yml lets nodegate-audit get core/pods/log *"),
]


def test_all_of_the_released_interface_is_still_there():
    assert interface.broken(CHECKOUT) == []


def test_each_kind_of_break_is_noticed(tmp_path):
    for folder in ("plugins", "roles", "playbooks", "docs", "rbac", "meta"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("module_utils", "*.pyc"))
    shutil.copy(CHECKOUT / "README.md", tmp_path)
    assert interface.broken(tmp_path) == interface.broken(CHECKOUT)
    for name, old, new, _ in BREAKS:
        path = tmp_path / name
        if old is None:
            path.unlink()
        else:
            path.write_text(path.read_text().replace(old, new))
    assert {promise for *_, promise in BREAKS} <= set(interface.broken(tmp_path))


def test_each_option_that_the_release_lacks_says_when_it_was_added():
    released = interface.RELEASED.read_text()
    for module, options in PUBLIC.items():
        for name, option in options.documented().items():
            assert f"module {module} option {name}:" in released or "version_added" in option, f"{module}: {name}"


def test_the_helpers_of_the_roles_are_marked_internal():
    for path in [*CHECKOUT.glob("plugins/modules/*.py"), *CHECKOUT.glob("plugins/filter/*.py")]:
        marked = re.search(r"^short_description: .* \(internal\)$", path.read_text(), re.MULTILINE)
        assert bool(marked) == (path.stem not in PUBLIC), path.name


def test_the_requirements_keep_what_users_playbooks_may_rely_on():
    required = re.findall(r"^[\w-]+", (CHECKOUT / "requirements.txt").read_text(), re.MULTILINE)
    assert {"kubernetes", "jmespath"} <= set(required)
