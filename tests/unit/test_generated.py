"""What `make generate` writes is up to date, and says what the specs say."""

import importlib

import pytest
import yaml

from plugins.module_utils._jobs.options.specs import SPECS
from tests.collection import CHECKOUT
from tools import generate
from tools.generate.roles import ROLES
from tools.generate.text import replace_between


def test_no_generated_file_is_stale():
    stale = [str(path.relative_to(CHECKOUT)) for path in generate.stale()]
    assert not stale, f"run `make generate` (python -m tools.generate) to refresh {', '.join(stale)}"


def test_a_page_without_its_markers_is_refused_and_not_cut_short():
    assert replace_between("page", "a<b>c>d", "<", ">", "new") == "a<new>c>d"
    with pytest.raises(SystemExit, match="page must have <"):
        replace_between("page", "a>b<c", "<", ">", "new")


@pytest.mark.parametrize("module", SPECS)
def test_the_documentation_matches_the_spec(module):
    doc = yaml.safe_load(importlib.import_module(f"plugins.modules.{module}").DOCUMENTATION)
    documented = doc.get("options", {})
    for fragment in doc["extends_documentation_fragment"]:
        file, _, section = fragment.removeprefix("nodegate.scaleup.").partition(".")
        sections = importlib.import_module(f"plugins.doc_fragments.{file}").ModuleDocFragment
        documented.update(yaml.safe_load(getattr(sections, section.upper() or "DOCUMENTATION"))["options"])

    def essence(found):
        keys = ("type", "default", "aliases", "choices", "elements")
        return {name: [each.get(key) for key in keys] for name, each in found.items()}

    assert essence(documented) == essence(SPECS[module])


@pytest.mark.parametrize("role", sorted(path.name for path in (CHECKOUT / "roles").iterdir()))
def test_a_role_declares_its_defaults_and_no_secret(role):
    """Ansible prints a role's arguments when it refuses one."""
    folder = CHECKOUT / "roles" / role
    declared = yaml.safe_load((folder / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
    secrets = {f"nodegate_{name}" for name, option in SPECS[ROLES[role].module].items() if option.get("no_log")}
    assert secrets and not secrets & set(declared)
    assert set(yaml.safe_load((folder / "defaults/main.yml").read_text())) <= set(declared)
