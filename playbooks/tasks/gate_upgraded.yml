---
- name: Wait until the node is usable
  nodegate.scaleup.host_gate:
    enlisted: false
    upgrade: "{{ nodegate_upgrade_stage }}"
  delegate_to: "{{ nodegate_delegate_to | default('localhost') }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_result

- name: Fail the host
  ansible.builtin.fail:
    msg: "{{ nodegate_result.fail_msg }}"
  when: nodegate_result.gave_up
