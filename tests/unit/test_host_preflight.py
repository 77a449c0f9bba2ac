"""The preflight's script runs in a real shell, among stand-ins for the host's programs."""

from types import SimpleNamespace

import pytest

from plugins.module_utils._jobs.host_preflight import HostCheck, read_requirements
from plugins.module_utils._model.errors import ApiError
from tests.support.stand_ins import by_arguments, run_among, says

NOW = 1_700_000_000  # 14 November 2023
CLUSTER = {
    "our_api_url": "https://api.c.test:6443",
    "internal_api_url": "https://api-int.c.test:6443",
    "is_openshift": True,
    "proxy_is_known": True,
    "registry": "registry.test",
    "network_type": "OVNKubernetes",
    "pod_mtu": 1400,
    "networks": ["10.128.0.0/14", "172.30.0.0/16"],
}
PLAIN = {"our_api_url": "https://api.c.test:6443"}
PROXIED = {**CLUSTER, "proxy": "http://proxy.test:3128"}
WITH_VIP = {**CLUSTER, "api_addresses": ["198.51.100.5"]}
JUMBO = {**CLUSTER, "pod_mtu": 8900}
TRACE = "*  start date: Nov 10 00:00:00 2023 GMT\n*  expire date: Dec 10 00:00:00 2023 GMT\n200"
REFUSED = says("curl: (7) Failed to connect: Connection refused\n000", 7)
UNRESOLVED = says("curl: (6) Could not resolve host: api-int.c.test\n000", 6)


def ip(mtu=1500, address="192.0.2.7/24"):
    link = f"1: lo: <LOOPBACK> mtu 65536\n2: eth1: <UP> mtu 1280\n3: eth0: <UP> mtu {mtu} qdisc fq"
    routes = "default via 192.0.2.9 dev eth1 table 7\ndefault via 192.0.2.1 dev eth0 proto dhcp"
    return by_arguments(
        {"*route*": says(routes), "*link*": says(link)}, says(f"{link}\n    inet {address} scope global")
    )


def two_nics(management, cluster):
    """The default route is on the first."""
    listing = (
        f"2: eth0: <UP> mtu {management}\n    inet 192.0.2.7/24 scope global eth0\n"
        f"3: eth1: <UP> mtu {cluster}\n    inet 198.51.100.7/24 scope global eth1"
    )
    return {"ip": by_arguments({"*route*": says("default via 192.0.2.1 dev eth0")}, says(listing))}


def df(free_gib, size_gib=100):
    rows = ["Filesystem 1024-blocks Used Available Capacity Mounted on", "/dev/a 9000000 9000000 0 100% /"]
    return says("\n".join([*rows, f"/dev/b {size_gib << 20} 1 {int(free_gib * 2**20)} 50% /var"]))


def curl(**failing):
    patterns = {
        "config": "*:22623/*",
        "registry": "*registry.test*",
        "direct": "*--noproxy\\ \\**",
        "name": "*api-int*",
        "address": "*198.51.100.5*",
    }
    return by_arguments({patterns[name]: script for name, script in failing.items()}, says(TRACE))


