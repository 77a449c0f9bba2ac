---
# With raw, since RHCOS has no Python. A host that does not answer goes by its inventory name.
- name: Ask the host for its name
  ansible.builtin.raw: uname -n
  register: nodegate_uname
  when:
    - nodegate_node_name is not defined
    - "'nodename' not in ansible_facts"
    - ansible_nodename is not defined
  become: false
  vars:
    ansible_become: false
    ansible_ssh_retries: 0
  check_mode: false
  changed_when: false
  failed_when: false
  ignore_unreachable: true
