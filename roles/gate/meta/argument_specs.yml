---
argument_specs:
  main:
    short_description: Approve the hosts' CSRs and wait until their nodes are really usable
    description:
      - One wait for the whole batch. Only the hosts whose node failed fail, after their diagnostics are gathered.
      - Each host is left with its own result in C(nodegate_result).
      - Every option of M(nodegate.scaleup.node_gate) is a variable C(nodegate_<option>), credentials and the proxy
        included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_node_name:
        type: str
        description: The name of the host's node. Defaults to C(ansible_nodename) in lower case, else the inventory
          name.
      nodegate_node_addresses:
        type: raw
        description: The only addresses, besides its name, that the node's serving CSR may hold.
      nodegate_delegate_to:
        type: str
        default: localhost
        description: The host that talks to the API server, such as a bastion.
      nodegate_host_diagnostics:
        type: bool
        default: true
        description: Gather diagnostics over SSH from a host whose node failed.
      nodegate_kubeconfig:
        type: raw
        description: A path, a list of paths or a dict. Defaults to C(openshift_kubeconfig_path), then as for kubectl.
      nodegate_context:
        type: str
        description: The context to use instead of the current one.
      nodegate_host:
        type: str
        description: The API server's URL.
      nodegate_validate_certs:
        type: bool
        description: Whether to verify the API server's certificate.
      nodegate_ca_cert:
        type: path
        description: The file of the API server's certificate authority.
      nodegate_client_cert:
        type: path
        description: The file of a client certificate.
      nodegate_client_key:
        type: path
        description: The file of that certificate's key.
      nodegate_no_proxy:
        type: str
        description: Hosts, domains and CIDRs to reach without any proxy, with commas between.
      nodegate_impersonate_user:
        type: str
        description: A user to act as.
      nodegate_impersonate_groups:
        type: list
        elements: str
        description: Groups to act as.
      nodegate_report_dir:
        type: path
        description: Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(./nodegate-reports).
      nodegate_timeout:
        type: raw
        description: The hard limit on waiting, in seconds or as a text such as V(90s), V(10 min) or V(1h30m). A
          C(nodegate_stable_for) window that is open when it strikes may finish. Defaults to V(30m).
      nodegate_stall_timeout:
        type: raw
        description: Give up on a node after this long without progress. V(0) turns that off. Defaults to V(10m).
      nodegate_stable_for:
        type: raw
        description: All checks must hold together, unbroken, for this long. Defaults to V(30s).
      nodegate_observe_after:
        type: raw
        description: After a failure, look on for up to this long and report how late the node was. It stays a failure.
          Defaults to V(0).
      nodegate_progress:
        type: bool
        description: Print a line for each milestone, and a status every 30 seconds. Not on a bastion or under C(async).
          Defaults to V(true).
      nodegate_bundle:
        type: bool
        description: Gather a bundle when the wait fails. Defaults to V(true).
      nodegate_bundle_timeout:
        type: raw
        description: The bundle's own budget. Defaults to V(60s).
      nodegate_bundle_max_mb:
        type: int
        description: The most that objects, logs and journals may take up, in MiB. Defaults to V(100).
      nodegate_archive:
        type: bool
        description: Also pack a run that has a bundle into C(bundle.tar.gz). Defaults to V(false).
      nodegate_skip_checks:
        type: raw
        description: Checks to leave out, from V(registered), V(live), V(ready), V(serving), V(network), V(machine_config),
          V(schedulable) and V(operators).
      nodegate_require:
        type: raw
        description: More checks, each a dict with C(name) and C(query). The query is JMESPath over C(node), the
          list C(pods) of that node, and C(operators) by name, and must be true.
      nodegate_nodes:
        type: raw
        description: Node names to take instead of the hosts' own.
      nodegate_selector:
        type: raw
        description: Labels that choose the nodes instead of C(nodegate_nodes), in kubectl's syntax or as a dict.
      nodegate_count:
        type: int
        description: Wait until at least this many nodes match C(nodegate_selector), old ones included. One if left
          out.
      nodegate_daemonsets:
        type: raw
        description: More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node.
      nodegate_operators:
        type: raw
        description: The ClusterOperators that must be healthy. Names, V(all), or an empty list.
      nodegate_bootstrap_identities:
        type: list
        elements: str
        description: Who else may file a client CSR, besides OpenShift's and kubeadm's bootstrappers. Users, or
          C(group:NAME).
      nodegate_approve:
        type: list
        elements: str
        choices:
          - client
          - serving
        description: The kinds of CSR to approve. With C(nodegate_selector), no client CSR is ever approved. Defaults
          to V([client, serving]).
      nodegate_hosts_are_up:
        type: bool
        description: Start the stall clock at once, and not at a node's first CSR. Defaults to V(false).
    examples: |
      - name: Approve the hosts' CSRs and wait until their nodes are really usable
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.gate
            nodegate_timeout: 20m
