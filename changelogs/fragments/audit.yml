---
breaking_changes:
  - An audit now fails when it could not judge a node, as ``check-unknown`` is an error, and
    ``nodegate_audit_success`` is then 0. To upgrade, gather what the message names. To go on as before, add
    the code ``check-unknown`` to ``accept``.
minor_changes:
  - readiness_info - takes ``fail_on``, and returns the audit's verdict as ``outcome``. The exit code, the table, the page,
    JUnit, ``set_stats`` and the new metric ``nodegate_audit_passed`` all follow it.
  - The audit's table fits 120 columns, and gives each cause once, whole and with its advice. The page and the CSV have
    all nodes and checks.
bugfixes:
  - The documented alert went quiet on the second night of a fault under ``fail_on_new``. In your copy of the rule, replace
    ``status="open"`` with ``status!="accepted"``.
  - Accepting a node's findings also accepts what follows from that node alone, such as a Progressing network operator.
  - The folder of a failed gate audits as that failure. It was ready where the host had never registered, or where the
    gate had asked for more than the default checks.
  - The metrics of a refused audit keep their ``cluster`` label.
  - The platform of an OKE cluster is ``oci``, and no longer an instance's ID.
  - Restarts of a network pod in its node's first hour are no warning. A healthy new cluster got several.
