bugfixes:
  - >-
    The preflight no longer stops hosts where ``api-int`` resolves only on an installed node, as on bare metal, vSphere and
    OpenStack with virtual addresses. It tries ``apiServerInternalIPs``.
  - >-
    ``host-mtu-too-small`` judges the interface of the node's address, and no longer that of the default route. Before an
    install it is only a warning where a MachineConfig may set the MTU, and so is a wrong clock that the install may mend.
  - >-
    Where the kubeconfig points at a tunnel on the controller, a host's refusal on its own loopback is no longer taken for
    ``host-api-unreachable``.
