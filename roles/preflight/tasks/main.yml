---
- name: Enlist the host's node
  nodegate.scaleup.host_enlist:
  delegate_to: localhost
  register: nodegate_enlisted

- name: Check what would fail the scaleup
  nodegate.scaleup.host_gate:
    job: preflight_info
  delegate_to: "{{ nodegate_delegate_to }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_preflight

- name: Look at the host, where nodegate_preflight_checks has `hosts`
  nodegate.scaleup.host_preflight:
    result: "{{ nodegate_preflight }}"
  register: nodegate_preflight

- name: Explain and fail
  ansible.builtin.include_tasks: failed.yml
  when: not nodegate_preflight.passed
