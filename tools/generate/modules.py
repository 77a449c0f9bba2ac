"""The documentation fragments, and each module's options and RETURN block."""

from plugins.module_utils._jobs.options import specs_connection
from plugins.module_utils._jobs.options.specs import MODULES
from plugins.module_utils._jobs.options.specs_shared import GROUPS
from tests.collection import CHECKOUT

from .options import documented
from .results import RESULTS
from .text import NOTICE, SPECS, as_yaml, replace_between

_OPTIONS_START = "# From here on, written by `make generate`.\n"
_RETURN_START = 'RETURN = r"""\n'
_END = '"""\n'


def _fragment_file(summary, sections):
    head = f'# SPDX-License-Identifier: GPL-3.0-or-later\n# {NOTICE.format(source=SPECS)}\n"""{summary}"""\n'
    body = "\n".join(f'    {name} = r"""\n{as_yaml(section)}"""\n' for name, section in sections.items())
    return f"{head}\nfrom __future__ import annotations\n\n\nclass ModuleDocFragment:\n{body}"


def fragments():
    connection = {
        "options": documented(specs_connection.OPTIONS),
        "requirements": ["the packages in the collection's requirements.txt"],
    }
    yield (
        "plugins/doc_fragments/connection.py",
        _fragment_file("The options of every module that talks to a cluster.", {"DOCUMENTATION": connection}),
    )
    groups = {name.upper(): {"options": documented(spec)} for name, spec in GROUPS.items()}
    yield (
        "plugins/doc_fragments/options.py",
        _fragment_file("The options that several modules share.", {"DOCUMENTATION": {"options": {}}, **groups}),
    )


def _options_of(module):
    groups, own = MODULES[module]
    names = ["attributes", "connection", *(f"options.{group}" for group in groups)]
    section = {"extends_documentation_fragment": [f"nodegate.scaleup.{name}" for name in names]}
    if own:
        section["options"] = documented(own)
    return as_yaml(section)


def modules():
    for module, keys in RESULTS.items():
        path = f"plugins/modules/{module}.py"
        text = (CHECKOUT / path).read_text()
        if module in MODULES:
            text = replace_between(path, text, _OPTIONS_START, _END, _options_of(module))
        returned = f"# {NOTICE.format(source='tools/generate/results.py')}\n{as_yaml(keys)}"
        yield path, replace_between(path, text, _RETURN_START, _END, returned)
