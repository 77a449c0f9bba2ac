major_changes:
  - "``hold`` keeps ordinary pods off a joining node until it has passed, and a node that fails stays held and says why in
    ``oc describe node``. ``release`` lifts your own taints or cordon at a pass, and ``test_pods`` runs your own pods on the
    node first. They need the ClusterRole ``nodegate-hold``."
minor_changes:
  - The audit reports a held node as ``node-held``, with its cause and since when.
breaking_changes:
  - "The check ``pods`` now waits for a CSI driver or a device resource that every other node of the same kind has, where
    the DaemonSet that brings it runs on the node too. To do without one, name that DaemonSet in ``skip_daemonsets``."
