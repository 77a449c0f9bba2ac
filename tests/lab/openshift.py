"""OpenShift's own objects: CRDs, ClusterOperators, the ClusterVersion and MachineConfigPools."""

from .api import OPERATORS, POOLS, VERSIONS, condition_status, ignoring
from .waiting import in_parallel, timestamp, until

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
PROXIES = "/apis/config.openshift.io/v1/proxies"
MACHINE_CONFIGS = "/apis/machineconfiguration.openshift.io/v1/machineconfigs"
KINDS = (
    ("ClusterOperator", "config.openshift.io", "v1", "Cluster"),
    ("ClusterVersion", "config.openshift.io", "v1", "Cluster"),
    ("MachineConfigPool", "machineconfiguration.openshift.io", "v1", "Cluster"),
    ("MachineConfig", "machineconfiguration.openshift.io", "v1", "Cluster"),
    ("Proxy", "config.openshift.io", "v1", "Cluster"),
    ("PodNetworkConnectivityCheck", "controlplane.operator.openshift.io", "v1alpha1", "Namespaced"),
)
GROUPS = sorted({group for _, group, _, _ in KINDS})
SHORT_NAMES = {"ClusterOperator": ["co"], "MachineConfigPool": ["mcp"]}
MACHINE_CONFIG = "machineconfiguration.openshift.io/"


def rendered_config(pool):
    return f"rendered-{pool}-1"


def set_crds(api, wanted):
    present = {crd["metadata"]["name"] for crd in api.items(CRDS)}

    def converge(row):
        kind, group, version, scope = row
        plural = "proxies" if kind == "Proxy" else f"{kind.lower()}s"
        name, collection = f"{plural}.{group}", f"/apis/{group}/{version}/{plural}"
        if wanted and name not in present:
            create_crd(api, name, kind, group, version, scope)
            until(lambda: api.find(collection), what=collection)
        elif not wanted and name in present:
            api.delete(f"{CRDS}/{name}")
            until(lambda: not api.find(f"{CRDS}/{name}") and not api.find(collection), what=f"{name} to go")

    in_parallel(converge, KINDS)


def create_crd(api, name, kind, group, version, scope, **subresources):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": name.split(".")[0], "shortNames": SHORT_NAMES.get(kind, [])},
        "versions": [
            {
                "name": version,
                "served": True,
                "storage": True,
                "schema": schema,
                "subresources": {"status": {}, **subresources},
            }
        ],
    }
    api.post(CRDS, {"metadata": {"name": name}, "spec": spec})

    def backdate():
        # The API server delays each create by 2 s while a CRD is under 5 s old.
        crd = api.get(f"{CRDS}/{name}")
        if condition_status(crd, "Established") == "True":
            for each in crd["status"]["conditions"]:
                each["lastTransitionTime"] = timestamp(-3600)
            with ignoring(409):
                return api.put(f"{CRDS}/{name}/status", crd)
        return None

    until(backdate, what=f"{name} to be established")


def condition(kind, holds, reason="AsExpected", message=""):
    fields = {"type": kind, "status": str(bool(holds)), "lastTransitionTime": timestamp()}
    return {**fields, "reason": reason, "message": message} if message else fields


def create(api, path, kind, name, spec, status):
    api_version = "/".join(path.split("/")[2:4])
    created = api.post(path, {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
    return api.patch(f"{path}/{name}/status", {"status": status}) if status else created


def set_operator(api, name, available=True, progressing="", degraded="", **status):
    operator = api.find(f"{OPERATORS}/{name}") or create(api, OPERATORS, "ClusterOperator", name, {}, None)
    conditions = [
        condition("Degraded", degraded, "RolloutHung" if name == "network" else "SyncFailed", degraded),
        condition("Progressing", progressing, "Deploying", progressing),
        condition("Available", available),
        condition("Upgradeable", True),
    ]
    before = {(old["type"], old["status"]): old for old in operator.get("status", {}).get("conditions") or []}
    for new in conditions:
        new["lastTransitionTime"] = before.get((new["type"], new["status"]), new).get("lastTransitionTime")
    api.patch(f"{OPERATORS}/{name}/status", {"status": {"conditions": conditions, **status}})


def create_objects(api, flavour):
    places = [(each["metadata"]["namespace"], each["metadata"]["name"]) for each in flavour.daemonsets]
    related = [{"group": "apps", "resource": "daemonsets", "namespace": ns, "name": name} for ns, name in places]
    related += [{"group": "", "resource": "namespaces", "name": ns} for ns in sorted({ns for ns, _ in places})]
    versions = [{"name": "operator", "version": flavour.version}]
    set_operator(api, "network", versions=versions, relatedObjects=related)
    for name in ("machine-config", "dns"):
        set_operator(api, name, versions=versions)
    _create_version(api, flavour.version)
    for pool in ("worker", "master"):
        _create_pool(api, pool)


def create_for_upgrades(api, *configs):
    """What openshift-ansible's upgrade reads besides: the cluster's Proxy, and the rendered MachineConfigs."""
    create(api, PROXIES, "Proxy", "cluster", {}, None)
    for name in configs:
        spec = {"fips": False, "config": {"ignition": {"version": "3.2.0"}}}
        create(api, MACHINE_CONFIGS, "MachineConfig", name, spec, None)


def _create_version(api, version):
    status = {
        "observedGeneration": 1,
        "desired": {"version": version},
        "history": [{"state": "Completed", "version": version, "startedTime": timestamp(-3600)}],
        "conditions": [
            condition("Available", True, message=f"Done applying {version}"),
            condition("Failing", False),
            condition("Progressing", False, message=f"Cluster version is {version}"),
        ],
    }
    create(api, VERSIONS, "ClusterVersion", "version", {"clusterID": "00000000-0000-4000-8000-000000000000"}, status)


def _create_pool(api, name):
    """A pool at rest. Unless a test starts the operator (machine_config.py), nothing updates its status."""
    configuration = {"name": rendered_config(name)}
    spec = {
        "configuration": configuration,
        "nodeSelector": {"matchLabels": {f"node-role.kubernetes.io/{name}": ""}},
        "paused": False,
    }
    counts = (
        "machineCount",
        "updatedMachineCount",
        "readyMachineCount",
        "unavailableMachineCount",
        "degradedMachineCount",
    )
    states = ("Updated", "Updating", "NodeDegraded", "RenderDegraded", "Degraded")
    status = {
        "observedGeneration": 1,
        "configuration": configuration,
        "conditions": [condition(state, state == "Updated") for state in states],
        **dict.fromkeys(counts, 0),
    }
    create(api, POOLS, "MachineConfigPool", name, spec, status)
