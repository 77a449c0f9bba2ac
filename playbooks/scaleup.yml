---
- name: Check the inventory
  hosts: localhost
  gather_facts: false
  vars:
    nodegate_pattern: new_workers
  tasks:
    - name: Find the hosts
      ansible.builtin.import_tasks: tasks/inventory.yml

- name: Check what would fail the scaleup
  hosts: new_workers
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Check the cluster, before any host is contacted
      ansible.builtin.include_role:
        name: nodegate.scaleup.preflight
      vars:
        nodegate_preflight_checks: [permissions, operators]

    - name: Learn the nodes' names
      ansible.builtin.import_tasks: tasks/node_name.yml

    - name: Check the names
      ansible.builtin.include_role:
        name: nodegate.scaleup.preflight
      vars:
        nodegate_preflight_checks: [names]

- name: Scale up, with the gate in the place of oc_csr_approve
  ansible.builtin.import_playbook: dropin/scaleup.yml
