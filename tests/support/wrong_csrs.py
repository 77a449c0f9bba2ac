"""A wrong CSR for each rule of the policy, and the words of its refusal. Each asks for the node w1."""

from .objects import request, tampered

API_NAME, OTHER_NODE, UNPINNED = "api.lab.test", "w0", "w1.extra.test"
# w1's kubelet has written these among its Node's addresses, so that only the rule under test stands in the way.
REGISTRY, OAUTH = "image-registry.openshift-image-registry.svc", "oauth-openshift.apps.lab.test"
CLAIMED = ("*.example.test", "kubernetes.default.svc", API_NAME, OTHER_NODE, UNPINNED, REGISTRY, OAUTH, "git.test")

_BOTH = [
    ("subject is", {"organizations": ("system:masters",)}),
    ("subject is", {"organizations": ("system:nodes", "system:masters")}),
    ("subject is", {"organizations": ()}),
    ("subject is", {"extra_subject": (("OU", "admins"),)}),
    ("subject is", {"extra_subject": (("CN", "admin"),)}),
    ("subject is", {"common_name": "system:node:W1"}),
    ("signer is", {"signer": "kubernetes.io/kube-apiserver-client"}),
    ("usages", {"usages": ["digital signature", "client auth", "server auth"]}),
    ("usages", {"usages": ["key encipherment"]}),
    ("a CA certificate", {"ca": True}),
    ("an email SAN", {"emails": ("a@example.test",)}),
    ("a URI SAN", {"uris": ("spiffe://example.test/a",)}),
]
WRONG = [
    *((kind, words, changes) for kind in ("client", "serving") for words, changes in _BOTH),
    ("client", "no bootstrap identity", {"user": "mallory"}),
    ("client", "no bootstrap identity", {"user": "system:node:w2", "groups": ["system:nodes"]}),
    ("client", "no bootstrap identity", {"user": "system:bootstrap:abcdef", "groups": []}),
    ("client", "has no SANs", {"dns": ("w1",)}),
    ("serving", "not by the node itself", {"user": "system:node:w2"}),
    ("serving", "not by the node itself", {"groups": []}),
    ("serving", "names no address", {"dns": (), "ips": ()}),
    ("serving", "not among the Node's", {"dns": ("w1", "bank.example.test")}),
    ("serving", "not among the Node's", {"ips": ("192.0.2.254",)}),
    ("serving", "wildcard", {"dns": ("*.example.test",)}),
    ("serving", "belongs to the API server", {"dns": ("kubernetes.default.svc",)}),
    ("serving", "belongs to the API server", {"dns": (API_NAME,)}),
    ("serving", "the name of a Service", {"dns": ("w1", REGISTRY)}),
    ("serving", "belongs to the cluster's ingress", {"dns": (OAUTH,)}),
    ("serving", "no form of this node's name", {"dns": ("w1", "git.test")}),
    ("serving", "belongs to the live Node w0", {"dns": (OTHER_NODE,)}),
]
# No real API server stores these.
UNFILEABLE = [
    ("client", "signature", {"pem": tampered(request("system:node:w1"))}),
    ("serving", "signature", {"pem": tampered(request("system:node:w1", dns=("w1",)))}),
    ("serving", "cannot be read", {"pem": b"garbage"}),
    ("serving", "PEM block", {"pem": request("system:node:w1", dns=("w1",)) + request("system:node:w2")}),
    ("client", "filed more than 1h ago", {"at": -3700}),
    ("serving", "filed more than 1h ago", {"at": -3700}),
    ("client", "signer is not set", {"signer": ""}),
]
