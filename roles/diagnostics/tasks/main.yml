---
- name: Enlist the host's node
  nodegate.scaleup.host_enlist:
  delegate_to: localhost
  register: nodegate_enlisted

- name: Gather a bundle from the cluster and the hosts
  nodegate.scaleup.host_gate:
    job: diagnostics
  delegate_to: "{{ nodegate_delegate_to }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_result
  failed_when: not nodegate_result.report.path

- name: Say what was found, and where it is
  ansible.builtin.debug:
    msg: "{{ nodegate_result.msg }} (report: {{ nodegate_result.report.path }})"
