---
- name: Upgrade the workers one by one
  hosts: workers
  gather_facts: false
  serial: 1
  tasks:
    - name: Upgrade
      ansible.builtin.import_role:
        name: openshift_node
        tasks_from: upgrade.yml
