"""Real nodes in namespaces of this machine: kubeadm, the kubelet, containerd, kube-proxy, CoreDNS, and an overlay."""

from .lab import RealLab
from .machine import unavailable

__all__ = ["RealLab", "unavailable"]
