"""The lab's control plane, opened to real nodes and given the controllers that real pods need."""

from ..control_plane import ControlPlane
from ..pki import API_NAME
from .switch import GATEWAY, Switch

API_SERVICE = "172.30.0.1"


class RealControlPlane(ControlPlane):
    controllers = (
        *ControlPlane.controllers,
        "bootstrapsigner",
        "deployment",
        "endpointslice",
        "garbagecollector",
        "namespace",
        "replicaset",
        "root-ca-cert-publisher",
        "serviceaccount",
    )

    def __init__(self, folder, pki, overlay):
        super().__init__(folder, pki)
        self.switch = Switch(folder)
        self.overlay = overlay(folder, self.switch)
        self.endpoint = f"{API_NAME}:{self.port}"

    def start(self):
        self.switch.start()
        self.overlay.start()
        super().start()

    def stop(self):
        super().stop()
        self.overlay.stop()
        self.switch.stop()

    def _network_flags(self):
        return ["--bind-address=0.0.0.0", f"--advertise-address={GATEWAY}"]  # The namespace has no way in or out.

    def _identity_flags(self):
        return [
            "--enable-bootstrap-token-auth",
            "--allow-privileged",
            f"--kubelet-certificate-authority={self._pki.ca_file}",
        ]

    def _server_cert(self):
        return self._pki.server_cert(ips=("127.0.0.1", GATEWAY, API_SERVICE))
