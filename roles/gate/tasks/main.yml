---
- name: Enlist the host's node
  nodegate.scaleup.host_enlist:
  delegate_to: localhost
  register: nodegate_enlisted

- name: Approve the nodes' CSRs and wait until they are usable
  nodegate.scaleup.host_gate:
  delegate_to: "{{ nodegate_delegate_to }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_result

- name: Fail the host
  ansible.builtin.fail:
    msg: "{{ nodegate_result.fail_msg }}"
  when: nodegate_result.gave_up
