---
ancestor: null
releases:
  1.0.0:
    changes:
      release_summary: The first release, with the gate, the preflight, diagnostics,
        the audit, budgets from earlier runs, and the drop-in for openshift-ansible.
        Reports, timelines and bundles have format version 1.
    release_date: '2026-12-25'
  1.1.0:
    changes:
      bugfixes:
        - A CSR or a dead Node from an earlier try no longer starts the stall clock.
        - A DaemonSet that the network operator has dropped, or lists and never makes,
          is not required.
        - A drain that a PodDisruptionBudget refuses is ``drain-blocked`` at once,
          with the pod's name.
        - A host that never joined could pass under ``run_once``, or beside another
          host with the same node name. Both are refused.
        - A host whose kubelet reaches the API server through a proxy is no longer
          reported as ``host-api-unreachable``.
        - A huge message of an operator could starve the wait, and end it with a false
          ``api-unreachable``. The cost of long messages, of many events and of many
          nodes now grows no faster than the input.
        - A kubeconfig's exec plugin is no longer run for a user who also has a client
          certificate or a user name, as in kubectl.
        - A kubelet's wrong clock is no longer taken for the API server's. Only the
          server's own replies tell the time.
        - A long event or condition is now cut in the middle, so that the reason at
          its end stays in the message.
        - A node that goes through a drain and a reboot, or waits its turn in a pool,
          no longer stalls. A pool that is stuck is reported with the node that holds
          it.
        - A node with the ``UpdateInProgress`` taint, or with a start-up taint of
          Cilium, Cluster API, Karpenter, the autoscaler or a CSI driver, no longer
          passes.
        - A temporary folder that fills up during the wait no longer fails usable
          hosts.
        - A wait warns of a kubelet on another minor version than the control plane.
        - An abandoned serving CSR fails nothing, and ``node_wait`` waits for the
          kubelet's second one.
        - An error in explaining a failure is a listed gap, and no longer ends the
          run.
        - Every node that passed is confirmed once more before the run returns, the
          operators included.
        - Hosts that differed in a task's ``environment``, ``module_defaults`` or
          ``nodegate_delegate_to`` shared one wait, so that one was approved and judged
          in the other's cluster. They now share a wait only where the connection
          is the same.
        - 'Masking no longer destroys evidence. A line that only mentions a private
          key''s marker keeps the log around it, and ``failed to fetch token: Unauthorized``
          and image references on IPv6 registries stay whole.'
        - One host's bad ``nodegate_node_addresses`` no longer fails the whole batch.
        - Restarts from old reboots are no crash loop, and Kuryr is a known network
          plugin.
        - The bundle has journals on plain Kubernetes with ``enableSystemLogQuery``.
        - The first line no longer blames excused nodes, and live nodes are not listed
          among the names that asked.
        - The lanes of nodes with long, similar names no longer carry the same label.
        - The network operator is no longer excused for a DaemonSet of the masters,
          or for one that is down on most older nodes.
        - The playbooks exited 0 having done nothing where ``--limit`` left no host
          or ``--tags`` no task, or where ``nodegate_hosts``, ``nodegate_nodes`` or
          ``nodegate_selector`` was set in the inventory. They now do the job or fail.
        - The preflight only warns where the cluster has no worker for the network
          operator's Deployment yet.
        - The role ``audit`` gave every host the first host's result, even where each
          had a kubeconfig of its own.
        - The role ``preflight`` gave every host the first one's result. It now asks
          each host's cluster.
        - Where ``report_dir`` cannot be written, the reports and the bundle go to
          a folder that can, and the run says where.
        - Without ``openshift_kubeconfig_path``, the playbooks ``scaleup`` and ``upgrade``
          use ``~/.kube/config`` as openshift-ansible does. They used ``KUBECONFIG``,
          which may name another cluster.
        - readiness_info - a ``baseline`` that does not exist yet is a notice and
          no longer an error, and a report of another cluster is no longer taken as
          the baseline.
        - readiness_info - a large list in a must-gather took about 40 times its size
          in memory, and could end in a MemoryError. Lists are now read one item at
          a time.
        - readiness_info - the nodes of a healthy cluster's must-gather were unknown
          and not ready, because a must-gather has no Leases before OpenShift 4.14,
          and no CSR folder once the cluster has no CSRs.
      minor_changes:
        - A catalogue of known failures names the cause of a failed join in plain
          words, from the host's journals, container logs and events, and says what
          to do. Add entries of your own in a YAML file with the option ``known_failures``.
        - A failed preflight, a host that fails before its CSR, and a killed playbook
          leave a failing JUnit file.
        - A join that only ran out of time gets the finding ``still-progressing``.
        - A node's evidence is collected when the gate gives up on it.
        - A node's result has ``reason_codes``, ``taints``, ``kernel`` and ``runtime``.
        - A task that is killed, or refused over an option or its kubeconfig, leaves
          a failing JUnit file that says how far it came.
        - An unknown ``nodegate_*`` variable gets a warning with the nearest name.
        - Each module states what it does in check mode, under ``attributes``, and
          describes the keys of a finding.
        - Each run's folder has ``summary.md``, a bug report to paste, with the causes,
          the time of each step, the inventory hosts and the versions.
        - Everything under ``module_utils`` is private, as the leading underscores
          now show.
        - From a host, the bundle also takes the journals of the kernel and of failed
          units, the kubelet's unit file and proxy, SELinux denials, swap and the
          firewall.
        - 'New check ``pods`` - the platform''s DaemonSets must have a Ready pod on
          the node, and no pod there may be failing to get a sandbox. ``daemonsets:
          all`` requires every DaemonSet.'
        - New check ``traffic`` - the API server asks a pod that the node already
          has, with full-size packets, which finds a blocked overlay (``traffic-blocked``)
          and a wrong MTU (``traffic-mtu``). It needs ``get`` on ``pods/proxy``, so
          apply the ClusterRoles again. Without that right it is skipped, with a notice.
        - New finding codes ``kubelet-logs-error``, ``host-unit-failed``, ``host-disk-low``,
          ``host-mtu-too-small`` and ``check-unanswered``.
        - New options ``probe_pod``, ``probe_image`` and ``probe_namespace`` - a short-lived,
          unprivileged pod on the node also tries another node, a Service (``service-unreachable``)
          and DNS (``dns-failing``). It needs the ClusterRole ``nodegate-probe``.
        - The JUnit file also has a case for the run and one for each check, with
          names that hold no node name. ``junit_cases`` chooses among them.
        - The collection passes Galaxy's importer, and has a documentation site that
          ``antsibull-docs`` builds.
        - The drop-in prints a failed host's result in brief, unless the task registers
          it.
        - The first line of a failure names the cause that the logs hold. A kubelet
          that does not run is followed to the unit that it waits for, a container
          that was stopped to its events, and a request that fails to the kubelet's
          proxy. Lines that a healthy node logs too are left out, and a rare, early
          error is preferred to closing words.
        - The modules ``host_diagnostics``, ``host_enlist``, ``host_gate`` and ``inventory_rescue``
          and the filter ``upstream_playbook`` are marked as internal. They keep their
          names and still work.
        - The option ``fail_fast`` gives up on a node once a cause that cannot heal
          has stood for a minute.
        - The playbook and the role ``audit`` audit a fleet. Each host of ``nodegate_hosts``
          stands for a cluster, all run side by side whatever ``forks`` is, and the
          run ends on one table and one page.
        - The playbooks ``preflight``, ``budget`` and ``settle`` are new. ``diagnose``
          takes ``nodegate_nodes``, and ``gate`` takes ``nodegate_new_nodes``.
        - The playbooks end on a table of hosts, verdicts and causes, and after a
          failure on the command that goes on.
        - The preflight's new check ``hosts`` tries the API server, the config server
          and the registry from each host, and checks its clock, MTU, disk space and
          Python. It needs no Python on the host and changes nothing.
        - The report page has one line for each cause, folds the consequences under
          it, shows each node's milestone times, and fits a narrow window.
        - The role ``gate`` and the drop-in look at a host that has filed no CSR while
          they wait, and not only at the end.
        - The roles hand a short result to ``set_stats`` under the key ``nodegate``.
        - While it waits, the gate says what it suspects, with the quoted line, and
          takes it back when it heals.
        - With ``nodegate_resume`` the playbook ``scaleup`` gates a host whose Node
          is live, and does not install it again.
        - '``new_nodes`` lets in hosts whose names are not known, by a ``pattern``,
          a ``count`` and optional ``networks``. Where more names ask than places
          are left, none is approved. Read in ``docs/approvals.md`` what it trusts.'
        - '``report_mode`` sets the permissions of the reports. Under ``$ARTIFACT_DIR``
          they follow the umask, so that CI can upload them.'
        - budget_info - ``source`` takes all that an audit reads, and ``join_times``
          says how long each join took and where the time went, also for a job that
          never ran the gate. An estimate now starts at the client CSR where that
          still exists, and can be held against ``replay``.
        - operator_wait - ``nodes_gone`` and ``selector_gone`` wait for Nodes to go.
        - readiness_info - ``accept`` and ``fail_on_new`` keep known trouble from
          failing the play, and ``metrics_file`` writes the audit for Prometheus'
          textfile collector.
        - readiness_info - ``source`` also reads a zip, an archive inside a folder
          or another archive, the output of ``oc adm inspect`` and of ``kubectl cluster-info
          dump``, and the folder of lists that OpenShift CI's gather-extra leaves.
          It reads a must-gather's connectivity checks and journals.
        - readiness_info - ``source`` takes a timeline, and tells what today's rules
          make of that run.
      release_summary: This release mends a fault by which the gate could approve
        a serving certificate for any name, so read the security fixes. It proves
        that traffic reaches a node, names root causes from the logs, carries whole
        scaleup jobs, and audits real must-gathers and fleets. Apply the ClusterRoles
        in ``rbac/`` again for the new checks. Playbooks written for 1.0.0 keep working,
        and reports, timelines and bundles keep format version 1.
      security_fixes:
        - A serving CSR could get a certificate for names that the gate never saw,
          such as ``kubernetes.default.svc``, even with ``addresses`` pinned. A request
          with two extension attributes was judged by the first (with ``cryptography``
          42 to 50), while Kubernetes signs the second. It took the credentials of
          a node that a run was approving for. The gate now reads the request's bytes
          itself, and refuses any attribute, extension, encoding or weak key that
          a kubelet's request does not have.
        - If earlier runs approved serving CSRs for hosts that you do not fully trust,
          check the certificates that were issued, not the requests. While a CSR exists
          (about an hour), run ``oc get csr NAME -o jsonpath='{.status.certificate}'
          | base64 -d | openssl x509 -noout -ext subjectAltName``, and compare the
          names with the Node's addresses. Later, use the ``csrs`` in each run's ``report.json``.
          One node with several approved serving CSRs deserves a look, though a single
          one proves nothing. Kubernetes cannot revoke a certificate. A wrong one
          is good until it expires, or until the CA that signed it is replaced.
        - More secrets are masked in bundles, reports and on the console. These are
          logins in URLs with an e-mail address, a bare token, no scheme or JSON's
          escapes; variables as the kubelet, JSON and YAML print them; URL-encoded
          pull secrets; YAML blocks; ``--certificate-key``, ``--creds``, ``curl -u``
          and ``oc login -p``; names such as ``DB_PASS``; cookies; and signed URLs.
          Look for them in any bundle from an earlier release that you have shared.
        - No serving CSR is approved while the ``kubernetes`` Service or its Endpoints
          cannot be listed. 1.0.0 could then approve a certificate for the API server's
          address. A user whose role lacks those two rules of ``nodegate-gate`` now
          gets ``forbidden``.
    fragments:
      - audit.yml
      - certificates.yml
      - connection.yml
      - known-failures.yml
      - masking.yml
      - new-nodes.yml
      - plays.yml
      - publishing.yml
      - reports.yml
      - root-causes.yml
      - summary.yml
      - traffic.yml
      - verdicts.yml
    modules:
      - description: Start the hosts' audits side by side, and sum them up (internal)
        name: audit_fleet
        namespace: ''
      - description: Look on a host for what would stop its join (internal)
        name: host_preflight
        namespace: ''
      - description: Choose the hosts of one of the collection's playbooks (internal)
        name: playbook_start
        namespace: ''
    release_date: '2026-12-25'
  2.0.0:
    changes:
      breaking_changes:
        - Approvals - each DNS name in a serving CSR must begin with the node's host
          name, or be AWS's name for one of its addresses. Where the user may list
          Machines, the CSR must also stay within its Machine's addresses. If a node
          has other names or addresses, list all of them in its ``addresses``.
        - Approvals - in ``new_nodes`` on OpenShift, a node that another approver
          lets in takes no place. To wait for such nodes, use ``node_wait`` or ``approve=serving``.
        - Approvals - in ``new_nodes``, a name that has a Node, even a dead one, takes
          no place. Delete the Node, or give the name in ``nodes``.
        - Audits - an audit that could not judge a node now fails, and ``nodegate_audit_success``
          is 0. Gather what the message names. To pass as before, add the code ``check-unknown``
          to ``accept``, with a ``reason`` and an ``until``.
        - Checks - ``pods`` fails a node on which any DaemonSet's pod is failing while
          it is Ready on another node. It also waits for a CSI driver or a device
          resource that every other node of the same kind has. To leave a DaemonSet
          out, name it in ``skip_daemonsets``.
        - 'Checks - ``probe_pod`` defaults to ``auto``, so a short-lived pod runs
          on each node wherever the rights and an image are there, and a node whose
          Services or DNS are dead fails. To start nothing, as before, set ``probe_pod:
          false``.'
        - 'Inputs - ``accept`` and ``require`` take only a list of dicts, and ``pools``
          only names, ``all`` or ``[]``. Put a single dict into a list, give JSON
          as ``-e ''{"nodegate_accept": [...]}''``, and write ``all`` for ``true``.'
        - Inputs - a ``nodegate_*`` variable that is misspelt or has no effect is
          refused, where it is given to one playbook or role alone. Leave it out,
          or move it to the inventory. A file given with ``-e @`` may still carry
          the budgets and the bundle's settings to every playbook.
        - Inputs - an empty value is refused where it used to mean the default cluster,
          every node or one check less. Leave it out, or use ``default(omit)``. For
          no operators, write ``[]``.
        - Scaleup - ``nodegate_resume`` takes a live Node for a host's own only by
          its boot ID or machine ID. Let the host answer over SSH, or give ``ansible_machine_id``.
        - Scaleup - it stops with ``node-dead`` where another machine's dead Node
          has a host's name, even if openshift-ansible would not have noticed. Add
          ``-e nodegate_replace=true``.
      bugfixes:
        - Approvals - ``new_nodes`` takes up a node whose run was killed between its
          two CSRs, and gives no place to an abandoned CSR. If it comes up short,
          it says why, and prints a command that names the nodes that joined.
        - Approvals - with the check ``serving`` skipped, a run no longer returns just
          before it has approved a serving CSR that it found valid.
        - Audits - a network pod's restarts in its node's first hour are no warning,
          a refused audit keeps its ``cluster`` label, and the platform of an OKE
          cluster is ``oci``.
        - Audits - accepting a node's findings also accepts what follows from them
          alone, such as a Progressing operator.
        - Audits - files that lack a namespace, a Node or a pool, are cut short, or
          were taken without ``-A`` no longer pass or blame a node. A must-gather
          without Leases, or a hosted cluster's without pools, no longer leaves every
          node unknown.
        - Audits - the documented alert went quiet on the second night of a fault
          under ``fail_on_new``. In your copy of the rule, replace ``status="open"``
          with ``status!="accepted"``.
        - Audits - the folder or the bundle of a failed gate audits as that failure,
          and of several must-gathers the newest by its timestamp is read.
        - Budgets - copies of a report, resumed runs, upgrades and the control plane
          no longer count as joins, and a pod's later restart no longer lengthens
          one. A ``source`` with nothing to read is refused, where the live cluster
          used to answer.
        - Causes - a disconnected cluster's failed pull is put down to what its mirror
          said. A guess must concern the failing object and be newer than its last
          progress. Long lines are cut around their reason, and no longer lose a log.
        - Checks - a healthy node is no longer failed by a network policy, by a pod
          that answers only on the API server's own node, or by a pod that got its
          sandbox at the second try. The probe pod gets through OpenShift's admission.
        - Checks - a loss of traffic stands until newer proof overturns it. A lost
          right, a silent peer, a gateway's answer or a lucky route no longer passes
          a node, and a fault that begins within ``stable_for`` is found.
        - Checks - nodes that are broken alike no longer excuse each other, and a
          verdict no longer depends on a node's batch or its age.
        - Checks - the gate waits for the taints of the node readiness controller,
          Gardener and nidhogg, and for a pool's first OS image. It fails a node with
          a condition such as ``KernelDeadlock`` or ``ReadonlyFilesystem``.
        - Checks - where a host's machine ID is known, a Node that another machine
          registered under its name fails with ``node-is-another-machine``. ``nodes_gone``
          no longer passes while the Node is there under another form of its name.
        - Inputs - ``nodegate_previous_boot_id`` and ``nodegate_node_addresses`` apply
          to a single node in ``nodegate_nodes``, and are refused beside several.
          ``scaleup`` and ``upgrade`` gate their own hosts, whatever ``nodegate_nodes``
          the inventory has. The role ``diagnostics`` obeys ``nodegate_host_diagnostics``.
        - Inputs - an ``-e`` that Ansible cuts at a space, such as ``nodegate_nodes=a,
          b``, is refused. A wrong option of the gate is refused before any host is
          changed.
        - Output - JUnit skips a check that was never reached, could not be judged
          or is not proven. One host that never booted used to fail nearly every case.
        - Output - a run on a full disk moves to a place with room. If the disk fills
          later, JUnit still has the true verdict.
        - Preflight - it no longer stops hosts where ``api-int`` resolves only on
          an installed node, as with virtual addresses on bare metal, vSphere and
          OpenStack, or where the kubeconfig points at a tunnel on the controller.
        - Preflight - the MTU is judged on the interface of the node's address. An
          MTU or a clock that the install may mend is only a warning.
        - Waiting - ``fail_fast`` no longer gives up on what an earlier try left,
          on a node that makes progress, or on a line about another container. It
          does end a crash loop over an MTU that is too small.
        - Waiting - a node keeps its stable window while the network operator has
          yet to notice that another node was mended or deleted.
      major_changes:
        - A pass is now a proof. Services and DNS are tried by default. Whatever could
          not be proven is named in the verdict's line and in ``nodes.NAME.unproven``,
          and ``require_proof`` makes it fail the node.
        - '``hold`` keeps ordinary pods off a joining node until it has passed. A
          node that fails stays held, and says why in ``oc describe node`` and in
          an audit. ``release`` lifts your own taints or cordon at a pass, and ``test_pods``
          runs your own pods on the node first. All three need ``rbac/hold.yml``.'
        - '``machinesets`` scales MachineSets up, gates their nodes, and says why
          a Machine has no Node. It needs ``rbac/machines.yml``. ``nodes_config``
          gates the hosts of an image made by ``oc adm node-image create``.'
        - '``nodegate_replace`` lets the playbook ``scaleup`` replace a dead worker.
          It deletes the old Node before the install, and keeps a copy in the report.
          It needs ``rbac/hold.yml``.'
        - '``slowdowns``, from ``budget_info``, says which phase of a join grew slower,
          since when, and which versions changed then. The page plots each phase by
          date, now with openshift-ansible''s install and the phases of Machines.'
      minor_changes:
        - Approvals - ``new_nodes`` may be given together with ``nodes``.
        - Audits - ``deploy/`` has a CronJob for a nightly audit, and the definition
          of an execution environment.
        - Audits - ``readiness_info`` takes ``fail_on`` and returns the verdict as
          ``outcome``. Every output follows it, and so does the new metric ``nodegate_audit_passed``.
        - Audits - they read Insights archives, troubleshoot.sh bundles, zstd, lists
          over 64 MiB, and files as people save them, such as several lists appended
          to one file. For zstd before Python 3.14, install ``requirements.txt`` again.
        - Audits - they warn of Machines without a Node, of MachineSets that are short,
          and on 4.18 of RHEL workers. Apply ``rbac/audit.yml`` again for the right
          to list Machines.
        - Budgets - ``budget_info`` reads reports from zip and tar archives.
        - Causes - a failed node is compared with the healthy nodes of its pool (``nodes.NAME.differs``),
          and its host with one that has passed, whose evidence is then in the bundle
          too. An audit names the odd node out.
        - Causes - failed units are weighed for every failed node, and the first line
          quotes the step at which a unit fails. A line from elsewhere on a host leads
          only where a name, a process ID or the time ties it to the failure.
        - Causes - the built-in known failures are YAML files in ``data/known_failures/``,
          in the same format as your own.
        - Output - ``set_stats`` has an entry for each node, and tells of a refusal
          too. Under ansible-runner and AWX, reports go among the job's artifacts
          unless ``report_dir`` or ``ARTIFACT_DIR`` is set.
        - Output - a run or an audit ends on each cause once, with its nodes, what
          to do and the report, within 120 columns. This replaces the table of hosts,
          and the playbook ``gate`` runs at most 8 tasks.
        - Output - the result has ``report.page``, and a finding has ``command`` and
          ``quote``.
      release_summary: A pass now says what it has proven, and tries Services and
        DNS by default. The gate can hold a node until it has passed, scale MachineSets,
        let in hosts from ``oc adm node-image``, and replace a dead worker. A run
        ends on each cause once, and ``budget_info`` shows which phase of a join has
        grown slower. Before you upgrade, read the breaking changes, above all the
        probe pod that now runs by default, the stricter check ``pods``, and audits
        that fail on a node that they could not judge. If you have published bundles,
        read the security fixes. Reports, timelines and bundles keep format version
        1.
      removed_features:
        - The internal module ``host_diagnostics`` is gone. Use the role ``diagnostics``.
      security_fixes:
        - Approvals - a serving CSR is refused if a former machine of the same name
          left it behind. It is also refused if it holds a name or address of a Service
          or a pod, a name under the ingress domain, or a virtual IP of the cluster,
          even where the Node lists that.
        - Secrets - more are masked in logs, among them activation keys, ``--user
          NAME:PASSWORD``, ``--key``, a password on the line after its name, ``Pwd=``,
          XML elements, any scheme of ``Authorization``, webhooks, and the flags of
          common database clients.
        - Secrets - the arguments, environment, probe commands and annotations of
          pods and DaemonSets outside ``openshift-*`` and ``kube-system`` no longer
          reach a bundle, a timeline or a result. If you published bundles of 1.1.0
          or earlier, for example under ``ARTIFACT_DIR``, change the secrets that
          such pods on the gated nodes held in those fields.
    fragments:
      - 2.0.0.yml
      - release_summary.yml
    modules:
      - description: Delete a dead worker's Node before its host is installed again
          (internal)
        name: dead_node_delete
        namespace: ''
    release_date: '2026-12-29'
