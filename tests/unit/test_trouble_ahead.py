import base64
from datetime import datetime, timezone

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from plugins.module_utils._rulebook.diagnose import find
from plugins.module_utils._rules.registry import On
from tests.lab.csrs import new_key, subject
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.world import World


def issued(days_old, days_left):
    key = new_key()
    start, end = (datetime.fromtimestamp(make.EPOCH + days * 86400, timezone.utc) for days in (-days_old, days_left))
    certificate = x509.CertificateBuilder(subject("ca"), subject("w1"), key.public_key(), 1, start, end).sign(
        key, hashes.SHA256()
    )
    csr = make.csr("w1", "serving", state="issued")
    csr["status"]["certificate"] = base64.b64encode(certificate.public_bytes(serialization.Encoding.PEM)).decode()
    return csr


@pytest.mark.parametrize(
    ("kind", "obj", "server", "expected"),
    [
        (CSRS, issued(20, 10), "v1.20.4", []),
        (CSRS, issued(28, 2), "v1.20.4", [("serving-cert-expiring", "warning")]),
        ("pods", make.pod(make.SDN, "w1", make.container(restarts=1)), "v1.20.4", [("network-pod-restarts", "info")]),
        (
            "pods",
            make.pod(make.SDN, "w1", make.container(restarts=9)),
            "v1.20.4",
            [("network-pod-restarts", "warning")],
        ),
        ("nodes", make.node("w1"), "v1.22.0+abc", [("kubelet-version-skew", "warning")]),
        ("nodes", make.node("w1"), "", []),
    ],
)
def test_trouble_ahead_of_a_usable_node(kind, obj, server, expected):
    world = World()
    Host(world, member=True)
    world.put(kind, obj)
    world.version = server
    assert world.run(nodes="w1", stable_for=0)["passed"]
    found = [each for occasion in (On.AUDIT, On.ALWAYS) for each in find(world.gate.case("w1"), occasion)]
    assert [(each.code, each.severity) for each in found] == expected
