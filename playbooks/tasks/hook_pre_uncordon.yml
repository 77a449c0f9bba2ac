---
- name: Run the user's own pre-uncordon hook
  ansible.builtin.include_tasks: "{{ nodegate_user_hooks.pre_uncordon }}"
  when: nodegate_user_hooks.pre_uncordon | length > 0

- name: Gate the node while it is cordoned, since -e has taken the post-upgrade hook
  ansible.builtin.include_tasks: "{{ nodegate_hooks_dir }}/gate_upgraded.yml"
  vars:
    nodegate_upgrade_stage: cordoned
  when: not openshift_node_post_upgrade_hook.startswith(nodegate_hooks_dir)
