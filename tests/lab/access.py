"""Identities and their rights."""

import hashlib
import re
import secrets
from collections import namedtuple

from .api import RBAC, ignoring
from .waiting import until

Identity = namedtuple("Identity", "user groups")
MACHINE_CONFIG_NAMESPACE = "openshift-machine-config-operator"
OPENSHIFT_BOOTSTRAP = Identity(
    f"system:serviceaccount:{MACHINE_CONFIG_NAMESPACE}:node-bootstrapper",
    ("system:serviceaccounts", f"system:serviceaccounts:{MACHINE_CONFIG_NAMESPACE}"),
)
KUBEADM_BOOTSTRAP = Identity(
    "system:bootstrap:abcdef", ("system:bootstrappers", "system:bootstrappers:kubeadm:default-node-token")
)
USERS_NAMESPACE = "lab-users"


def ensure_namespace(api, name):
    api.ensure("/api/v1/namespaces", {"metadata": {"name": name}})


def service_account_token(api, namespace, name):
    ensure_namespace(api, namespace)
    accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
    api.ensure(accounts, {"metadata": {"name": name}})
    return api.post(f"{accounts}/{name}/token", {"spec": {"expirationSeconds": 7 * 86400}})["status"]["token"]


def account_name(name):
    safe = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:50]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}".lstrip("-")


def username(name):
    return f"system:serviceaccount:{USERS_NAMESPACE}:{account_name(name)}"


def put_role(api, role):
    api.put(f"{RBAC}/clusterroles/{role['metadata']['name']}", role)


def bind(api, binding, role, subject, kind="User"):
    """Create or replace a binding, with no gap in the rights where the role stays the same."""
    path = f"{RBAC}/clusterrolebindings/{binding}"
    existing = api.find(path)
    if existing and existing["roleRef"]["name"] != role:
        with ignoring(404):
            api.delete(path)
    body = {
        "metadata": {"name": binding},
        "roleRef": {"kind": "ClusterRole", "name": role},
        "subjects": [{"kind": kind, "name": subject}],
    }
    api.put(path, body)


def grant(api, name, rules, cluster_role):
    """Make these the only rights of the user `name`, and return a token."""
    own_role = f"lab-user-{account_name(name)}"
    put_role(api, {"metadata": {"name": own_role}, "rules": list(rules or [])})
    bind(api, own_role, own_role, username(name))
    bind(api, f"{own_role}.named", cluster_role or own_role, username(name))
    await_authorizer(api)
    return service_account_token(api, USERS_NAMESPACE, account_name(name))


def await_authorizer(api):
    """The authorizer sees changes in order, so once a fresh marker is in force, so is all before it."""
    marker = f"marker-{secrets.token_hex(4)}"
    put_role(
        api, {"metadata": {"name": "lab-marker"}, "rules": [{"nonResourceURLs": [f"/{marker}"], "verbs": ["get"]}]}
    )
    bind(api, "lab-marker", "lab-marker", marker)
    review = {"spec": {"user": marker, "nonResourceAttributes": {"path": f"/{marker}", "verb": "get"}}}
    until(lambda: api.post("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"]["allowed"])


def allow_filing_csrs(api):
    """Anybody may file one, so that tests can forge them. Only bootstrap identities may also read them."""
    rule = {"apiGroups": ["certificates.k8s.io"], "resources": ["certificatesigningrequests"], "verbs": ["create"]}
    put_role(api, {"metadata": {"name": "lab-file-csrs"}, "rules": [rule]})
    bind(api, "lab-file-csrs", "lab-file-csrs", "system:authenticated", "Group")
    bind(api, "lab-kubeadm-bootstrap", "system:node-bootstrapper", "system:bootstrappers", "Group")
    bind(api, "lab-openshift-bootstrap", "system:node-bootstrapper", OPENSHIFT_BOOTSTRAP.user)
