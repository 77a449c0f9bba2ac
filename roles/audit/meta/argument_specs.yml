---
argument_specs:
  main:
    short_description: Audit which nodes are really ready
    description:
      - Prints a table and writes the reports. The result is left in C(nodegate_audit).
      - Every option of M(nodegate.scaleup.readiness_info) is a variable C(nodegate_<option>), credentials and the
        proxy included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_delegate_to:
        type: str
        default: localhost
        description: The host that talks to the API server, such as a bastion.
      nodegate_fail_on:
        type: str
        default: error
        choices:
          - error
          - warning
          - info
          - never
        description: The least severity of a finding that fails the play.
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
      nodegate_nodes:
        type: raw
        description: Node names, as a list or as one text with commas. Case, spaces, a trailing dot and C(node/)
          in front do not matter.
      nodegate_selector:
        type: raw
        description: Labels that choose the nodes instead of C(nodegate_nodes), in kubectl's syntax or as a dict.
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
      nodegate_bootstrap_identities:
        type: list
        elements: str
        description: Who else may file a client CSR, besides OpenShift's and kubeadm's bootstrappers. Users, or
          C(group:NAME).
      nodegate_timeout:
        type: raw
        description: The most that the look at a live cluster may take. Defaults to V(60s).
      nodegate_source:
        type: path
        description: Audit a bundle or a must-gather instead of a live cluster. A folder, a folder above it, or
          a tar archive.
      nodegate_baseline:
        type: path
        description: An earlier C(report.json), or a folder of reports, against which to show what changed.
    examples: |
      - name: Audit which nodes are really ready
        hosts: localhost
        gather_facts: false
        roles:
          - role: nodegate.scaleup.audit
            nodegate_fail_on: warning
