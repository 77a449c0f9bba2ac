"""The roles' argument specs: each role's own variables, and one for each option of the module that it runs."""

import re
from typing import NamedTuple

import yaml

from plugins.module_utils._jobs.options.specs import MODULES
from tests.collection import CHECKOUT

from .options import documented
from .text import NOTICE, SPECS, as_yaml, listed

# Ansible prints a role's arguments when it refuses one, so no credential may be among them.
_CREDENTIALS = ("api_key", "username", "password", "proxy", "proxy_headers", "kubeconfig_content")
_NOT_FOR_ROLES = ("persist_config", "from_variables", "caller")

# The variables that are no option of a module. Their defaults are read from the role's defaults/main.yml.
_VARIABLES = {
    "node_name": {
        "type": "str",
        "description": "The name of the host's node. Defaults to C(ansible_nodename) in lower case, else the "
        "inventory name.",
    },
    "node_addresses": {
        "type": "raw",
        "description": "The only addresses, besides its name, that the node's serving CSR may hold.",
    },
    "delegate_to": {"type": "str", "description": "The host that talks to the API server, such as a bastion."},
    "host_diagnostics": {"type": "bool", "description": "Gather diagnostics over SSH from a host whose node failed."},
    "previous_boot_id": {
        "type": "str",
        "version_added": "2.0.0",
        "description": "The node's boot ID from before a reboot. A Node that still reports it is not Ready.",
    },
    "hosts": {
        "type": "raw",
        "version_added": "1.1.0",
        "description": "For the playbook C(audit). Inventory hosts that each stand for a cluster, with its own "
        "O(kubeconfig), O(context) or O(source).",
    },
}

_KUBECONFIG = "A path, a list of paths or a dict. Defaults to C(openshift_kubeconfig_path), then as for kubectl."
_NODES = "Node names to take instead of the hosts' own."


class Role(NamedTuple):
    module: str
    description: list[str]
    variables: tuple[str, ...]
    hosts: str
    example: dict


ROLES = {
    "gate": Role(
        "node_gate",
        [
            "One wait for the whole batch. Only the hosts whose node failed fail, after their diagnostics are "
            "gathered.",
            "Each host is left with its own result in C(nodegate_result).",
            "Hosts share a wait where their C(nodegate_*) variables, C(environment), C(module_defaults) and delegate "
            "agree. A host whose own variable is wrong fails alone.",
        ],
        ("node_name", "node_addresses", "previous_boot_id", "delegate_to", "host_diagnostics"),
        "new_workers",
        {"nodegate_timeout": "20m"},
    ),
    "preflight": Role(
        "preflight_info",
        [
            "It contacts the hosts only where C(nodegate_preflight_checks) has V(hosts). The result is left in "
            "C(nodegate_preflight).",
            "It asks each host's own cluster, and fails the hosts of a cluster together.",
        ],
        ("node_name", "delegate_to"),
        "new_workers",
        {"nodegate_preflight_checks": ["permissions", "operators"]},
    ),
    "diagnostics": Role(
        "diagnostics",
        ["One bundle for the whole batch. Each host is left with its own findings in C(nodegate_result)."],
        ("node_name", "delegate_to"),
        "new_workers",
        {"nodegate_archive": True},
    ),
    "audit": Role(
        "readiness_info",
        [
            "Prints a table and writes the reports. The result is left in C(nodegate_audit).",
            "Each host of the play stands for a cluster, and none is contacted over SSH. Hosts with the same options "
            "share one audit and one row. Sources of files are read side by side, one for each CPU. Under C(serial), "
            "each batch ends on the table so far.",
        ],
        ("delegate_to", "hosts"),
        "localhost",
        {"nodegate_fail_on": "warning"},
    ),
}


def _load(role, path):
    return yaml.safe_load((CHECKOUT / "roles" / role / path).read_text())


def _as_variable(option, default):
    """A role's spec may name only the defaults that the role sets, so the module's default goes into the text."""
    variable = {key: value for key, value in option.items() if key not in ("default", "aliases")}
    variable["description"] = [re.sub(r"\bO\((\w+)\)", r"C(nodegate_\1)", text) for text in option["description"]]
    if "suboptions" in variable:  # the job refuses a wrong one in one line, where Ansible would print the whole spec
        keys = variable.pop("suboptions")
        shape = "A list of dicts" if variable.pop("elements", None) else "A dict"
        variable["description"].append(f"{shape} with {listed([f'C({key})' for key in keys])}.")
        variable["type"] = "raw"
    if default is not None:
        variable["default"] = default
    elif "default" in option:
        shown = yaml.safe_dump(option["default"], default_flow_style=True).splitlines()[0]
        variable["description"].append(f"Defaults to V({shown}).")
    return variable


def _variables_of(name, role):
    options = {key: _VARIABLES[key] for key in role.variables} | MODULES[role.module].documented()
    options["kubeconfig"] = {**options["kubeconfig"], "description": _KUBECONFIG}
    if "node_name" in role.variables:
        options["nodes"] = {**options["nodes"], "description": _NODES}
    defaults = _load(name, "defaults/main.yml")
    return {
        f"nodegate_{key}": _as_variable(option, defaults.get(f"nodegate_{key}"))
        for key, option in documented(options).items()
        if key not in _CREDENTIALS + _NOT_FOR_ROLES
    }


def argument_specs():
    for name, role in ROLES.items():
        about = _load(name, "meta/main.yml")["galaxy_info"]
        play = {
            "name": about["description"],
            "hosts": role.hosts,
            "gather_facts": False,
            "roles": [{"role": f"nodegate.scaleup.{name}", **role.example}],
        }
        main = {
            "short_description": about["description"],
            "version_added": "1.0.0",
            "description": [
                *role.description,
                f"Every option of M(nodegate.scaleup.{role.module}) is a variable C(nodegate_<option>), credentials "
                "and the proxy included.",
            ],
            "author": about["author"],
            "options": _variables_of(name, role),
            "examples": as_yaml([play]),
        }
        notice = NOTICE.format(source=f"{SPECS} and tools/generate/roles.py")
        yield f"roles/{name}/meta/argument_specs.yml", f"---\n# {notice}\n{as_yaml({'argument_specs': {'main': main}})}"
