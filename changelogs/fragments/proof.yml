major_changes:
  - A pass is now a proof. What could not be proven is named in the verdict's line and in ``nodes.NAME.unproven``, and
    ``require_proof`` makes it fail the node.
breaking_changes:
  - "``probe_pod`` now defaults to ``auto``, so a gate or a wait starts a short-lived pod on each node wherever the user
    may and an image is there. A node whose Services or DNS are dead now fails. To start nothing, as before, set
    ``probe_pod: false``."
  - "The check ``pods`` now fails a node on which any DaemonSet's pod is failing while it is Ready on another node, however
    many other nodes are broken alike. To leave a DaemonSet out, name it in ``skip_daemonsets``."
bugfixes:
  - Nodes that are broken alike no longer excuse each other, and a node's verdict no longer depends on its batch or its age.
  - A loss of traffic stands until newer proof overturns it. A lost right, a silent peer, a gateway's answer or a lucky
    route through a tunnel no longer passes a node, and a fault that begins within ``stable_for`` is found.
  - A network policy, or a pod that only the API server's own node answers for, no longer fails a healthy node.
  - The probe pod gets through OpenShift's admission for a user of ``rbac/probe.yml``.
  - The gate waits for the taints of the node readiness controller, Gardener and nidhogg, and for a pool's first OS image.
    It fails a node with a condition such as ``KernelDeadlock`` or ``ReadonlyFilesystem``.
  - A pod that got its sandbox at the second try and is pulling its image no longer fails the node.
  - "``fail_fast`` no longer gives up on what an earlier try left behind, or on a node that is making progress."