HEALTHY = {
    "curl": curl(),
    "getent": says("192.0.2.10 api-int.c.test"),
    "date": says(str(NOW)),
    "ip": ip(),
    "df": df(60),
    "nproc": says("4"),
    "cat": by_arguments({"*meminfo*": says("MemTotal:  16000000 kB")}),
    "python3": says("Python 3.9.18"),
}
LARGE = two_nics(management=1500, cluster=9000)
OLD_PYTHON = {"python3": says("Python 3.6.8")}
SWAP = {"cat": says("/dev/sda2  partition 2097148 0 -2"), "systemctl": says("active")}
# (the cluster, the host's programs, more arguments) -> errors, warnings, words of the first message
CASES = {
    "healthy": (CLUSTER, {}, {}, [], [], ""),
    "no DNS": (
        CLUSTER,
        {"curl": UNRESOLVED},
        {},
        ["host-api-unreachable", "host-config-server-unreachable"],
        ["host-registry-unreachable"],
        "Could not resolve host: api-int.c.test",
    ),
    "no DNS and no curl": (
        CLUSTER,
        {"curl": "exit 127", "getent": by_arguments({"*api-int*": "exit 2"})},
        {},
        ["host-api-unreachable", "host-config-server-unreachable"],
        [],
        "api-int.c.test does not resolve",
    ),
    "port 22623 closed": (
        CLUSTER,
        {"curl": curl(config=REFUSED)},
        {},
        ["host-config-server-unreachable"],
        [],
        ":22623",
    ),
    "the user's own config server": (
        CLUSTER,
        {"curl": curl(config=REFUSED)},
        {"variables": {"openshift_node_bootstrap_endpoint": "https://mcs.test:8443/config/worker"}},
        [],
        [],
        "",
    ),
    "api-int resolves only once the node runs its own DNS": (
        WITH_VIP,
        {"curl": curl(name=UNRESOLVED)},
        {},
        [],
        ["host-config-server-unreachable"],
        "set openshift_node_bootstrap_server=https://198.51.100.5:22623",
    ),
    "the same, with that variable": (
        WITH_VIP,
        {"curl": curl(name=UNRESOLVED)},
        {"variables": {"openshift_node_bootstrap_server": "https://198.51.100.5:22623"}},
        [],
        [],
        "",
    ),
    "the virtual address does not answer either": (
        WITH_VIP,
        {"curl": curl(name=UNRESOLVED, address=REFUSED)},
        {},
        ["host-api-unreachable", "host-config-server-unreachable"],
        [],
        "nor https://198.51.100.5:6443: curl: (7)",
    ),
    "a MachineConfig may bring the name": (
        {**CLUSTER, "own_machine_configs": ["99-worker-aro-dns"]},
        {"curl": curl(name=UNRESOLVED)},
        {"variables": {"openshift_node_bootstrap_server": "https://mcs.test:22623"}},
        [],
        ["host-api-unreachable"],
        "99-worker-aro-dns",
    ),
    "openshift-ansible goes by the kubeconfig's load balancer": (
        {**CLUSTER, "our_api_url": "https://balancer.test:6443"},
        {"curl": by_arguments({"*api-int.c.test:22623*": REFUSED})},
        {},
        [],
        ["host-config-server-unreachable"],
        "balancer.test:22623",
    ),
    "an old curl": (
        PLAIN | {"proxy_is_known": True},
        {"curl": says("curl: (35) Peer reports incompatible or unsupported protocol version.", 35)},
        {},
        [],
        ["host-api-unreachable"],
        "version of TLS",
    ),
    "a firewall that resets": (
        PLAIN | {"proxy_is_known": True},
        {"curl": says("curl: (35) OpenSSL SSL_connect: Connection reset by peer in connection to a:6443", 35)},
        {},
        ["host-api-unreachable"],
        [],
        "reset",
    ),
    "a proxy that refuses us without its login": (
        {**PROXIED, "proxy_has_login": True, "registry": ""},
        {"curl": by_arguments({"*--proxy*": says("curl: (56) Received HTTP code 403 from proxy after CONNECT", 56)})},
        {},
        [],
        ["host-api-unreachable"],
        "without its login",
    ),
    "one lost packet": (CLUSTER, {"curl": '[ -e "$0.$#" ] && exit 0; : >"$0.$#"; exit 28'}, {}, [], [], ""),
    "the API only by proxy": (PROXIED, {"curl": curl(direct=REFUSED)}, {}, [], [], ""),
    "the API exempt from the proxy": (
        {**PROXIED, "no_proxy": ".c.test"},
        {"curl": curl(direct=REFUSED)},
        {},
        ["host-api-unreachable"],
        [],
        "refused",
    ),
    "a proxy that wants its password": (
        PROXIED,
        {"curl": by_arguments({"*--proxy*": says("curl: (56) CONNECT tunnel failed, response 407", 56)})},
        {},
        [],
        [],
        "",
    ),
    "the proxy is unknown": (
        {**CLUSTER, "proxy_is_known": False, "registry": ""},
        {"curl": curl(direct=REFUSED)},
        {},
        [],
        ["host-api-unreachable"],
        "refused",
    ),
    "our own tunnel": (
        {**CLUSTER, "our_api_url": "https://127.0.0.1:6443", "internal_api_url": "", "registry": ""},
        {"curl": REFUSED},
        {},
        [],
        ["host-api-unreachable", "host-config-server-unreachable"],
        "",
    ),
    "an hour behind": (CLUSTER, {"date": says(str(NOW - 3600))}, {}, [], ["host-clock-off"], "1h behind"),
    "before the certificate": (
        CLUSTER,
        {"date": says(str(NOW - 600000))},
        {},
        ["host-clock-off"],
        [],
        "until 2023-11-10",
    ),
    "after the certificate": (CLUSTER, {"date": says(str(NOW + 3000000))}, {}, ["host-clock-off"], [], "expired"),
    "a wrong clock, and chrony is still to come": (
        CLUSTER,
        {"date": says(str(NOW - 600000)), "systemctl": says("LoadState=not-found")},
        {},
        [],
        ["host-clock-off"],
        "adds chrony",
    ),
    "our own clock is off": ({**CLUSTER, "clock_offset": 900}, {"date": says(str(NOW + 900))}, {}, [], [], ""),
    "MTU too small": (CLUSTER, {"ip": ip(1400)}, {}, ["host-mtu-too-small"], [], "MTU of eth0 is 1400"),
    "MTU tight": (CLUSTER, {"ip": ip(1460)}, {}, [], ["host-mtu-too-small"], "needs 1500"),
    "MTU too small for IPv6": (
        {**CLUSTER, "networks": ["fd01::/48"]},
        {"ip": ip(1460)},
        {},
        ["host-mtu-too-small"],
        [],
        "is 1460",
    ),
    "a MachineConfig may raise the MTU": (
        {**JUMBO, "own_machine_configs": ["01-worker-interface"]},
        {},
        {},
        [],
        ["host-mtu-too-small"],
        "01-worker-interface",
    ),
    "two NICs, the large one by the API's address": (
        JUMBO | {"api_addresses": ["198.51.100.5"]},
        LARGE,
        {},
        [],
        [],
        "",
    ),
    "two NICs, the large one by the other nodes": (JUMBO | {"node_addresses": ["198.51.100.9"]}, LARGE, {}, [], [], ""),
    "two NICs, the large one by a hint": (JUMBO, {**LARGE, "sed": says("NODEIP_HINT=198.51.100.1")}, {}, [], [], ""),
    "two NICs, and nothing tells which": (JUMBO, LARGE, {}, [], ["host-mtu-too-small"], "its address from eth1"),
    "two NICs, the small one by the API's address": (
        JUMBO | {"api_addresses": ["198.51.100.5"]},
        two_nics(9000, 1500),
        {},
        ["host-mtu-too-small"],
        [],
        "MTU of eth1 is 1500",
    ),
    "two NICs, the small one by the other nodes and the default route": (
        JUMBO | {"node_addresses": ["192.0.2.9"]},
        LARGE,
        {},
        ["host-mtu-too-small"],
        [],
        "MTU of eth0 is 1500",
    ),
    "SDN does not look at a NIC without a default route": (
        JUMBO | {"api_addresses": ["198.51.100.5"], "network_type": "OpenShiftSDN"},
        two_nics(9000, 1500),
        {},
        [],
        ["host-mtu-too-small"],
        "MTU of eth1 is 1500",
    ),
    "disk full": (CLUSTER, {"df": df(0.3)}, {}, ["host-disk-low"], [], "0.3 GiB of 100.0"),
    "disk tight": (CLUSTER, {"df": df(20, 200)}, {}, [], ["host-disk-low"], "DiskPressure"),
    "Python 3.6": (CLUSTER, OLD_PYTHON, {}, ["host-python-too-old"], [], "needs Python 3.8"),
    "Python 3.6 and ansible-core 2.16": (CLUSTER, OLD_PYTHON, {"ansible_version": "2.16.14"}, [], [], ""),
    "Python 3.6 and a newer": (
        CLUSTER,
        {**OLD_PYTHON, "python3.9": says("Python 3.9.2")},
        {},
        [],
        ["host-python-too-old"],
        "",
    ),
    "the old one is chosen": (
        CLUSTER,
        {"old": says("Python 3.6.8")},
        {"interpreter": "old"},
        ["host-python-too-old"],
        [],
        "",
    ),
    "no Python": (CLUSTER, {"python3": "exit 127"}, {}, [], [], ""),
    "in the service network": (CLUSTER, {"ip": ip(address="172.30.4.4/24")}, {}, [], ["host-subnet-overlaps"], "eth0"),
    "one CPU": (CLUSTER, {"nproc": says("1")}, {}, [], ["host-too-small"], "1 CPU"),
    "joined before": (CLUSTER, {"ls": 'echo "$1"'}, {}, [], ["host-joined-before"], ""),
    "swap, which the install turns off": (CLUSTER, SWAP, {}, [], [], ""),
    "swap, which kubeadm leaves": (PLAIN, SWAP, {}, [], ["host-swap-on", "host-firewall-on"], "/dev/sda2"),
    "programs that print rubbish": (CLUSTER, dict.fromkeys(HEALTHY, says("1.2.3 % /")), {}, [], [], ""),
}


