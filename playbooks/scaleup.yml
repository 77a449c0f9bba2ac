---
- name: Start
  ansible.builtin.import_playbook: shared/start.yml
  vars: &ours
    nodegate_playbook: scaleup

- name: Check what would fail the scaleup
  hosts: new_workers
  gather_facts: false
  any_errors_fatal: true
  vars: *ours
  tasks:
    - name: Learn the nodes' names
      ansible.builtin.import_tasks: tasks/node_name.yml

    - name: Check the cluster, the names and the hosts
      ansible.builtin.include_role:
        name: nodegate.scaleup.preflight
      vars:
        nodegate_preflight_checks: >-
          {{ hostvars[inventory_hostname].nodegate_preflight_checks | default(['permissions', 'names', 'operators', 'hosts']) }}

    - name: Delete the dead Node of the host's name
      nodegate.scaleup.dead_node_delete:
        from_variables: true
        name: "{{ nodegate_preflight.node }}"
      delegate_to: "{{ nodegate_delegate_to | default('localhost') }}"
      become: false
      vars:
        ansible_become: false
      when:
        - nodegate_replace | default(false) | bool
        - nodegate_preflight.node in nodegate_preflight.dead

    - name: Note the hosts that have joined already
      ansible.builtin.set_fact:
        nodegate_skips_upstream: "{{ nodegate_preflight.node in nodegate_preflight.joined | default([]) }}"

    # On localhost upstream only refuses a group that holds a Node's name, which is what a resumed run has.
    - name: Note whether this run is resumed
      ansible.builtin.set_fact:
        nodegate_skips_upstream: "{{ nodegate_resume | default(false) | bool }}"
      delegate_to: localhost
      delegate_facts: true
      run_once: true

- name: Scale up, with the gate in the place of oc_csr_approve
  ansible.builtin.import_playbook: dropin/scaleup.yml
  vars: *ours
  when: not nodegate_skips_upstream | default(false)

- name: Gate the hosts that had joined already
  hosts: new_workers
  gather_facts: false
  vars: *ours
  tasks:
    - name: Gate the node
      ansible.builtin.include_role:
        name: nodegate.scaleup.gate
      when: nodegate_skips_upstream

    - name: End
      ansible.builtin.import_tasks: tasks/final_stats.yml
