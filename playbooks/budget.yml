---
- name: Start
  ansible.builtin.import_playbook: shared/start.yml
  vars: &ours
    nodegate_playbook: budget

- name: Tell how long joins take, and which budgets to set
  hosts: localhost
  gather_facts: false
  vars: *ours
  tasks:
    - name: Read the earlier runs
      nodegate.scaleup.budget_info:
        from_variables: true
      delegate_to: "{{ nodegate_delegate_to | default('localhost') }}"
      become: false
      vars:
        ansible_become: false
      register: nodegate_budget

    - name: Hand the advice to AWX
      ansible.builtin.set_stats:
        data:
          nodegate:
            budget: "{{ nodegate_budget.recommendation }}"
            slowdowns: "{{ nodegate_budget.slowdowns }}"
