---
- name: Audit the nodes' readiness
  hosts: localhost
  gather_facts: false
  roles:
    - nodegate.scaleup.audit
