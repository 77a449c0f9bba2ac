#!/usr/bin/python
"""The benchmark's plain approver: every 5 s, list the CSRs and approve those that bear the node's name."""

import base64
import json
import time

from ansible.module_utils.basic import AnsibleModule


def oc(module, *words, check=True):
    return module.run_command(["oc", f"--kubeconfig={module.params['kubeconfig']}", *words], check_rc=check)


def pending(module, usage):
    for csr in json.loads(oc(module, "get", "csr", "--output=json")[1])["items"]:
        if usage in csr["spec"]["usages"] and not csr["status"].get("conditions"):
            request = base64.b64decode(csr["spec"]["request"])
            command = ["openssl", "req", "-noout", "-subject", "-nameopt", "multiline"]
            subject = module.run_command(command, data=request, binary_data=True, check_rc=True)[1]
            if f"system:node:{module.params['nodename']}" in subject.split():
                yield csr["metadata"]["name"]


def approve_until(module, usage, path):
    """Until `path` answers."""
    attempts = 1
    while oc(module, "get", "--raw", path, check=False)[0]:
        names = list(pending(module, usage))
        if names:
            oc(module, "adm", "certificate", "approve", *names)
        elif attempts < 36:
            attempts += 1
            time.sleep(5)
        else:
            module.fail_json(msg=f"no CSR for {usage}")


def main():
    module = AnsibleModule(argument_spec={"kubeconfig": {"required": True}, "nodename": {"required": True}})
    node = f"/api/v1/nodes/{module.params['nodename']}"
    approve_until(module, "client auth", node)
    approve_until(module, "server auth", f"{node}/proxy/healthz")
    module.exit_json(changed=True)


if __name__ == "__main__":
    main()
