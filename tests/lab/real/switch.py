"""The network between the nodes, which lies in the lab's own namespace beside the control plane."""

from .. import processes
from ..pki import API_NAME
from . import programs

# The API server listens on the first address. What it sends to pods enters the overlay at the second, as on a master.
GATEWAY, MASTER_ENDPOINT = "10.0.0.1", "10.0.0.10"
PODS = "10.128.0.0/16"
HOST_NUMBERS = range(1, 20)
SITE_DNS = f""". {{
    bind {GATEWAY}
    template IN A {API_NAME} {{
        answer "{{{{.Name}}}} 5 A {GATEWAY}"
    }}
    template ANY ANY . {{
        rcode NXDOMAIN
    }}
}}
"""


def host_address(number):
    return f"10.0.0.{10 + number}"


class Switch:
    def __init__(self, folder):
        self._folder = folder
        self._dns = None

    def start(self):
        programs.run(f"""
            # A bridge follows the address and the MTU of its ports, unless they were set and changed by hand.
            ip link add lan address 02:00:00:00:01:00 type bridge
            ip link set lan mtu 1400
            ip link set lan mtu 1500 up
            ip address add {GATEWAY}/24 dev lan
            ethtool -K lan tx off
            # A switch does not reassemble or fragment, as the kernel's bridge would for iptables.
            filtering=/proc/sys/net/bridge/bridge-nf-call-iptables
            if [ -e $filtering ]; then echo 0 >$filtering; fi
        """)
        corefile = self._folder / "site.Corefile"
        corefile.write_text(SITE_DNS)
        self._dns = processes.spawn([programs.which("coredns"), "-conf", corefile], self._folder / "site-dns.log")

    def stop(self):
        if self._dns:
            processes.kill(self._dns)
        programs.run("ip link delete lan || true; nft flush ruleset")

    def plug_in(self, port, pid):
        """Gives the namespace of that process an eth0."""
        programs.run(f"ip link add {port} type veth peer eth0 netns {pid}; ip link set {port} master lan up")

    def unplug(self, port):
        programs.run(f"ip link delete {port}")
