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

- name: Explain and fail
  ansible.builtin.include_tasks: failed.yml
  when: nodegate_result.gave_up
