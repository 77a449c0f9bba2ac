minor_changes:
  - readiness_info - read Insights archives and troubleshoot.sh bundles.
  - >-
    readiness_info - read files as people save them: lists appended to one file in any order, the output of ``jq .items``,
    text under a comment or a ``Warning:`` line, short names such as ``ds.json``, zstd, and archives with links that lead
    out of them. Before Python 3.14, zstd needs ``backports.zstd``, which is now in ``requirements.txt``.
  - readiness_info - one list may be larger than 64 MiB. The limits now lie above what a cluster of 500 nodes gives.
bugfixes:
  - readiness_info - a must-gather without Leases, or a hosted cluster's without pools, no longer leaves every node unknown.
  - >-
    readiness_info - a must-gather that lacks a namespace, a Node or a pool, or has a file or an archive cut short, no longer
    passes or blames a node. The audit says what is missing and how to gather it.
  - readiness_info - a list that was taken without ``-A`` is named as such, and no longer gives ``pod-missing``.
  - readiness_info - of several must-gathers in one folder, the newest by its timestamp is read, and not the last by name.
