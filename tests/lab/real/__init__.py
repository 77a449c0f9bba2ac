"""Real nodes in namespaces of this machine: kubeadm, the kubelet, containerd, kube-proxy, CoreDNS, and an overlay.

The nodes change nothing of the machine, even when root starts them, and they end with the process that started them.
They differ from real hosts in these ways:

- The overlay is the kernel's VXLAN (vxlan.py), or OVN with the userspace datapath and a small CNI script (ovn.py).
- Small Go servers stand in for network-check-target and network-metrics-daemon (workloads.py).
- A loop restarts the kubelet, and a stand-in for systemctl tells of it. What a real systemd says is in
  tests/samples/systemd, from tools/record_systemd. The programs' own lines in those samples are made up.
- The root file system and the cgroups are read-only, so containers have no resource limits.
- A node has one user id, so a pod with another `runAsUser` cannot mount a token.
- Offloads are off on the nodes' links, and a rule that drops TCP stands in for broken checksum offload.

All tests share one cluster, so they run one after another. LAB_REPEAT=20 repeats the test that a healthy node passes,
and the one that no pod lands on a held node.
"""

from .lab import RealLab
from .machine import unavailable

__all__ = ["RealLab", "unavailable"]
