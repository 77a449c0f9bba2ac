"""Every variable, on every playbook and role, acts or is refused, and an empty value never widens."""

import re

import pytest
import yaml

from plugins.module_utils._jobs.options.environment import connection_options
from plugins.module_utils._jobs.options.planning import plan_for
from plugins.module_utils._jobs.options.specs import CONNECTION, SPECS
from plugins.module_utils._jobs.options.validation import MAY_BE_EMPTY, validated
from plugins.module_utils._model.errors import InputError
from plugins.plugin_utils import inputs
from plugins.plugin_utils.variables import Variables, names_its_own_nodes, options_of
from tests.collection import CHECKOUT

# The jobs that each playbook and role runs.
JOBS = {
    "role gate": ["node_gate"],
    "role preflight": ["preflight_info"],
    "role diagnostics": ["diagnostics"],
    "role audit": ["readiness_info"],
    "playbook gate": ["node_gate"],
    "playbook preflight": ["preflight_info", "node_gate"],  # it tries the gate's options
    "playbook diagnose": ["diagnostics"],
    "playbook audit": ["readiness_info"],
    "playbook settle": ["operator_wait"],
    "playbook budget": ["budget_info"],
    "playbook scaleup": ["preflight_info", "node_gate"],
    "playbook upgrade": ["node_gate"],
    "drop-in": ["node_gate"],
}
# Values that must change the plan, the connection or the host's entry of `nodes`.
SAMPLES = {
    **dict.fromkeys(("timeout", "stall_timeout", "stable_for", "observe_after"), "77s"),
    **dict.fromkeys(("fail_fast", "hosts_are_up", "upgrading", "cluster_version", "resume", "replace"), True),
    **dict.fromkeys(("nodes", "nodes_gone", "node_name", "pools", "machine_config_pools", "operators"), "other"),
    **dict.fromkeys(("selector", "selector_gone"), "a=b"),
    "new_nodes": {"pattern": "w*", "count": 1},
    "machinesets": "workers=3",
    "nodes_config": str(CHECKOUT / "tests/samples/nodes-config.yaml"),
    "approve": ["serving"],
    "bootstrap_identities": ["ann"],
    "daemonsets": "a/b",
    "skip_checks": ["serving", "operators"],
    "require": [{"name": "a", "query": "node"}],
    "node_addresses": "192.0.2.1",
    "previous_boot_id": "boot-1",
    **{
        name: {"bool": False, "dict": {"user_agent": "a"}}.get(spec["type"], "a")
        for option, spec in CONNECTION.items()
        for name in (option, *spec.get("aliases", ()))
    },
}


def source_of(*patterns):
    paths = [path for pattern in patterns for path in CHECKOUT.glob(pattern)]
    declarations = ("specs", "inputs", "validation", "next_command", "argument_specs")
    return "".join(path.read_text() for path in paths if not path.name.startswith(declarations))


OF_JOBS = source_of("plugins/module_utils/_jobs/**/*.py", "plugins/module_utils/_report/*.py")
OF_THE_ANSIBLE_LAYER = source_of(
    "plugins/plugin_utils/*.py", "plugins/action/*.py", "roles/**/*.yml", "playbooks/**/*.yml"
)


def variables_for(reader, given):
    playbook = {"nodegate_playbook": reader.split()[-1]} if reader.startswith("playbook") else {}
    return Variables({"inventory_hostname": "w1", **playbook, **{f"nodegate_{k}": v for k, v in given.items()}})


def what_the_jobs_do(reader, given):
    variables, done = variables_for(reader, given), []
    for module in JOBS[reader]:
        options = variables.options(module)
        if module in ("node_gate", "diagnostics", "preflight_info") and not names_its_own_nodes(options):
            options["nodes"] = [variables.node()]
        params = validated(
            module, {"pools": "all", **options} if module == "operator_wait" else options
        )  # as settle does
        plan = None if module == "budget_info" else plan_for(module, params)
        done.append((plan, connection_options(params, {})))
    return done


def acts(reader, name):
    if name in SAMPLES:
        return what_the_jobs_do(reader, {name: SAMPLES[name]}) != what_the_jobs_do(reader, {})
    if passed_on := [variables_for(reader, {name: "x"}).options(module) for module in JOBS[reader]]:
        options = [option for each in passed_on for option, value in each.items() if value == "x"]
        if any(f'"{option}"' in OF_JOBS for option in options):
            return True
    is_option = any(name in spec for spec in SPECS.values())
    return not is_option and bool(re.search(rf'nodegate_{name}\b|"{name}"', OF_THE_ANSIBLE_LAYER))


def is_refused(reader, name):
    try:
        inputs.refuse_unread([name], [reader])
    except InputError as error:
        assert str(error).startswith(f"nodegate_{name} would have no effect on the {reader}")
        return True
    return False


def test_every_playbook_and_role_is_in_the_table():
    playbooks = {f"playbook {path.stem}" for path in CHECKOUT.glob("playbooks/*.yml")}
    roles = {f"role {path.name}" for path in (CHECKOUT / "roles").iterdir()}
    assert set(inputs.READS) == set(JOBS) == {*playbooks, *roles, "drop-in"}


@pytest.mark.parametrize("reader", JOBS)
def test_every_variable_acts_or_is_refused(reader):
    assert [name for name in sorted(inputs.KNOWN) if not is_refused(reader, name) and not acts(reader, name)] == []


