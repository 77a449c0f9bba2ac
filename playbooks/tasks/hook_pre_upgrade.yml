---
- name: Run the user's own pre-upgrade hook
  ansible.builtin.include_tasks: "{{ nodegate_user_hooks.pre_upgrade }}"
  when: nodegate_user_hooks.pre_upgrade | length > 0

- name: Note the node's boot again, as that hook may have rebooted it
  ansible.builtin.include_tasks: "{{ nodegate_hooks_dir }}/note_boot.yml"
