---
minor_changes:
  - The folder ``deploy/`` has an execution environment's definition, and a CronJob for the nightly audit.
