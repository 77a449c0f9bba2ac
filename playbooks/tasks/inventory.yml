---
- name: Read an inventory that starts with a byte order mark
  nodegate.scaleup.inventory_rescue:
  register: nodegate_rescued
  no_log: true

- name: Add its hosts  # noqa: args[module]
  ansible.builtin.add_host: "{{ item }}"
  loop: "{{ nodegate_rescued.hosts }}"
  changed_when: false
  no_log: true

# Ansible ends a play without hosts as a success.
- name: Refuse an inventory without the hosts
  ansible.builtin.fail:
    msg: No host matches {{ nodegate_pattern }}. Give an inventory with -i, or name another group in nodegate_hosts.
  when: nodegate_pattern != 'localhost' and not query('ansible.builtin.inventory_hostnames', nodegate_pattern)
