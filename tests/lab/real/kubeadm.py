"""What `kubeadm init` leaves in a cluster: the join token, the kubelet's settings, kube-proxy and CoreDNS."""

import json

from ..flavours import daemonsets_path
from ..network import SERVICES
from . import programs
from .switch import GATEWAY, PODS

TOKEN = "labtok.0123456789abcdef"
COREDNS = "/apis/apps/v1/namespaces/kube-system/deployments/coredns"
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "rotateCertificates": True,
    "serverTLSBootstrap": True,
    "protectKernelDefaults": True,  # It must fail rather than set a sysctl of the whole machine.
    "featureGates": {"KubeletInUserNamespace": True, "NodeLogQuery": True},
    "enableSystemLogQuery": True,  # It then serves its journal, as on OpenShift.
    "cgroupDriver": "cgroupfs",
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": ["none"],
    "failCgroupV1": False,
    "oomScoreAdj": 0,
    "volumePluginDir": "/var/lib/kubelet/volume-plugins",
    "nodeStatusUpdateFrequency": "2s",
    # A developer's full disk is no pressure on this node.
    "localStorageCapacityIsolation": False,
    "evictionHard": {"memory.available": "1Mi"},
    "imageGCHighThresholdPercent": 100,
}
KUBE_PROXY = {
    "apiVersion": "kubeproxy.config.k8s.io/v1alpha1",
    "kind": "KubeProxyConfiguration",
    "mode": "iptables",
    "oomScoreAdj": 0,
    # Zero leaves a value alone. The size of the conntrack table is the whole machine's.
    "conntrack": {"maxPerCore": 0, "tcpEstablishedTimeout": "0s", "tcpCloseWaitTimeout": "0s"},
}
# kubeadm's own has options that conda-forge's CoreDNS lacks.
COREFILE = """.:53 {
    errors
    health
    ready
    prometheus :9153
    kubernetes cluster.local
    forward . /etc/resolv.conf
}"""


def init(lab):
    settings = lab.dir / "kubeadm.yaml"
    settings.write_text("\n---\n".join(map(json.dumps, _settings(lab))))
    # The kubeconfig's server is what joining nodes are told. It cannot be the name, which only they can resolve.
    kubeconfig = lab.kubeconfig(server=f"https://{GATEWAY}:{lab.port}")
    for phase in ("upload-config all", "bootstrap-token", "addon all"):
        programs.run(f"kubeadm init phase {phase} --config '{settings}' --kubeconfig '{kubeconfig}'")
    lab.api.patch("/api/v1/namespaces/kube-system/configmaps/coredns", {"data": {"Corefile": COREFILE}})
    lab.api.patch(COREDNS, {"spec": {"replicas": 0}})
    _do_without_kernel_modules(lab.api)


def run_dns_on(api, node):
    """On one node only, so that the others reach it across the overlay."""
    placed = {"spec": {"nodeSelector": {"kubernetes.io/hostname": node}}}
    api.patch(COREDNS, {"spec": {"replicas": 1, "template": placed}})


def join_command(lab):
    return (
        f"kubeadm join {lab.control_plane.endpoint} --token {TOKEN} --discovery-token-unsafe-skip-ca-verification"
        " --ignore-preflight-errors=SystemVerification"
    )


def _settings(lab):
    version = {"apiVersion": "kubeadm.k8s.io/v1beta4"}
    initial = {
        "kind": "InitConfiguration",
        "localAPIEndpoint": {"advertiseAddress": GATEWAY, "bindPort": lab.port},
        "bootstrapTokens": [{"token": TOKEN}],
        "nodeRegistration": {"name": "control", "criSocket": "unix:///run/containerd/containerd.sock"},
    }
    cluster = {
        "kind": "ClusterConfiguration",
        "kubernetesVersion": programs.run("kubeadm version -o short").strip(),
        "controlPlaneEndpoint": lab.control_plane.endpoint,
        "networking": {"podSubnet": PODS, "serviceSubnet": SERVICES},
    }
    return [{**version, **initial}, {**version, **cluster}, KUBELET, KUBE_PROXY]


def _do_without_kernel_modules(api):
    """The machine may have no /lib/modules, and a node must load none."""
    path = f"{daemonsets_path('kube-system')}/kube-proxy"
    volumes = api.get(path)["spec"]["template"]["spec"]["volumes"]
    next(volume for volume in volumes if volume["name"] == "lib-modules")["hostPath"]["path"] = "/run/modules"
    api.patch(path, {"spec": {"template": {"spec": {"volumes": volumes}}}})
