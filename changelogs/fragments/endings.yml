---
minor_changes:
  - A run ends on each cause once, with its nodes, what to do and the report, within 120 columns. That replaces the table
    of hosts. A pass says what is not proven, and how to prove it.
  - The playbook ``gate`` runs at most 8 tasks, and only one of them for each host that passes and whose name is known.
  - The data for ``set_stats`` has an entry for each node, also where an option names the nodes, with the checks that
    are ``unproven``. The playbooks also hand over a refusal.
  - Under ansible-runner and AWX, reports go among the job's artifacts, unless ``report_dir`` or ``ARTIFACT_DIR`` is set.
  - The result has ``report.page``, which is null where the page could not be written.
  - A failed host's journals are gathered side by side with the cluster's evidence, and count in the one diagnosis. The
    role ``diagnostics`` now obeys ``nodegate_host_diagnostics``.
bugfixes:
  - JUnit skips a check that was never reached, could not be judged or is not proven. One host that never booted failed
    nearly every check's case.
  - A run whose report folder is on a full disk moves to a place with room. If the disk fills later, the JUnit file gives
    the true verdict and not "cut off", and only files that exist are named.
