"""Lists what users of a checkout can rely on, one promise a line.

It reads files and imports nothing from the checkout, so it can describe any release. Other tests hold what it reads
(the modules' documentation, the report's schema, the manual's tables) against the code.
"""

import ast
import itertools
import json
import re
from pathlib import Path

import yaml

RELEASED = Path(__file__).with_name("released.txt")
# Each has its upgrade step in the changelog. Empty this at a release.
BROKEN_ON_PURPOSE = {
    *(
        f"module {name} option probe_pod: {was}"
        for name in ("node_gate", "node_wait")
        for was in ("bool", "default false")
    ),
    "role gate variable nodegate_probe_pod: bool",
}


def promises(root):
    parts = (_modules, _roles, _playbooks, _variables, _report_keys, _manual_tables, _cluster_roles)
    return {line for part in parts for line in part(root)}


def broken(root):
    released = [line for line in RELEASED.read_text().splitlines() if not line.startswith("#")]
    # A name that has moved from a table into a sentence is still shown.
    manual = "".join(page.read_text() for page in root.glob("docs/*.md"))
    shown = {f"name {name}" for name in re.findall(r"`([\w./-]+)`", manual)}
    return sorted(set(released) - promises(root) - shown - BROKEN_ON_PURPOSE)


def _load(text):
    return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _documents(path):
    """The YAML texts that a plugin assigns to DOCUMENTATION and the like."""
    return {
        statement.targets[0].id: _load(statement.value.value)
        for statement in ast.walk(ast.parse(path.read_text()))
        if isinstance(statement, ast.Assign)
        and isinstance(statement.value, ast.Constant)
        and getattr(statement.targets[0], "id", "").isupper()
    }


def _options(owner, options):
    for name, option in options.items():
        if str(option.get("description")).lstrip("['").startswith("Internal"):
            continue
        need = "required" if option.get("required") else f"default {json.dumps(option.get('default'))}"
        yield f"{owner} {name}: {need}"
        if option["type"] != "raw":  # which promises no more than the forms that tests/unit/test_options.py holds
            yield f"{owner} {name}: {' of '.join(option[key] for key in ('type', 'elements') if key in option)}"
        yield from (f"{owner} {name}: alias {alias}" for alias in option.get("aliases", ()))
        yield from (f"{owner} {name}: choice {choice}" for choice in option.get("choices", ()))
        yield from _options(f"{owner} {name}", option.get("suboptions", {}))


def _modules(root):
    fragments = {path.stem: _documents(path) for path in root.glob("plugins/doc_fragments/*.py")}
    internal = set()
    for path in root.glob("plugins/modules/*.py"):
        module, documents = f"module {path.stem}", _documents(path)
        if "(internal)" in documents["DOCUMENTATION"]["short_description"]:
            internal.add(path.stem)
            continue
        options = documents["DOCUMENTATION"].get("options", {})
        for fragment in documents["DOCUMENTATION"].get("extends_documentation_fragment", ()):
            file, _, section = fragment.removeprefix("nodegate.scaleup.").partition(".")
            options = fragments[file][section.upper() or "DOCUMENTATION"]["options"] | options
        yield module
        yield from _options(f"{module} option", options)
        yield from (f"{module} returns {key}: {value['type']}" for key, value in documents["RETURN"].items())
        # A new option that is required would break every released task.
        yield f"{module} requires {sorted(name for name, option in options.items() if option.get('required'))}"
    for group, modules in _load((root / "meta/runtime.yml").read_text())["action_groups"].items():
        yield from (f"module {module} is in the action group {group}" for module in modules if module not in internal)


def _roles(root):
    for path in root.glob("roles/*/tasks/main.yml"):
        folder = path.parents[1]
        options = _load((folder / "meta/argument_specs.yml").read_text())["argument_specs"]["main"]["options"]
        yield f"role {folder.name}"
        yield from _options(f"role {folder.name} variable", options)


def _playbooks(root):
    yield from (f"playbook {path.stem}" for path in root.glob("playbooks/*.yml"))
    # Users name this by its path.
    yield from (f"file {path.relative_to(root)}" for path in root.glob("playbooks/dropin/action_plugins/*.py"))


def _variables(root):
    """Those that the documentation names and that a role, a playbook or a plugin has, such as nodegate_result."""
    manual = [root / "README.md", *root.glob("docs/*.md"), *root.glob("roles/*/meta/argument_specs.yml")]
    code = [*root.glob("roles/**/*.yml"), *root.glob("playbooks/**/*.yml"), *root.glob("plugins/plugin_utils/*.py")]
    source = "".join(path.read_text() for path in code)
    for name in set(re.findall(r"\b(?:nodegate|openshift)_\w+", "".join(path.read_text() for path in manual))):
        if name in source or f'"{name.removeprefix("nodegate_")}"' in source:
            yield f"variable {name}"


def _report_keys(root):
    schema = json.loads((root / "docs/report.schema.json").read_text())

    def keys(path, part):
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        for name in {*part.get("properties", ()), *part.get("required", ())}:
            yield f"{path}.{name}"
            yield from keys(f"{path}.{name}", part.get("properties", {}).get(name, {}))
        for step, mark in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(part.get(step), dict):
                yield from keys(path + mark, part[step])

    return keys("key report", schema)


# What a table of the manual lists, by its first heading. A table may move to another page.
_TABLES = {
    "Code": "finding",  # the catalogue's codes too
    "Check": "check",
    **dict.fromkeys(("Gauge", "File", "Key", "Phase", "`decision`"), "name"),
}


def _manual_tables(root):
    for page in root.glob("docs/*.md"):
        for heading, rows in re.findall(r"^\| (\S+) \|.*\n((?:\|.*\n)+)", page.read_text(), re.MULTILINE):
            first_cells = "".join(re.findall(r"^\|[^|]*", rows, re.MULTILINE))
            if what := _TABLES.get(heading):
                what = "name" if page.stem == "preflight" else what  # its checks are not the gate's
                yield from (f"{what} {name}" for name in re.findall(r"`([\w./-]+)`", first_cells))


def _cluster_roles(root):
    for path in root.glob("rbac/*.yml"):
        role = _load(path.read_text())
        for rule in role["rules"]:
            grants = (rule["verbs"], rule["apiGroups"], rule["resources"], rule.get("resourceNames", ["*"]))
            for verb, group, resource, name in itertools.product(*grants):
                yield f"rbac/{path.name} lets {role['metadata']['name']} {verb} {group or 'core'}/{resource} {name}"