@pytest.mark.parametrize("name", CASES)
def test_it_fails_only_on_what_is_certain(name, tmp_path):
    cluster, programs, arguments, errors, warnings, words = CASES[name]
    check = HostCheck("w1", cluster, **{"ansible_version": "2.19.1", **arguments})
    # RHEL's own Python has a fixed path, and this machine may have one.
    script = check.script().replace("/usr/libexec/", "")
    result = check.result(run_among({**HEALTHY, **programs}, script, tmp_path), NOW + 0.5)
    found = [(each["code"], each["severity"]) for each in result["findings"]]
    assert found == [*((code, "error") for code in errors), *((code, "warning") for code in warnings)]
    assert result["failed"] == bool(errors)
    assert words in (result["msg"] if errors else " ".join(result["notices"]))


def test_rhel_8_fails_though_it_has_a_newer_python_too(tmp_path):
    check = HostCheck("w1", CLUSTER, "2.17.0")
    programs = {**HEALTHY, "platform-python": says("Python 3.6.8")}
    result = check.result(run_among(programs, check.script().replace("/usr/libexec/", ""), tmp_path), NOW)
    assert result["msg"].startswith("w1: host-python-too-old")
    assert "ansible-core>=2.16,<2.17" in result["msg"]


def test_names_from_the_cluster_stay_text_in_the_script(tmp_path):
    odd = f"a'; : >{tmp_path}/made; $(: >{tmp_path}/made)'"
    cluster = {"internal_api_url": f"https://{odd}", "api_addresses": [odd], "proxy": odd, "registry": odd}
    check = HostCheck("w1", {**CLUSTER, **cluster}, "2.19.1", odd)
    assert check.result(run_among(HEALTHY, check.script(), tmp_path), NOW)["passed"]
    assert not (tmp_path / "made").exists()


