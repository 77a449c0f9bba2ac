---
# The changelog sorts each section's entries, so each starts with its subject.
major_changes:
  - >-
    A pass is now a proof. Services and DNS are tried by default. Whatever could not be proven is named in the verdict's
    line and in ``nodes.NAME.unproven``, and ``require_proof`` makes it fail the node.
  - >-
    ``hold`` keeps ordinary pods off a joining node until it has passed. A node that fails stays held, and says why in
    ``oc describe node`` and in an audit. ``release`` lifts your own taints or cordon at a pass, and ``test_pods`` runs
    your own pods on the node first. All three need ``rbac/hold.yml``.
  - >-
    ``machinesets`` scales MachineSets up, gates their nodes, and says why a Machine has no Node. It needs
    ``rbac/machines.yml``. ``nodes_config`` gates the hosts of an image made by ``oc adm node-image create``.
  - >-
    ``nodegate_replace`` lets the playbook ``scaleup`` replace a dead worker. It deletes the old Node before the install,
    and keeps a copy in the report. It needs ``rbac/hold.yml``.
  - >-
    ``slowdowns``, from ``budget_info``, says which phase of a join grew slower, since when, and which versions changed
    then. The page plots each phase by date, now with openshift-ansible's install and the phases of Machines.
minor_changes:
  - Approvals - ``new_nodes`` may be given together with ``nodes``.
  - >-
    Audits - ``readiness_info`` takes ``fail_on`` and returns the verdict as ``outcome``. Every output follows it, and so
    does the new metric ``nodegate_audit_passed``.
  - Audits - ``deploy/`` has a CronJob for a nightly audit, and the definition of an execution environment.
  - >-
    Audits - they read Insights archives, troubleshoot.sh bundles, zstd, lists over 64 MiB, and files as people save them,
    such as several lists appended to one file. For zstd before Python 3.14, install ``requirements.txt`` again.
  - >-
    Audits - they warn of Machines without a Node, of MachineSets that are short, and on 4.18 of RHEL workers. Apply
    ``rbac/audit.yml`` again for the right to list Machines.
  - Budgets - ``budget_info`` reads reports from zip and tar archives.
  - >-
    Causes - a failed node is compared with the healthy nodes of its pool (``nodes.NAME.differs``), and its host with one
    that has passed, whose evidence is then in the bundle too. An audit names the odd node out.
  - >-
    Causes - failed units are weighed for every failed node, and the first line quotes the step at which a unit fails. A
    line from elsewhere on a host leads only where a name, a process ID or the time ties it to the failure.
  - Causes - the built-in known failures are YAML files in ``data/known_failures/``, in the same format as your own.
  - >-
    Output - a run or an audit ends on each cause once, with its nodes, what to do and the report, within 120 columns.
    This replaces the table of hosts, and the playbook ``gate`` runs at most 8 tasks.
  - >-
    Output - ``set_stats`` has an entry for each node, and tells of a refusal too. Under ansible-runner and AWX, reports
    go among the job's artifacts unless ``report_dir`` or ``ARTIFACT_DIR`` is set.
  - Output - the result has ``report.page``, and a finding has ``command`` and ``quote``.
breaking_changes:
  - >-
    Approvals - each DNS name in a serving CSR must begin with the node's host name, or be AWS's name for one of its
    addresses. Where the user may list Machines, the CSR must also stay within its Machine's addresses. If a node has
    other names or addresses, list all of them in its ``addresses``.
  - >-
    Approvals - in ``new_nodes``, a name that has a Node, even a dead one, takes no place. Delete the Node, or give the
    name in ``nodes``.
  - >-
    Approvals - in ``new_nodes`` on OpenShift, a node that another approver lets in takes no place. To wait for such
    nodes, use ``node_wait`` or ``approve=serving``.
  - >-
    Audits - an audit that could not judge a node now fails, and ``nodegate_audit_success`` is 0. Gather what the message
    names. To pass as before, add the code ``check-unknown`` to ``accept``, with a ``reason`` and an ``until``.
  - >-
    Checks - ``pods`` fails a node on which any DaemonSet's pod is failing while it is Ready on another node. It also
    waits for a CSI driver or a device resource that every other node of the same kind has. To leave a DaemonSet out,
    name it in ``skip_daemonsets``.
  - >-
    Checks - ``probe_pod`` defaults to ``auto``, so a short-lived pod runs on each node wherever the rights and an image
    are there, and a node whose Services or DNS are dead fails. To start nothing, as before, set ``probe_pod: false``.
  - >-
    Inputs - a ``nodegate_*`` variable that is misspelt or has no effect is refused, where it is given to one playbook or
    role alone. Leave it out, or move it to the inventory. A file given with ``-e @`` may still carry the budgets and the
    bundle's settings to every playbook.
  - >-
    Inputs - an empty value is refused where it used to mean the default cluster, every node or one check less. Leave it
    out, or use ``default(omit)``. For no operators, write ``[]``.
  - >-
    Inputs - ``accept`` and ``require`` take only a list of dicts, and ``pools`` only names, ``all`` or ``[]``. Put a
    single dict into a list, give JSON as ``-e '{"nodegate_accept": [...]}'``, and write ``all`` for ``true``.
  - >-
    Scaleup - ``nodegate_resume`` takes a live Node for a host's own only by its boot ID or machine ID. Let the host
    answer over SSH, or give ``ansible_machine_id``.
  - >-
    Scaleup - it stops with ``node-dead`` where another machine's dead Node has a host's name, even if openshift-ansible
    would not have noticed. Add ``-e nodegate_replace=true``.
