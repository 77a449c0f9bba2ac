---
- name: Start the audit
  nodegate.scaleup.audit_fleet:
    step: start
  delegate_to: "{{ nodegate_delegate_to }}"
  become: false
  vars:
    ansible_become: false
  register: nodegate_audit_started

- name: Audit and judge
  block:
    - name: Audit the nodes
      nodegate.scaleup.readiness_info:
        from_variables: true
        caller:
          audit_round: "{{ nodegate_audit_started.round }}"
      delegate_to: "{{ nodegate_delegate_to }}"
      become: false
      vars:
        ansible_become: false
      register: nodegate_audit

    - name: Give the verdict
      ansible.builtin.assert:
        that: nodegate_audit.outcome == 'passed'
        fail_msg: "The audit failed. Report: {{ nodegate_audit.report.path }}"
        quiet: true
  always:
    - name: Sum up the clusters
      nodegate.scaleup.audit_fleet:
        step: finish
      delegate_to: localhost
      run_once: true
      become: false
      vars:
        ansible_become: false
      register: nodegate_audit_fleet
