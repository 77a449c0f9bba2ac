"""The overlay of `make ovn`: real OVN and Open vSwitch over Geneve, laid out as ovn-kubernetes does.

Host N has the logical switch hostN with 10.128.N.0/24, where the cluster's router is .1 and the host's own port is .2.
Host 0 is the master. What a pod sends out of the pod network leaves by its host's port, so kube-proxy serves Services.
"""

from functools import partial

from .. import processes
from ..waiting import until
from . import programs
from .machine import SANDBOX, entering
from .switch import PODS, host_address

PACKAGES = ["openvswitch-switch", "ovn-central", "ovn-host"]
HOST_PORT = "ovn-k8s-mp0"


class Ovn:
    network_type, port, pod_mtu = "OVNKubernetes", 6081, 1400
    daemonset, agent = ("openshift-ovn-kubernetes", "ovnkube-node"), programs.SCRIPTS / "ovn-agent.sh"
    uplink = "br-ex"

    def __init__(self, folder, switch):
        self.settings = {"MTU": str(self.pod_mtu)}
        self._folder, self._switch = folder / "ovn", switch
        self._environment = {**programs.environment(), "OVN_RUNDIR": str(self._folder), "OVS_RUNDIR": str(self._folder)}
        self._processes = []

    @staticmethod
    def unavailable():
        return None if programs.which("ovn-controller") else "OVN is installed by `make ovn`"

    def start(self):
        self._folder.mkdir()
        for name in ("nb", "sb"):
            database, socket = self._folder / f"{name}.db", self._folder / f"ovn{name}_db.sock"
            programs.run(f"ovsdb-tool create '{database}' '{programs.locate(f'usr/share/ovn/ovn-{name}.ovsschema')}'")
            self._spawn("ovsdb-server", f"--remote=punix:{socket}", database)
            until(socket.exists, what=socket.name)
        self._spawn("ovn-northd")
        self.nbctl("init -- lr-add cluster")
        self._start_master()

    def stop(self):
        while self._processes:
            processes.kill(self._processes.pop())

    def nbctl(self, arguments):
        return programs.run(f"ovn-nbctl --db='unix:{self._folder}/ovnnb_db.sock' {arguments}")

    def connect(self, node):
        node.run(f"ln -s '{programs.SCRIPTS}/ovn-cni' /opt/cni/bin")
        node.run(f"ip link add {HOST_PORT} type veth peer host-port")
        self._add_host(node.number, chassis=node.run, owner=node.run)
        # So that the answer to a Service's address comes back through the host, which translated it.
        node.run(f"iptables -t nat -A POSTROUTING -o {HOST_PORT} -j MASQUERADE")

    def _start_master(self):
        """Its chassis has namespaces of its own, and its port lies in the API server's."""
        ready = self._folder / "master"
        process = self._spawn(*SANDBOX, "sh", "-ec", 'mount -t tmpfs lab /run; touch "$0"; exec sleep inf', ready)
        until(ready.exists, what="the master's namespaces")
        pid, enter = entering(process)
        self._switch.plug_in("port0", pid)
        programs.run(f"ip link add {HOST_PORT} type veth peer host-port netns {pid}")
        chassis = partial(programs.run, prefix=enter)
        self._add_host(0, chassis, owner=programs.run)
        chassis(f"ip address add {host_address(0)}/24 dev br-ex; ip link set br-ex up; ip link set eth0 up")

    def _add_host(self, number, chassis, owner):
        """`chassis` runs a script beside Open vSwitch, and `owner` where the host's own port lies."""
        name, subnet, mac = f"host{number}", f"10.128.{number}", f"0a:58:0a:80:{number:02x}"
        self.nbctl(f"--if-exists ls-del {name} -- --if-exists lrp-del router-to-{name}")
        commands = (
            f"ls-add {name}",
            f"lrp-add cluster router-to-{name} {mac}:01 {subnet}.1/24",
            f"lsp-add {name} {name}-to-router",
            f"set logical_switch_port {name}-to-router type=router addresses=router",
            f"lsp-set-options {name}-to-router router-port=router-to-{name}",
            f"lsp-add {name} {name}-own",
            f"lsp-set-addresses {name}-own '{mac}:02 {subnet}.2'",
            f"--may-exist --policy=src-ip lr-route-add cluster {subnet}.0/24 {subnet}.2",
        )
        self.nbctl(" -- ".join(commands))
        schema = programs.locate("usr/share/openvswitch/vswitch.ovsschema")
        chassis(f"""
            export CHASSIS={name} ADDRESS={host_address(number)} CENTRAL='{self._folder}' SCHEMA='{schema}'
            bash -e '{programs.SCRIPTS}/ovn-chassis.sh'
            ip link set host-port mtu {self.pod_mtu} up
            ovs-vsctl add-port br-int host-port -- set interface host-port external_ids:iface-id={name}-own
        """)
        owner(f"""
            ip link set {HOST_PORT} address {mac}:02 mtu {self.pod_mtu} up
            ethtool -K {HOST_PORT} tx off
            ip address add {subnet}.2/24 dev {HOST_PORT}
            ip route add {PODS} via {subnet}.1
        """)

    def _spawn(self, *command):
        self._processes.append(processes.spawn(command, self._folder / "central.log", env=self._environment))
        return self._processes[-1]
