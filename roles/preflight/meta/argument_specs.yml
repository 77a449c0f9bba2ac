---
argument_specs:
  main:
    short_description: Fail in seconds on what would fail a scaleup
    description:
      - Contacts no host. The result is left in C(nodegate_preflight).
      - Every option of M(nodegate.scaleup.preflight_info) is a variable C(nodegate_<option>), credentials and the
        proxy included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_node_name:
        type: str
        description: The name of the host's node. Defaults to C(ansible_nodename) in lower case, else the inventory
          name.
      nodegate_delegate_to:
        type: str
        default: localhost
        description: The host that talks to the API server, such as a bastion.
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
      nodegate_daemonsets:
        type: raw
        description: More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node.
      nodegate_operators:
        type: raw
        description: The ClusterOperators that must be healthy. Names, V(all), or an empty list.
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
      nodegate_approve:
        type: list
        elements: str
        choices:
          - client
          - serving
        description: The kinds of CSR that the gate will approve. Defaults to V([client, serving]).
      nodegate_preflight_checks:
        type: list
        elements: str
        choices:
          - permissions
          - names
          - operators
        description: What to check besides the libraries and the API server. Defaults to V([permissions, names,
          operators]).
    examples: |
      - name: Fail in seconds on what would fail a scaleup
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.preflight
            nodegate_preflight_checks: [permissions, operators]
