---
- name: Start
  ansible.builtin.import_playbook: shared/start.yml
  vars: &ours
    nodegate_playbook: upgrade

- name: Put the gate into openshift-ansible's hooks
  hosts: workers
  gather_facts: false
  any_errors_fatal: true
  vars: *ours
  tasks:
    - name: Learn the nodes' names
      ansible.builtin.import_tasks: tasks/node_name.yml

    - name: Note each node's boot
      ansible.builtin.import_tasks: tasks/note_boot.yml

    - name: Chain our hooks after the user's
      ansible.builtin.set_fact:
        nodegate_user_hooks:
          pre_upgrade: "{{ openshift_node_pre_upgrade_hook | default('') }}"
          pre_uncordon: "{{ openshift_node_pre_uncordon_hook | default('') }}"
          post_upgrade: "{{ openshift_node_post_upgrade_hook | default('') }}"
        nodegate_hooks_dir: "{{ playbook_dir }}/tasks"
        openshift_node_pre_upgrade_hook: "{{ playbook_dir }}/tasks/hook_pre_upgrade.yml"
        openshift_node_pre_uncordon_hook: "{{ playbook_dir }}/tasks/hook_pre_uncordon.yml"
        openshift_node_post_upgrade_hook: "{{ playbook_dir }}/tasks/hook_post_upgrade.yml"

- name: Run openshift-ansible's upgrade
  ansible.builtin.import_playbook: >-
    {{ openshift_ansible_dir | default(lookup('env', 'OPENSHIFT_ANSIBLE_DIR'))
       | nodegate.scaleup.upstream_playbook('upgrade.yml') }}
  vars: *ours

# A hook that is given with -e wins over ours, and no worker may go ungated for that.
- name: Gate the workers whose last hook was not ours
  hosts: workers
  gather_facts: false
  vars: *ours
  tasks:
    - name: Gate the upgraded node
      ansible.builtin.include_tasks: tasks/gate_upgraded.yml
      vars:
        nodegate_upgrade_stage: uncordoned
      when: not openshift_node_post_upgrade_hook.startswith(nodegate_hooks_dir)

    - name: End
      ansible.builtin.import_tasks: tasks/final_stats.yml
