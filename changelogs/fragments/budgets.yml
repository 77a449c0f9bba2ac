---
minor_changes:
  - budget_info - says which phase of the join grew slower, since when, and which versions changed there
    (``slowdowns``). The page plots each phase by date.
  - budget_info - reads reports from zip and tar archives, and times the phases of Machines.
  - The drop-in times openshift-ansible's install, which ``budget_info`` shows as the phase ``install``.
bugfixes:
  - budget_info - a ``source`` that holds no report and no cluster's files is refused. The live cluster answered before.
  - budget_info - copies of a report, resumed runs and upgrades no longer count as joins.
  - budget_info - an estimate comes from workers alone, and a later restart or rollout of a pod no longer lengthens a join.
