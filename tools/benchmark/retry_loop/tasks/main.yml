---
- name: Approve node CSRs
  oc_csr_approve:
    kubeconfig: "{{ openshift_node_kubeconfig_path }}"
    nodename: "{{ ansible_nodename | lower }}"
  delegate_to: localhost

- name: Ask until the node says Ready
  ansible.builtin.command:
    argv:
      - oc
      - --kubeconfig={{ openshift_node_kubeconfig_path }}
      - get
      - node/{{ ansible_nodename | lower }}
      - --output=jsonpath={.status.conditions[?(@.type=="Ready")].status}
  delegate_to: localhost
  register: openshift_node_ready
  until: openshift_node_ready.stdout == "True"
  retries: 60
  delay: 20
  changed_when: false
