---
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py and tools/generate/roles.py. Do not edit.
argument_specs:
  main:
    short_description: Gather a bundle from the cluster and from the hosts
    version_added: 1.0.0
    description:
      - One bundle for the whole batch. Each host is left with its own findings in C(nodegate_result).
      - Every option of M(nodegate.scaleup.diagnostics) is a variable C(nodegate_<option>),
        credentials and the proxy included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_node_name:
        description:
          - The name of the host's node. Defaults to C(ansible_nodename) in lower case, else
            the inventory name.
        type: str
      nodegate_delegate_to:
        description:
          - The host that talks to the API server, such as a bastion.
        type: str
        default: localhost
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
    examples: |
      - name: Gather a bundle from the cluster and from the hosts
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.diagnostics
            nodegate_archive: true
