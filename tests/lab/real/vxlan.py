"""The overlay of `make realnodes`. It has OpenShift SDN's name, port and MTU, and uses the kernel's VXLAN."""

from . import programs
from .switch import HOST_NUMBERS, MASTER_ENDPOINT


class Vxlan:
    network_type, port, pod_mtu = "OpenShiftSDN", 4789, 1450
    daemonset, agent = ("openshift-sdn", "sdn"), programs.SCRIPTS / "vxlan-agent.sh"
    uplink = "eth0"  # The interface that has a node's address.

    def __init__(self, folder, switch):
        self.settings = {"PORT": str(self.port), "MTU": str(self.pod_mtu), "LAST_HOST": str(HOST_NUMBERS[-1])}

    def start(self):
        """Puts the API server on the overlay, as on a master."""
        settings = " ".join(f"{name}={value}" for name, value in self.settings.items())
        programs.run(f"""
            ip address add {MASTER_ENDPOINT}/24 dev lan
            {settings} NODE_IP={MASTER_ENDPOINT} bash -e '{self.agent}'
        """)

    def stop(self):
        programs.run("ip link delete overlay || true")

    def connect(self, node):
        """The agent's pod does it all."""
