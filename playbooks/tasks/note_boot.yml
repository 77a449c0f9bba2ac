---
- name: Enlist the host's node
  nodegate.scaleup.host_enlist:
  delegate_to: localhost
  register: nodegate_enlisted

- name: Read the boot that the Node reports
  nodegate.scaleup.preflight_info:
    from_variables: true
    nodes: "{{ nodegate_enlisted.node.name }}"
    approve: [serving]
    preflight_checks: [permissions]
  delegate_to: "{{ nodegate_delegate_to | default('localhost') }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_preflight
  # Once the node is drained, the boot that was noted at the start will do.
  failed_when: not nodegate_preflight.passed and nodegate_previous_boot_id is not defined

- name: Remember it, so that the Ready from before the reboot does not count
  ansible.builtin.set_fact:
    nodegate_previous_boot_id: "{{ nodegate_preflight.boot_ids[nodegate_enlisted.node.name] }}"
  when: nodegate_preflight.passed
