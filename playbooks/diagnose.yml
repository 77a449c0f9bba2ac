---
- name: Check the inventory
  hosts: localhost
  gather_facts: false
  vars:
    nodegate_pattern: &pattern "{{ nodegate_hosts | default('new_workers') }}"
  tasks:
    - name: Find the hosts
      ansible.builtin.import_tasks: tasks/inventory.yml

- name: Gather diagnostics from the cluster and the hosts
  hosts: *pattern
  gather_facts: false
  pre_tasks:
    - name: Learn the nodes' names
      ansible.builtin.import_tasks: tasks/node_name.yml
  roles:
    - nodegate.scaleup.diagnostics
