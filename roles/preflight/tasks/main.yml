---
- name: Enlist the host's node
  nodegate.scaleup.host_enlist:
  delegate_to: localhost
  register: nodegate_enlisted

- name: Check what would fail the scaleup
  nodegate.scaleup.preflight_info:
    from_variables: true
  delegate_to: "{{ nodegate_delegate_to }}"
  run_once: true
  any_errors_fatal: true
  become: false
  vars:
    ansible_become: false
  register: nodegate_preflight
