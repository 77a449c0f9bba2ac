---
- name: Gather diagnostics from the host
  ansible.builtin.include_role:
    name: nodegate.scaleup.diagnostics
    tasks_from: host.yml
  when:
    - nodegate_host_diagnostics | bool
    - nodegate_result.node in nodegate_result.nodes
    - nodegate_result.ended_by != 'error'

- name: Fail the host
  ansible.builtin.fail:
    msg: "{{ nodegate_result.msg }}{{ ' (report: ' ~ nodegate_result.report.path ~ ')' if nodegate_result.report.path else '' }}"
