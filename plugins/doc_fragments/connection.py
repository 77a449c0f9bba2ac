# SPDX-License-Identifier: GPL-3.0-or-later
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py. Do not edit.
"""The options of every module that talks to a cluster."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  kubeconfig:
    description:
      - A path, a list of paths to merge as kubectl does, or the kubeconfig itself as a dict.
        A file on the controller may be vault-encrypted. It is never rewritten. Defaults to
        E(K8S_AUTH_KUBECONFIG), E(KUBECONFIG), C(~/.kube/config), then the pod's service account.
      - A C(tokenFile) is read again every 5 seconds. An exec plugin gets 30 seconds and no
        terminal, and runs again before its token expires. Both are renewed after a 401. The
        C(K8S_AUTH_*) variables also count in a task's C(environment).
    type: raw
  kubeconfig_content:
    description:
      - The text of a kubeconfig, kept out of all logs. It takes the place of O(kubeconfig).
    type: str
  context:
    description:
      - The context to use instead of the current one. Or set E(K8S_AUTH_CONTEXT).
    type: str
  host:
    description:
      - The API server's URL. Or set E(K8S_AUTH_HOST).
    type: str
  api_key:
    description:
      - A bearer token, used instead of the kubeconfig's credentials. Or set E(K8S_AUTH_API_KEY).
    type: str
  username:
    description:
      - A user for HTTP basic authentication. Or set E(K8S_AUTH_USERNAME).
    type: str
  password:
    description:
      - The password of O(username). Or set E(K8S_AUTH_PASSWORD).
    type: str
  validate_certs:
    description:
      - Whether to verify the API server's certificate. Or set E(K8S_AUTH_VERIFY_SSL).
    type: bool
    aliases: [verify_ssl]
  ca_cert:
    description:
      - The file of the API server's certificate authority. Or set E(K8S_AUTH_SSL_CA_CERT).
    type: path
    aliases: [ssl_ca_cert]
  client_cert:
    description:
      - The file of a client certificate. Or set E(K8S_AUTH_CERT_FILE).
    type: path
    aliases: [cert_file]
  client_key:
    description:
      - The file of that certificate's key. Or set E(K8S_AUTH_KEY_FILE).
    type: path
    aliases: [key_file]
  proxy:
    description:
      - A proxy's URL. Defaults to E(K8S_AUTH_PROXY), the kubeconfig's C(proxy-url), then E(HTTPS_PROXY).
      - E(NO_PROXY) may hold domains and CIDRs. A SOCKS proxy needs the Python package PySocks.
    type: str
  no_proxy:
    description:
      - Hosts, domains and CIDRs to reach without any proxy, with commas between. Or set E(K8S_AUTH_NO_PROXY).
    type: str
  proxy_headers:
    description:
      - Headers for the proxy.
    type: dict
    suboptions:
      proxy_basic_auth:
        description:
          - The C(user:password) for the Proxy-Authorization header.
        type: str
      basic_auth:
        description:
          - The C(user:password) for the Authorization header.
        type: str
      user_agent:
        description:
          - The User-Agent header.
        type: str
  persist_config:
    description:
      - Accepted as kubernetes.core has it, and without effect.
    type: bool
  impersonate_user:
    description:
      - A user to act as. Or set E(K8S_AUTH_IMPERSONATE_USER).
    type: str
  impersonate_groups:
    description:
      - Groups to act as. Or set E(K8S_AUTH_IMPERSONATE_GROUPS).
    type: list
    elements: str
requirements:
  - the packages in the collection's requirements.txt
"""
