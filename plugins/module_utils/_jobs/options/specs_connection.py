# SPDX-License-Identifier: GPL-3.0-or-later
"""The options that say how to reach a cluster. They are named as kubernetes.core names them."""

from __future__ import annotations

from .specs_shared import Spec

OPTIONS: Spec = {
    "kubeconfig": {
        "type": "raw",
        "description": [
            "A path, a list of paths to merge as kubectl does, or the kubeconfig itself as a dict. A file on the "
            "controller may be vault-encrypted. It is never rewritten. Defaults to E(K8S_AUTH_KUBECONFIG), "
            "E(KUBECONFIG), C(~/.kube/config), then the pod's service account.",
            "A C(tokenFile) is read again every 5 seconds. An exec plugin gets 30 seconds and no terminal, and runs "
            "again before its token expires. Both are renewed after a 401. The C(K8S_AUTH_*) variables also count in "
            "a task's C(environment).",
        ],
    },
    "kubeconfig_content": {
        "type": "str",
        "no_log": True,
        "description": "The text of a kubeconfig, kept out of all logs. It takes the place of O(kubeconfig).",
    },
    "context": {
        "type": "str",
        "description": "The context to use instead of the current one. Or set E(K8S_AUTH_CONTEXT).",
    },
    "host": {"type": "str", "description": "The API server's URL. Or set E(K8S_AUTH_HOST)."},
    "api_key": {
        "type": "str",
        "no_log": True,
        "description": "A bearer token, used instead of the kubeconfig's credentials. Or set E(K8S_AUTH_API_KEY).",
    },
    "username": {"type": "str", "description": "A user for HTTP basic authentication. Or set E(K8S_AUTH_USERNAME)."},
    "password": {
        "type": "str",
        "no_log": True,
        "description": "The password of O(username). Or set E(K8S_AUTH_PASSWORD).",
    },
    "validate_certs": {
        "type": "bool",
        "aliases": ["verify_ssl"],
        "description": "Whether to verify the API server's certificate. Or set E(K8S_AUTH_VERIFY_SSL).",
    },
    "ca_cert": {
        "type": "path",
        "aliases": ["ssl_ca_cert"],
        "description": "The file of the API server's certificate authority. Or set E(K8S_AUTH_SSL_CA_CERT).",
    },
    "client_cert": {
        "type": "path",
        "aliases": ["cert_file"],
        "description": "The file of a client certificate. Or set E(K8S_AUTH_CERT_FILE).",
    },
    "client_key": {
        "type": "path",
        "aliases": ["key_file"],
        "no_log": False,
        "description": "The file of that certificate's key. Or set E(K8S_AUTH_KEY_FILE).",
    },
    "proxy": {
        "type": "str",
        "no_log": True,
        "description": [
            "A proxy's URL. Defaults to E(K8S_AUTH_PROXY), the kubeconfig's C(proxy-url), then E(HTTPS_PROXY).",
            "E(NO_PROXY) may hold domains and CIDRs. A SOCKS proxy needs the Python package PySocks.",
        ],
    },
    "no_proxy": {
        "type": "str",
        "description": "Hosts, domains and CIDRs to reach without any proxy, with commas between. Or set "
        "E(K8S_AUTH_NO_PROXY).",
    },
    "proxy_headers": {
        "type": "dict",
        "options": {
            "proxy_basic_auth": {
                "type": "str",
                "no_log": True,
                "description": "The C(user:password) for the Proxy-Authorization header.",
            },
            "basic_auth": {
                "type": "str",
                "no_log": True,
                "description": "The C(user:password) for the Authorization header.",
            },
            "user_agent": {"type": "str", "description": "The User-Agent header."},
        },
        "description": "Headers for the proxy.",
    },
    "persist_config": {"type": "bool", "description": "Accepted as kubernetes.core has it, and without effect."},
    "impersonate_user": {"type": "str", "description": "A user to act as. Or set E(K8S_AUTH_IMPERSONATE_USER)."},
    "impersonate_groups": {
        "type": "list",
        "elements": "str",
        "description": "Groups to act as. Or set E(K8S_AUTH_IMPERSONATE_GROUPS).",
    },
}
