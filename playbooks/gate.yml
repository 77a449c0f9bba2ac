---
# The steps of the role `gate`, each as a play of only the hosts that need it. Ansible forks a process for every host
# and task, even one that it skips, and with many hosts that costs more than the wait.
- name: Start
  ansible.builtin.import_playbook: shared/start.yml
  vars: &ours
    nodegate_playbook: gate

- name: Learn the names that the inventory does not give
  hosts: >-
    {{ hostvars.localhost.nodegate_chosen_hosts | map('extract', hostvars)
       | rejectattr('nodegate_node_name', 'defined') | rejectattr('ansible_nodename', 'defined')
       | map(attribute='inventory_hostname') | list or '!all'
       if hostvars.localhost.nodegate_chosen_hosts is defined else nodegate_hosts | default('new_workers') }}
  gather_facts: false
  vars: *ours
  tasks:
    - name: Learn the nodes' names
      ansible.builtin.import_tasks: tasks/node_name.yml

- name: Gate the new nodes
  hosts: "{{ hostvars.localhost.nodegate_chosen_hosts | default(nodegate_hosts | default('new_workers')) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  vars: *ours
  tasks:
    - name: Approve and wait
      delegate_to: "{{ nodegate_delegate_to | default('localhost') }}"
      become: false
      vars:
        ansible_become: false
      block:
        # While a host waits for a free fork, Ansible looks for one ten thousand times a second.
        - name: Wait in one fork, if there are more hosts than forks
          nodegate.scaleup.host_gate:
            enlisted: false
            step: ahead
          run_once: true
          when: ansible_play_batch | length > ansible_forks

        - name: Approve the nodes' CSRs and wait until they are usable
          nodegate.scaleup.host_gate:
            enlisted: false
            step: share
          register: nodegate_result

- name: Fail the hosts whose nodes are not usable, if there are any
  hosts: >-
    {{ hostvars.localhost.nodegate_chosen_hosts | map('extract', hostvars)
       | selectattr('nodegate_result', 'defined') | selectattr('nodegate_result.fail_msg', 'defined')
       | map(attribute='inventory_hostname') | list or '!all'
       if hostvars.localhost.nodegate_chosen_hosts is defined else nodegate_hosts | default('new_workers') }}
  gather_facts: false
  vars: *ours
  tasks:
    - name: Fail the host
      ansible.builtin.fail:
        msg: "{{ nodegate_result.fail_msg }}"
      when: nodegate_result.gave_up
