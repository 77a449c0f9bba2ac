---
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py and tools/generate/roles.py. Do not edit.
argument_specs:
  main:
    short_description: Approve the hosts' CSRs and wait until their nodes are really usable
    version_added: 1.0.0
    description:
      - One wait for the whole batch. Only the hosts whose node failed fail, after their diagnostics
        are gathered.
      - Each host is left with its own result in C(nodegate_result).
      - Hosts share a wait where their C(nodegate_*) variables, C(environment), C(module_defaults)
        and delegate agree. A host whose own variable is wrong fails alone.
      - Every option of M(nodegate.scaleup.node_gate) is a variable C(nodegate_<option>), credentials
        and the proxy included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_node_name:
        description:
          - The name of the host's node. Defaults to C(ansible_nodename) in lower case, else
            the inventory name.
        type: str
      nodegate_node_addresses:
        description:
          - The only addresses, besides its name, that the node's serving CSR may hold.
        type: raw
      nodegate_previous_boot_id:
        description:
          - The node's boot ID from before a reboot. A Node that still reports it is not Ready.
        type: str
        version_added: 2.0.0
      nodegate_delegate_to:
        description:
          - The host that talks to the API server, such as a bastion.
        type: str
        default: localhost
      nodegate_host_diagnostics:
        description:
          - Gather diagnostics over SSH from a host whose node failed.
        type: bool
        default: true
      nodegate_kubeconfig:
        description:
          - A path, a list of paths or a dict. Defaults to C(openshift_kubeconfig_path), then
            as for kubectl.
        type: raw
      nodegate_context:
        description:
          - The context to use instead of the current one. Or set E(K8S_AUTH_CONTEXT).
        type: str
      nodegate_host:
        description:
          - The API server's URL. Or set E(K8S_AUTH_HOST).
        type: str
      nodegate_validate_certs:
        description:
          - Whether to verify the API server's certificate. Or set E(K8S_AUTH_VERIFY_SSL).
        type: bool
      nodegate_ca_cert:
        description:
          - The file of the API server's certificate authority. Or set E(K8S_AUTH_SSL_CA_CERT).
        type: path
      nodegate_client_cert:
        description:
          - The file of a client certificate. Or set E(K8S_AUTH_CERT_FILE).
        type: path
      nodegate_client_key:
        description:
          - The file of that certificate's key. Or set E(K8S_AUTH_KEY_FILE).
        type: path
      nodegate_no_proxy:
        description:
          - Hosts, domains and CIDRs to reach without any proxy, with commas between. Or set
            E(K8S_AUTH_NO_PROXY).
        type: str
      nodegate_impersonate_user:
        description:
          - A user to act as. Or set E(K8S_AUTH_IMPERSONATE_USER).
        type: str
      nodegate_impersonate_groups:
        description:
          - Groups to act as. Or set E(K8S_AUTH_IMPERSONATE_GROUPS).
        type: list
        elements: str
      nodegate_report_dir:
        description:
          - Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(nodegate-reports)
            among the artifacts of an ansible-runner job, else C(./nodegate-reports).
        type: path
      nodegate_report_mode:
        description:
          - The permissions of the report's files, in octal and in quotes, such as V(0644).
            If left out, only their owner may read them; under E(ARTIFACT_DIR) the umask decides.
          - It also takes V(644), or a symbolic mode such as C(u=rw,go=r), which starts from
            0600. Whoever may read the files may enter their folders.
        type: raw
        version_added: 1.1.0
      nodegate_junit_cases:
        description:
          - The test cases in the JUnit file. V(checks) gives one for each check and one for
            the run, with names that never change. V(nodes) gives cases that are named after
            the nodes.
          - For a wait, V(nodes) also gives each node's verdict as C(NAME stable). A failure
            that none of its cases shows adds C(cluster run). If the whole file does not fit
            on the disk, it holds only the run's case.
          - Defaults to V([checks, nodes]).
        type: list
        elements: str
        choices: [checks, nodes]
        version_added: 1.1.0
      nodegate_timeout:
        description:
          - The hard limit on waiting, in seconds or as a text such as V(90s), V(10 min) or
            V(1h30m). A C(nodegate_stable_for) window that is open when it strikes may finish.
          - A node that runs into it gets the finding C(still-progressing) if nothing looks
            wrong, and its last progress lies within five minutes and in the second half of
            the wait.
          - Defaults to V(30m).
        type: raw
      nodegate_stall_timeout:
        description:
          - Give up on a node after this long without progress. V(0) turns that off.
          - Defaults to V(10m).
        type: raw
      nodegate_stable_for:
        description:
          - All checks must hold together, unbroken, for this long.
          - The window starts again after a reboot, a new registration, a restart of a DaemonSet's
            pod, a new reason why a check is not proven, or a time in which the gate could not
            see. A node that breaks after its pass, while others are awaited, must pass anew.
          - Defaults to V(30s).
        type: raw
      nodegate_observe_after:
        description:
          - After a failure, look on for up to this long and report how late the node was. It
            stays a failure.
          - The node's CSRs are no longer approved meanwhile.
          - Defaults to V(0).
        type: raw
      nodegate_fail_fast:
        description:
          - Give up on a node once a cause that cannot heal by itself has stood for 60 seconds.
            An image pull, a slow start or an unknown cause never ends the wait early.
          - The node's C(ended_by) is then V(stalled).
          - Defaults to V(false).
        type: bool
        version_added: 1.1.0
      nodegate_progress:
        description:
          - Print a line for each milestone, and a status every 30 seconds. Not on a bastion
            or under C(async).
          - With many nodes the lines are merged. The task keyword C(no_log) turns them off
            too.
          - Defaults to V(true).
        type: bool
      nodegate_bundle:
        description:
          - Gather a bundle when the wait fails.
          - Defaults to V(true).
        type: bool
      nodegate_bundle_timeout:
        description:
          - The bundle's own budget.
          - If the API server is gone, the bundle holds the last state that was seen.
          - Defaults to V(60s).
        type: raw
      nodegate_bundle_max_mb:
        description:
          - The most that objects, logs and journals may take up, in MiB.
          - Defaults to V(100).
        type: int
      nodegate_archive:
        description:
          - Also pack a run that has a bundle into C(bundle.tar.gz).
          - Defaults to V(false).
        type: bool
      nodegate_skip_checks:
        description:
          - Checks to leave out, from V(registered), V(live), V(ready), V(serving), V(network),
            V(pods), V(traffic), V(machine_config), V(schedulable) and V(operators). Leaving
            out V(network) or V(ready) also leaves out V(pods) and V(traffic).
        type: list
        elements: str
      nodegate_require_proof:
        description:
          - A check that is not proven fails the node. C(nodegate_skip_checks) still leaves
            one out.
          - Defaults to V(false).
        type: bool
        version_added: 2.0.0
      nodegate_require:
        description:
          - More checks, of your own.
          - Unlike in plain JMESPath, the number 0 and the text C(False) are false. It costs
            one more watch for each node. In a bundle, a query sees only those fields of a pod
            that the bundle keeps.
          - A list of dicts with C(name) and C(query).
        type: raw
      nodegate_known_failures:
        description:
          - A YAML file of your own known failures, which are looked for in the logs along with
            the built-in ones.
        type: path
        version_added: 1.1.0
      nodegate_nodes:
        description:
          - Node names to take instead of the hosts' own.
        type: raw
      nodegate_selector:
        description:
          - Labels that choose the nodes instead of C(nodegate_nodes), in kubectl's syntax or
            as a dict.
        type: raw
      nodegate_machinesets:
        description:
          - MachineSets whose Machines' nodes are meant, instead of C(nodegate_nodes). A list
            of dicts with C(name) and, if you like, C(replicas). Or one text such as V(workers-a=3,workers-b).
          - A module that waits first scales the set up to C(replicas), and refuses a lower
            number than the set has.
          - A set is scaled once. If an autoscaler then takes it below C(replicas), the run
            fails with C(machineset-short).
          - In the result, a Machine that never asked to join has the Machine's name, and a
            set that lacks Machines is C(machineset/NAME). To learn whether a silent Machine's
            user data exists, the user needs C(get) on that Secret, which none of our ClusterRoles
            grants. Only its metadata is requested.
        type: raw
        version_added: 2.0.0
      nodegate_nodes_config:
        description:
          - The C(nodes-config.yaml) of C(oc adm node-image create). Its hosts count as C(nodegate_nodes),
            each pinned to the static addresses that the file gives it.
          - It may also be the file's folder.
        type: path
        version_added: 2.0.0
      nodegate_count:
        description:
          - Wait until at least this many nodes match C(nodegate_selector), old ones included.
            One if left out.
          - The gate warns if there were enough at the start.
        type: int
      nodegate_daemonsets:
        description:
          - More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node.
            V(all) requires every DaemonSet that should run there.
        type: list
        elements: str
      nodegate_skip_daemonsets:
        description:
          - DaemonSets that the check V(pods) leaves out, as globs over C(namespace/name).
          - Defaults to V([]).
        type: list
        elements: str
        version_added: 2.0.0
      nodegate_operators:
        description:
          - The ClusterOperators that must be healthy. Names, V(all), or an empty list.
          - Defaults to C(network) where the cluster has ClusterOperators, and to none for M(nodegate.scaleup.node_wait).
        type: list
        elements: str
      nodegate_probe_pod:
        description:
          - Whether to run a short-lived, unprivileged pod on the node. It tries pods on other
            nodes, full-size packets both ways, a Service address and the cluster's DNS. It
            needs the ClusterRole C(nodegate-probe).
          - With V(auto) it runs wherever the rights and an image are there, and else Services
            and DNS are not proven. With V(true) the node fails where it cannot be run. With
            V(false) it is never run.
          - It meets the restricted Pod Security Standard, has no token, and tolerates every
            taint. At most 40 start at a time. After a loss, the same pod runs on other nodes
            for comparison.
          - It needs no right to C(pods/exec) or C(pods/log).
          - Defaults to V(auto).
        type: raw
        version_added: 1.1.0
      nodegate_probe_image:
        description:
          - The image for C(nodegate_probe_pod). Defaults to that of the node's C(network-check-target)
            pod, and is needed where there is none.
          - Any image with C(bash) will do.
        type: str
        version_added: 1.1.0
      nodegate_probe_namespace:
        description:
          - An existing namespace for C(nodegate_probe_pod) and C(nodegate_test_pods). If left
            out, the run makes one and removes it.
          - It must let the pod's traffic out, and on OpenShift have no node selector that the
            node fails. What a killed run has left is removed by the next run with the same
            value.
        type: str
        version_added: 1.1.0
      nodegate_hold:
        description:
          - Taint each joining node C(nodegate.scaleup/hold:NoSchedule) before it can take a
            pod, and lift that at its pass. A node that fails stays held, and one that was in
            service before the run is never held. It needs the ClusterRole C(nodegate-hold),
            as C(nodegate_release) and C(nodegate_test_pods) do.
          - A good node does not wait for a broken one, though in a large batch it waits up
            to a minute for the others. A node that breaks later in the run is held again. Other
            taints are never lost.
          - A failure's cause is in the annotation C(nodegate.scaleup/hold-cause) and in a C(NodeHeld)
            Event, and the command to release the node is in the annotation C(nodegate.scaleup/hold).
            The annotations stay until the node passes a gate with this option. A gate that
            still waits for the node puts a removed taint back.
          - Defaults to V(false).
        type: bool
        version_added: 2.0.0
      nodegate_release:
        description:
          - Your own holds, to lift at a node's pass, as taint keys and the word V(cordon).
            They do not fail V(schedulable) meanwhile.
          - The Machine API puts a Machine's own taints back, which fails the node with C(hold-came-back).
          - Defaults to V([]).
        type: list
        elements: str
        version_added: 2.0.0
      nodegate_test_pods:
        description:
          - Pod manifests, as a list of dicts or of YAML texts. Each must succeed on the node
            before it passes, and is then removed. One that names no namespace runs where the
            probe pod does.
          - A run takes at most 20. The API server checks each in a dry run before anything
            is approved. They start once the node's other checks hold, and again after a reboot.
          - The gate pins each to the node, has it tolerate every taint, and sets a deadline
            and the restart policy C(Never). A pod whose own selector rules the node out fails
            the node.
          - Defaults to V([]).
        type: raw
        version_added: 2.0.0
      nodegate_upgrading:
        description:
          - The nodes are being upgraded. A node that is Done on its desired machine config
            then passes V(machine_config), although its pool has moved on to a newer one.
          - Defaults to V(false).
        type: bool
        version_added: 1.1.0
      nodegate_bootstrap_identities:
        description:
          - Who may file a client CSR besides OpenShift's and kubeadm's bootstrappers. Users,
            or C(group:NAME).
          - Defaults to V([]).
        type: list
        elements: str
      nodegate_approve:
        description:
          - The kinds of CSR to approve. With C(nodegate_selector), no client CSR is ever approved.
          - Defaults to V([client, serving]).
        type: list
        elements: str
        choices: [client, serving]
      nodegate_hosts_are_up:
        description:
          - Start the stall clock at once, and not at a node's first CSR.
          - Defaults to V(false).
        type: bool
      nodegate_new_nodes:
        description:
          - For hosts whose names are not known, beside or instead of C(nodegate_nodes).
          - Up to C(count) matching names that ask to join, and are no Node's yet, are treated
            as C(nodegate_nodes). Where more names are waiting than places are left, none of
            them is approved.
          - A name keeps its place once its client CSR is approved, even if that CSR is then
            deleted. So does a node that an earlier run left between its two CSRs. A CSR that
            is refused, or over 16 minutes old, takes no place. A name that asks after all places
            are taken stays pending, with the warning C(places-taken).
          - On OpenShift the cluster's approver has 5 seconds to go first, and a name that it
            lets in takes no place, unless this task approves no client CSRs. Elsewhere such
            a name takes one, since kubeadm approves them all.
          - A dict with C(pattern), C(count) and C(networks).
        type: raw
        version_added: 1.1.0
    examples: |
      - name: Approve the hosts' CSRs and wait until their nodes are really usable
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.gate
            nodegate_timeout: 20m
