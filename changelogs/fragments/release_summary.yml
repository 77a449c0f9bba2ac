---
release_summary: >-
  A pass now says what it has proven, and tries Services and DNS by default. The gate can hold a node until it has passed,
  scale MachineSets, let in hosts from ``oc adm node-image``, and replace a dead worker. A run ends on each cause once, and
  ``budget_info`` shows which phase of a join has grown slower. Before you upgrade, read the breaking changes, above all the
  probe pod that now runs by default, the stricter check ``pods``, and audits that fail on a node that they could not judge.
  If you have published bundles, read the security fixes. Reports, timelines and bundles keep format version 1.
