---
# With raw, since RHCOS has no Python. A host that does not answer goes by its inventory name.
- name: Ask the host for its name and its IDs
  ansible.builtin.raw: grep -Hs . /etc/machine-id /proc/sys/kernel/random/boot_id; uname -n
  register: nodegate_uname
  # A scaleup needs the IDs to tell whether a Node of the host's name is the host's.
  when: >-
    nodegate_playbook == 'scaleup' or nodegate_resume | default(false) | bool
    or (nodegate_node_name is not defined and 'nodename' not in ansible_facts and ansible_nodename is not defined)
  become: false
  vars:
    ansible_become: false
    ansible_ssh_retries: 0
  check_mode: false
  changed_when: false
  failed_when: false
  ignore_errors: true  # such as a missing sshpass, which `failed_when` does not cover
  ignore_unreachable: true
  any_errors_fatal: false  # Ansible would end the play for a host that is unreachable, though that is ignored
