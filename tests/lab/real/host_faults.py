"""Faults that keep a real kubelet from joining: `lab.join("w1", fault=host_faults.WRONG_CA)`."""

import base64
import json
from dataclasses import dataclass, field

import yaml

from ..pki import API_NAME, Pki
from . import kubeadm, programs

SILENT_PORT, CLOSED_PORT = 6444, 6445
OLD_TOKEN = "oldtok.0123456789abcdef"


@dataclass(frozen=True)
class HostFault:
    """How the kubelet's start differs from a good one. kubeadm would refuse these, so it is left out."""

    token: str = kubeadm.TOKEN
    host: str = API_NAME
    port: int = 0
    trusts_the_cluster: bool = True
    settings: dict = field(default_factory=dict)
    prepare: object = None

    def start_kubelet(self, node):
        lab = node.lab
        if self.prepare:
            self.prepare(node)
        kubeconfig = lab.kubeconfig_dict(self.token, f"https://{self.host}:{self.port or lab.port}")
        if not self.trusts_the_cluster:
            stranger = base64.b64encode(Pki(node.dir).ca_pem).decode()
            kubeconfig["clusters"][0]["cluster"]["certificate-authority-data"] = stranger
        node.write("/etc/kubernetes/bootstrap-kubelet.conf", yaml.safe_dump(kubeconfig))
        node.write("/var/lib/kubelet/config.yaml", json.dumps({**kubeadm.KUBELET, **self.settings}))
        node.write("/var/lib/kubelet/kubeadm-flags.env", "")


def _issue_expired_token(node):
    name, secret = OLD_TOKEN.split(".")
    content = {
        "token-id": name,
        "token-secret": secret,
        "expiration": "2020-01-01T00:00:00Z",
        "usage-bootstrap-authentication": "true",
        "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
    }
    body = {"metadata": {"name": f"bootstrap-token-{name}"}, "type": "bootstrap.kubernetes.io/token"}
    node.lab.api.ensure("/api/v1/namespaces/kube-system/secrets", {**body, "stringData": content})


def _drop_silent_port(_):
    chain = f"chain silent {{ type filter hook input priority 0; tcp dport {SILENT_PORT} drop; }}"
    programs.run(f"nft 'table ip firewall {{ {chain}; }}'")


def _turn_swap_on(node):
    node.run(r"printf '/dev/sda2\tpartition\t2097148\t0\t-2\n' >>/run/swaps")  # The host's /proc/swaps.


EXPIRED_TOKEN = HostFault(token=OLD_TOKEN, prepare=_issue_expired_token)
WRONG_CA = HostFault(trusts_the_cluster=False)
UNRESOLVABLE_NAME = HostFault(host="api.typo.test")
PORT_DROPPED = HostFault(port=SILENT_PORT, prepare=_drop_silent_port)
PORT_REFUSED = HostFault(port=CLOSED_PORT)
RUNTIME_DOWN = HostFault(settings={"containerRuntimeEndpoint": "unix:///run/crio/crio.sock"})
SWAP_ON = HostFault(prepare=_turn_swap_on)
