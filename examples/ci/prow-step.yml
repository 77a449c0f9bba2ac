---
# Registers the script in docs/ci.md as a step of OpenShift CI. It has not been run on Prow.
ref:
  as: workers-rhel-scaleup
  from: ansible
  commands: workers-rhel-scaleup-commands.sh
  timeout: 2h
  resources:
    requests:
      cpu: 100m
      memory: 300Mi
  env:
    - name: REMOVE_RHCOS_WORKER
      default: "yes"
      documentation: With "no", the RHCOS workers stay.
  documentation: Adds RHEL workers, and waits until they are usable.
