---
- name: Mark the result as failed
  ansible.builtin.set_fact:
    nodegate_preflight: "{{ nodegate_preflight | combine({'failed': true}) }}"

- name: Fail the preflight
  ansible.builtin.fail:
    msg: "{{ nodegate_preflight.fail_msg }}"