removed_features:
  - The internal module ``host_diagnostics`` is gone. Use the role ``diagnostics``.
security_fixes:
  - >-
    Approvals - a serving CSR is refused if a former machine of the same name left it behind. It is also refused if it
    holds a name or address of a Service or a pod, a name under the ingress domain, or a virtual IP of the cluster, even
    where the Node lists that.
  - >-
    Secrets - the arguments, environment, probe commands and annotations of pods and DaemonSets outside ``openshift-*``
    and ``kube-system`` no longer reach a bundle, a timeline or a result. If you published bundles of 1.1.0 or earlier,
    for example under ``ARTIFACT_DIR``, change the secrets that such pods on the gated nodes held in those fields.
  - >-
    Secrets - more are masked in logs, among them activation keys, ``--user NAME:PASSWORD``, ``--key``, a password on the
    line after its name, ``Pwd=``, XML elements, any scheme of ``Authorization``, webhooks, and the flags of common
    database clients.
bugfixes:
  - >-
    Approvals - ``new_nodes`` takes up a node whose run was killed between its two CSRs, and gives no place to an
    abandoned CSR. If it comes up short, it says why, and prints a command that names the nodes that joined.
  - >-
    Audits - the documented alert went quiet on the second night of a fault under ``fail_on_new``. In your copy of the
    rule, replace ``status="open"`` with ``status!="accepted"``.
  - Audits - accepting a node's findings also accepts what follows from them alone, such as a Progressing operator.
  - >-
    Audits - files that lack a namespace, a Node or a pool, are cut short, or were taken without ``-A`` no longer pass or
    blame a node. A must-gather without Leases, or a hosted cluster's without pools, no longer leaves every node unknown.
  - >-
    Audits - the folder or the bundle of a failed gate audits as that failure, and of several must-gathers the newest by
    its timestamp is read.
  - >-
    Audits - a network pod's restarts in its node's first hour are no warning, a refused audit keeps its ``cluster``
    label, and the platform of an OKE cluster is ``oci``.
  - >-
    Budgets - copies of a report, resumed runs, upgrades and the control plane no longer count as joins, and a pod's later
    restart no longer lengthens one. A ``source`` with nothing to read is refused, where the live cluster used to answer.
  - >-
    Causes - a disconnected cluster's failed pull is put down to what its mirror said. A guess must concern the failing
    object and be newer than its last progress. Long lines are cut around their reason, and no longer lose a log.
  - >-
    Checks - nodes that are broken alike no longer excuse each other, and a verdict no longer depends on a node's batch or
    its age.
  - >-
    Checks - a loss of traffic stands until newer proof overturns it. A lost right, a silent peer, a gateway's answer or a
    lucky route no longer passes a node, and a fault that begins within ``stable_for`` is found.
  - >-
    Checks - a healthy node is no longer failed by a network policy, by a pod that answers only on the API server's own
    node, or by a pod that got its sandbox at the second try. The probe pod gets through OpenShift's admission.
  - >-
    Checks - the gate waits for the taints of the node readiness controller, Gardener and nidhogg, and for a pool's first
    OS image. It fails a node with a condition such as ``KernelDeadlock`` or ``ReadonlyFilesystem``.
  - >-
    Checks - where a host's machine ID is known, a Node that another machine registered under its name fails with
    ``node-is-another-machine``. ``nodes_gone`` no longer passes while the Node is there under another form of its name.
  - >-
    Inputs - an ``-e`` that Ansible cuts at a space, such as ``nodegate_nodes=a, b``, is refused. A wrong option of the
    gate is refused before any host is changed.
  - >-
    Inputs - ``nodegate_previous_boot_id`` and ``nodegate_node_addresses`` apply to a single node in ``nodegate_nodes``,
    and are refused beside several. ``scaleup`` and ``upgrade`` gate their own hosts, whatever ``nodegate_nodes`` the
    inventory has. The role ``diagnostics`` obeys ``nodegate_host_diagnostics``.
  - >-
    Output - JUnit skips a check that was never reached, could not be judged or is not proven. One host that never booted
    used to fail nearly every case.
  - Output - a run on a full disk moves to a place with room. If the disk fills later, JUnit still has the true verdict.
  - >-
    Preflight - it no longer stops hosts where ``api-int`` resolves only on an installed node, as with virtual addresses
    on bare metal, vSphere and OpenStack, or where the kubeconfig points at a tunnel on the controller.
  - >-
    Preflight - the MTU is judged on the interface of the node's address. An MTU or a clock that the install may mend is
    only a warning.
  - >-
    Waiting - ``fail_fast`` no longer gives up on what an earlier try left, on a node that makes progress, or on a line
    about another container. It does end a crash loop over an MTU that is too small.