@pytest.mark.parametrize("role", sorted(path.name for path in (CHECKOUT / "roles").iterdir()))
def test_no_variable_that_a_role_documents_is_refused(role):
    specs = yaml.safe_load((CHECKOUT / f"roles/{role}/meta/argument_specs.yml").read_text())
    names = {name.removeprefix("nodegate_") for name in specs["argument_specs"]["main"]["options"]}
    assert names - inputs.READS[f"role {role}"] <= {"hosts"}  # which is documented as the playbook's


@pytest.mark.parametrize("reader", JOBS)
def test_an_empty_variable_is_refused_unless_it_can_only_mean_none(reader):
    options = {name for module in JOBS[reader] for name in options_of(module)}
    for name in inputs.READS[reader] & (options | {"node_addresses", "previous_boot_id"}):
        for empty in ("", " , ", None):
            if name in MAY_BE_EMPTY:
                assert what_the_jobs_do(reader, {name: empty})[0][0] == what_the_jobs_do(reader, {})[0][0], name
            else:
                with pytest.raises(InputError, match=f"^nodegate_{name} is empty"):
                    what_the_jobs_do(reader, {name: empty})


@pytest.mark.parametrize(
    ("module", "args", "name"),
    [
        ("readiness_info", {"kubeconfig": ""}, "kubeconfig"),
        ("readiness_info", {"kubeconfig": []}, "kubeconfig"),
        ("readiness_info", {"kubeconfig": ["", " "]}, "kubeconfig"),
        ("readiness_info", {"source": " "}, "source"),
        ("readiness_info", {"accept": [{"code": "*", "node": ""}]}, "accept: node"),
        ("readiness_info", {"accept": {"code": "*", "node": None}}, "accept: node"),
        ("node_gate", {"nodes": [{"name": "w1", "addresses": []}]}, "nodes: addresses"),
        ("node_gate", {"nodes": [{"name": "w1", "previous_boot_id": ""}]}, "nodes: previous_boot_id"),
        ("node_gate", {"new_nodes": {"pattern": "w*", "count": 1, "networks": []}}, "new_nodes: networks"),
        ("operator_wait", {"operators": ""}, "operators"),
    ],
)
def test_an_empty_argument_of_a_task_is_refused(module, args, name):
    with pytest.raises(InputError, match=f"^{name} is empty"):
        validated(module, args)


def test_openshift_ansibles_kubeconfig_may_not_be_empty_either():
    with pytest.raises(InputError, match=r"^openshift_kubeconfig_path is empty"):
        Variables({"openshift_kubeconfig_path": ""}).options("node_gate")


@pytest.mark.parametrize(
    ("given", "is_cut"),
    [
        ("nodegate_nodes=a, b", True),
        ("nodegate_nodes=a\nb", True),
        ("nodegate_nodes=a\r\nb\r\n", True),
        ("nodegate_timeout=10 min", True),
        ("nodegate_selector=a=b, c=d", True),
        ('nodegate_nodes=["a", "b"]', True),
        ("nodegate_nodes=a,b nodegate_timeout=5m", False),
        ("nodegate_nodes='a, b'", False),  # the form that the refusal advises
        ("nodegate_nodes=a,", False),
        ("nodegate_nodes=a\n", False),
        ('{"nodegate_nodes": "a, b"}', False),
        ("greeting=not ours", False),
    ],
)
def test_a_value_that_ansible_cuts_is_refused(given, is_cut):
    try:
        inputs.refuse_cut_values({"extra_vars": [given]})
        refusal = ""
    except InputError as error:
        refusal = str(error)
    assert refusal.startswith(f"Ansible cuts -e {given.partition('=')[0]} ") == is_cut


@pytest.mark.parametrize(("name", "nearest"), [("previous_bootid", "previous_boot_id"), ("Timeout", "timeout")])
def test_a_misspelt_variable_is_refused_with_the_nearest_name(name, nearest):
    with pytest.raises(InputError, match=f"the nearest name is nodegate_{nearest}$"):
        inputs.refuse_unread([name], ["playbook gate"])


def test_a_variable_of_the_users_own_or_of_the_collections_is_let_through():
    inputs.refuse_unread(["build_number", "playbook", "result"], ["playbook gate"])


def test_what_is_about_one_node_goes_to_the_one_node_that_is_named():
    given = {"nodes": "W1", "previous_boot_id": "boot-1", "node_addresses": "192.0.2.1"}
    ((plan, _),) = what_the_jobs_do("playbook gate", given)
    assert (plan.target("w1").previous_boot_id, plan.target("w1").addresses) == ("boot-1", {"192.0.2.1"})


@pytest.mark.parametrize("nodes", [{"nodes": "w1,w2"}, {"selector": "a=b"}, {"new_nodes": SAMPLES["new_nodes"]}])
@pytest.mark.parametrize("name", ["previous_boot_id", "node_addresses"])
def test_and_is_refused_for_any_other_nodes(nodes, name):
    with pytest.raises(InputError, match=f"^nodegate_{name} is about one node"):
        what_the_jobs_do("playbook gate", {**nodes, name: SAMPLES[name]})


@pytest.mark.parametrize("reader", ["playbook scaleup", "playbook upgrade"])
def test_an_inventorys_nodes_never_stand_in_for_the_hosts_of_openshift_ansible(reader):
    assert what_the_jobs_do(reader, {"nodes": "other"}) == what_the_jobs_do(reader, {})


def test_a_wrong_option_of_the_gate_is_refused_before_the_install():
    with pytest.raises(InputError, match=r"^stall_timeout must be"):
        inputs.try_options_of_the_gate(Variables({"nodegate_stall_timeout": "soon"}), "playbook scaleup")
