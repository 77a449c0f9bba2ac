---
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py and tools/generate/roles.py. Do not edit.
argument_specs:
  main:
    short_description: Fail in seconds on what would fail a scaleup
    version_added: 1.0.0
    description:
      - It contacts the hosts only where C(nodegate_preflight_checks) has V(hosts). The result
        is left in C(nodegate_preflight).
      - It asks each host's own cluster, and fails the hosts of a cluster together.
      - Every option of M(nodegate.scaleup.preflight_info) is a variable C(nodegate_<option>),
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
      nodegate_nodes:
        description:
          - Node names to take instead of the hosts' own.
        type: raw
      nodegate_resume:
        description:
          - A live Node that is proven to be its host's, by the boot ID or the machine ID, is
            no error. The playbook C(scaleup) then gates that host, and does not install it
            again.
          - Defaults to V(false).
        type: bool
        version_added: 2.0.0
      nodegate_replace:
        description:
          - With V(true), a worker's Node that has stopped is no error, and the right to delete
            it is checked. The playbook C(scaleup) then deletes it, once it has been silent
            for five minutes.
          - With V(false), the default beside openshift-ansible, it is an error. If left out,
            a host may take over a dead Node.
        type: bool
        version_added: 2.0.0
      nodegate_approve:
        description:
          - The kinds of CSR that the gate will approve.
          - Defaults to V([client, serving]).
        type: list
        elements: str
        choices: [client, serving]
      nodegate_hold:
        description:
          - The gate's C(hold), whose rights are checked too.
          - Defaults to V(false).
        type: bool
        version_added: 2.0.0
      nodegate_release:
        description:
          - The gate's C(release), whose rights are checked too.
          - Defaults to V([]).
        type: list
        elements: str
        version_added: 2.0.0
      nodegate_test_pods:
        description:
          - The gate's C(test_pods), whose rights are checked too.
          - Defaults to V([]).
        type: raw
        version_added: 2.0.0
      nodegate_probe_namespace:
        description:
          - The gate's C(probe_namespace), whose rights are checked too.
        type: str
        version_added: 2.0.0
      nodegate_preflight_checks:
        description:
          - What to check besides the libraries and the API server.
          - V(hosts) has the role C(preflight) look at each host too. It fails only on what
            is certain to stop the join, and warns of the rest.
          - A right that only helps is a warning. So is an operator that is unhealthy only because
            of other nodes, or that waits for a first worker.
          - Defaults to V([permissions, names, operators]).
        type: list
        elements: str
        choices: [permissions, names, operators, hosts]
      nodegate_report_dir:
        description:
          - Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(nodegate-reports)
            among the artifacts of an ansible-runner job, else C(./nodegate-reports).
        type: path
        version_added: 1.1.0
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
    examples: |
      - name: Fail in seconds on what would fail a scaleup
        hosts: new_workers
        gather_facts: false
        roles:
          - role: nodegate.scaleup.preflight
            nodegate_preflight_checks: [permissions, operators]
