---
# Loading this file puts action_plugins/ beside it on Ansible's path, and with it our oc_csr_approve.
- name: Run openshift-ansible's scaleup
  ansible.builtin.import_playbook: >-
    {{ openshift_ansible_dir | default(lookup('env', 'OPENSHIFT_ANSIBLE_DIR'))
       | nodegate.scaleup.upstream_playbook('scaleup.yml') }}
