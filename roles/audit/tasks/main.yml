---
- name: Audit the nodes
  nodegate.scaleup.readiness_info:
    from_variables: true
  delegate_to: "{{ nodegate_delegate_to }}"
  run_once: true
  become: false
  vars:
    ansible_become: false
  register: nodegate_audit

- name: Give the verdict
  ansible.builtin.assert:
    that: nodegate_failing_severities[nodegate_fail_on] | map('extract', nodegate_audit.severities) | sum == 0
    fail_msg: "{{ nodegate_audit.msg }} (report: {{ nodegate_audit.report.path }})"
    success_msg: "{{ nodegate_audit.msg }} (report: {{ nodegate_audit.report.path }})"
  run_once: true
