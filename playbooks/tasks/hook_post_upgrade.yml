---
- name: Run the user's own post-upgrade hook
  ansible.builtin.include_tasks: "{{ nodegate_user_hooks.post_upgrade }}"
  when: nodegate_user_hooks.post_upgrade | length > 0

- name: Gate the upgraded node
  ansible.builtin.include_tasks: "{{ nodegate_hooks_dir }}/gate_upgraded.yml"
  vars:
    nodegate_upgrade_stage: uncordoned
