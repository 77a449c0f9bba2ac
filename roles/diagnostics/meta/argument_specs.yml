---
argument_specs:
  main:
    short_description: Gather a bundle from the cluster and from the hosts
    description:
      - One bundle for the whole batch. Each host is left with its own findings in C(nodegate_result).
      - Every option of M(nodegate.scaleup.diagnostics) is a variable C(nodegate_<option>), credentials and the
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
      nodegate_report_dir:
        type: path
        description: Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(./nodegate-reports).
      nodegate_bundle_timeout:
        type: raw
        description: The bundle's own budget. Defaults to V(60s).
      nodegate_bundle_max_mb:
        type: int
        description: The most that objects, logs and journals may take up, in MiB. Defaults to V(100).
      nodegate_archive:
        type: bool
        description: Also pack a run that has a bundle into C(bundle.tar.gz). Defaults to V(false).
      nodegate_nodes:
        type: raw
        description: Node names to take instead of the hosts' own.
      nodegate_selector:
        type: raw
        description: Labels that choose the nodes instead of C(nodegate_nodes), in kubectl's syntax or as a dict.
      nodegate_daemonsets:
        type: raw
        description: More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node.
      nodegate_operators:
        type: raw
        description: The ClusterOperators that must be healthy. Names, V(all), or an empty list.
    examples: |
      - name: Gather a bundle from the cluster and from the hosts
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.diagnostics
            nodegate_archive: true