def test_a_host_without_the_programs_or_without_an_answer_passes_with_a_notice(tmp_path):
    check = HostCheck("w1", CLUSTER, "2.19.1")
    bare, silent = (
        check.result(run_among({}, check.script(), tmp_path), NOW),
        check.result("no sh", NOW),
    )
    assert (bare["passed"], silent["passed"]) == (True, True)
    assert "lacks curl, ip, df, date" in bare["notices"][-1]
    assert bare["msg"].endswith("; not proven: hosts (the host lacks curl, ip, df, date)")
    assert silent["msg"].endswith("; not proven: hosts (the host cannot be reached)")
    assert "skipped" in silent["notices"][0]


def api_with(objects, otherwise):
    def get(path, query, seconds):
        if (name := path.removesuffix("/cluster").split("/")[-1]) not in objects:
            raise ApiError(otherwise, "no")
        return objects[name]

    return SimpleNamespace(get=get, on_date=None, connection=SimpleNamespace(server="https://api.c.test:6443"))


VERSIONS = {"clusterversions": {"items": [{"status": {"desired": {"image": "quay.test/ocp/release@sha256:0"}}}]}}


def test_the_requirements_hold_the_mirror_and_not_the_proxys_password():
    mirrors = [{"source": "quay.test/ocp/release", "mirrors": ["mirror.test:5000/ocp"]}]
    objects = {
        "proxies": {"status": {"httpsProxy": "http://ann@corp:hunter2@proxy.test:3128"}},
        "imagecontentsourcepolicies": {"items": [{"spec": {"repositoryDigestMirrors": mirrors}}]},
    }
    found, notices = read_requirements(api_with({**VERSIONS, **objects}, 404))
    assert (found["proxy"], found["registry"], notices) == ("http://proxy.test:3128", "mirror.test:5000", [])


def test_what_may_not_be_read_is_a_notice():
    found, notices = read_requirements(api_with(VERSIONS, 403))
    assert (found["internal_api_url"], found["proxy_is_known"], found["own_machine_configs"]) == ("", False, None)
    unread = ["infrastructures/cluster", "proxies/cluster", "networks/cluster", "nodes", "machineconfigpools"]
    assert [each.split()[1] for each in notices] == unread


@pytest.mark.parametrize(
    "platform",
    [
        {"baremetal": {"apiServerInternalIP": "192.0.2.5", "apiServerInternalIPs": ["192.0.2.5"]}},
        {"vsphere": {"apiServerInternalIP": "192.0.2.5"}},
        {"gcp": {"cloudLoadBalancerConfig": {"clusterHosted": {"apiIntLoadBalancerIPs": ["192.0.2.5"]}}}},
    ],
)
def test_the_addresses_that_a_nodes_own_dns_gives(platform):
    infrastructure = {"status": {"platformStatus": {"type": "Any", **platform}}}
    found, _ = read_requirements(api_with({**VERSIONS, "infrastructures": infrastructure}, 404))
    assert found["api_addresses"] == ["192.0.2.5"]


def test_only_the_workers_own_machine_configs_cast_doubt():
    def pool(name, sources):
        return {
            "metadata": {"name": name},
            "status": {"configuration": {"source": [{"name": each} for each in sources]}},
        }

    generated = ["00-worker", "01-worker-container-runtime", "01-worker-kubelet", "97-worker-generated-kubelet"]
    pools = [pool("master", ["99-master-mtu"]), pool("worker", [*generated, "99-worker-ssh", "99-worker-chrony"])]
    found, _ = read_requirements(api_with({**VERSIONS, "machineconfigpools": {"items": pools}}, 404))
    assert found["own_machine_configs"] == ["99-worker-chrony"]
