---
# Every playbook of ours starts here, and sets nodegate_playbook on each of its plays. Loading this file also loads the
# callback beside it, which keeps a JUnit file for every ending and prints the closing table.
- name: Check the inventory
  # Ansible refuses a --limit that matches no host, unless the inventory is empty. So this play always has a host.
  hosts: >-
    {{ 'localhost:all' if groups.all or ansible_limit | default('localhost') is search('(^|[,:])localhost')
       else undef(hint='--limit was given, but the inventory has no host. Give one with -i, or drop the limit.') }}
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  tasks:
    - name: Find the hosts
      run_once: true
      delegate_to: localhost
      block:
        - name: Read an inventory that starts with a byte order mark
          nodegate.scaleup.inventory_rescue:
          register: nodegate_rescued
          no_log: true

        - name: Add its hosts  # noqa: args[module]
          ansible.builtin.add_host: "{{ item }}"
          loop: "{{ nodegate_rescued.hosts }}"
          changed_when: false
          no_log: true

        - name: Choose the hosts
          nodegate.scaleup.playbook_start:
          register: nodegate_chosen
          tags: always  # to refuse tags that leave nothing to do

        - name: Keep them for the next plays
          ansible.builtin.set_fact:
            nodegate_chosen_hosts: "{{ nodegate_chosen.hosts }}"
          delegate_facts: true
