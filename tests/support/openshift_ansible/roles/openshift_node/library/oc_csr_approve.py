#!/usr/bin/python
"""Only says that it ran, so that a test can tell whose module the task reached."""

from ansible.module_utils.basic import AnsibleModule

if __name__ == "__main__":
    options = {name: {} for name in ("kubeconfig", "nodename", "oc_bin", "run_attempts")}
    AnsibleModule(argument_spec=options).exit_json(changed=False, ran="the role's own module")
