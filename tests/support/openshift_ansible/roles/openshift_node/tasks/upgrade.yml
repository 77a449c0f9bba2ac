---
- name: Call the hook before the upgrade
  ansible.builtin.include_tasks: "{{ openshift_node_pre_upgrade_hook }}"
  when: openshift_node_pre_upgrade_hook is defined

- name: Stand for the upgrade
  ansible.builtin.debug:
    msg: rebooting {{ inventory_hostname }}

- name: Call the hook before the uncordon
  ansible.builtin.include_tasks: "{{ openshift_node_pre_uncordon_hook }}"
  when: openshift_node_pre_uncordon_hook is defined

- name: Call the hook after the upgrade
  ansible.builtin.include_tasks: "{{ openshift_node_post_upgrade_hook }}"
  when: openshift_node_post_upgrade_hook is defined
