---
- name: Take the host's journals and state
  nodegate.scaleup.host_diagnostics:
    result: "{{ nodegate_result }}"
  register: nodegate_host_evidence
  # Trouble with the evidence must not replace the verdict.
  failed_when: false
  ignore_unreachable: true
  ignore_errors: true

- name: Rank the host's findings in
  ansible.builtin.set_fact:
    nodegate_result: "{{ nodegate_host_evidence.result | default(nodegate_result) }}"
