---
- name: Join the new workers
  hosts: new_workers
  gather_facts: false
  roles:
    - openshift_node
