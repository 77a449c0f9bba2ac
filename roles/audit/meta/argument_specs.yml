---
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py and tools/generate/roles.py. Do not edit.
argument_specs:
  main:
    short_description: Audit which nodes are really ready
    version_added: 1.0.0
    description:
      - Prints a table and writes the reports. The result is left in C(nodegate_audit).
      - Each host of the play stands for a cluster, and none is contacted over SSH. Hosts with
        the same options share one audit and one row. Sources of files are read side by side,
        one for each CPU. Under C(serial), each batch ends on the table so far.
      - Every option of M(nodegate.scaleup.readiness_info) is a variable C(nodegate_<option>),
        credentials and the proxy included.
    author: nodegate.scaleup maintainers
    options:
      nodegate_delegate_to:
        description:
          - The host that talks to the API server, such as a bastion.
        type: str
        default: localhost
      nodegate_hosts:
        description:
          - For the playbook C(audit). Inventory hosts that each stand for a cluster, with its
            own C(nodegate_kubeconfig), C(nodegate_context) or C(nodegate_source).
        type: raw
        version_added: 1.1.0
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
          - Node names, as a list or as one text with commas. Case, spaces, a trailing dot and
            C(node/) do not matter.
          - An entry may be a dict with C(name), C(addresses) and C(previous_boot_id). A serving
            CSR must then stay within those addresses, and a Node that still reports that boot
            does not count as Ready.
          - With the host's C(machine_id), a Node that reports another is not the host's, unless
            it reports the host's C(boot_id). The roles fill in both where they know them.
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
      nodegate_bootstrap_identities:
        description:
          - Who may file a client CSR besides OpenShift's and kubeadm's bootstrappers. Users,
            or C(group:NAME).
          - Defaults to V([]).
        type: list
        elements: str
      nodegate_source:
        description:
          - Files to audit instead of a live cluster. A bundle, a must-gather, an Insights archive,
            a troubleshoot.sh bundle, the output of C(oc adm inspect), C(oc get) or C(kubectl
            cluster-info dump), or a folder of lists such as OpenShift CI's gather-extra leaves.
          - Give the file, its folder, a folder above it, or a tar or zip archive, which may
            hold another archive. A zip must be stored or deflated, and not encrypted.
          - Objects may be JSON or YAML, in UTF-8 or UTF-16, and several lists may be appended
            to one file. Comments and C(oc)'s warnings are passed over. Files and tar archives
            may be packed with gzip, bzip2, xz or zstd. Before Python 3.14, zstd needs C(backports.zstd).
          - Given the C(timeline.jsonl) of an earlier run, it says what today's rules make of
            that run's end, with that run's options except for those that you give. The folder
            of a failed run audits as that failure.
          - Logs are read from where each form keeps them, such as a must-gather's C(nodes/N/N_logs_kubelet.gz),
            and gather-extra's C(pods/NS_POD_CONTAINER.log.gz) and C(nodes/N/journal.gz).
        type: path
      nodegate_baseline:
        description:
          - An earlier C(report.json), or a folder of reports, against which to show what changed.
          - Only a report of the same cluster counts, so a fleet can share one folder. A cluster
            is known by its ID, else by its oldest Nodes' UIDs, else by its URL, else by most
            of its node names. The newest audit of the same nodes is taken, else the newest
            audit, else any other report.
        type: path
      nodegate_fail_on:
        description:
          - The least severity of a finding that fails the audit, and with it the play of the
            role C(audit). A node that could not be judged is an error.
        type: str
        choices: [error, warning, info, never]
        version_added: 2.0.0
        default: error
      nodegate_fail_on_new:
        description:
          - Only findings that C(nodegate_baseline) lacks can fail the audit.
          - Findings are compared by code, node, subject and severity. With no baseline yet,
            every finding is new. A check that could not be judged is never excused, nor is
            a finding whose acceptance ran out.
          - Defaults to V(false).
        type: bool
        version_added: 1.1.0
      nodegate_accept:
        description:
          - Findings to live with. Such a finding is shown as accepted, and fails nothing until
            a date.
          - Its node is still not ready. What follows from accepted nodes alone, such as a Progressing
            network operator, is accepted with them.
          - A list of dicts with C(code), C(node), C(reason) and C(until).
          - Defaults to V([]).
        type: raw
        version_added: 1.1.0
      nodegate_metrics_file:
        description:
          - Also write the audit to this file in Prometheus' text format. The file is replaced
            atomically.
          - Its mode is 0644. The role writes it on the controller, and the module where it
            runs. A file that cannot be written is a notice.
          - The label C(cluster) is the inventory name of a host that has an audit to itself,
            and else the source or the API server's URL. A run that cannot read its kubeconfig
            keeps the label of the run before.
        type: path
        version_added: 1.1.0
      nodegate_timeout:
        description:
          - The most that the look at a live cluster may take.
          - An audit waits only where a Ready node's Lease looks old, for up to 12 seconds,
            since a renewal tells a wrong clock from a dead kubelet.
          - Defaults to V(60s).
        type: raw
    examples: |
      - name: Audit which nodes are really ready
        hosts: localhost
        gather_facts: false
        roles:
          - role: nodegate.scaleup.audit
            nodegate_fail_on: warning
