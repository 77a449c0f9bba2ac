"""The reader of requests. It refuses the same requests with every release of cryptography that we allow."""

import base64
import os
import tarfile
from pathlib import Path

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from plugins.module_utils._model.csr_request import SIGNERS, Csr
from tests.lab.csrs import subject
from tests.support import objects as make
from tests.support import odd_requests as odd

pytestmark = pytest.mark.core
SUBJECT = [("CN", "system:node:w1"), ("O", "system:nodes")]
MUST_GATHERS = sorted(Path(os.environ.get("NODEGATE_MUST_GATHERS") or "absent").glob("must-gather-*.tar.xz"))


def read(**arguments):
    return Csr(make.csr("w1", "serving", pem=odd.build(**arguments)))


@pytest.mark.parametrize("arguments", odd.HARMLESS)
def test_another_spelling_of_a_kubelets_request_reads_the_same(arguments):
    signed, names, addresses, forbidden = read(**arguments).contents
    assert (signed, sorted(names), set(addresses), forbidden) == (True, SUBJECT, {"w1", odd.ADDRESS}, [])


@pytest.mark.parametrize(("words", "arguments"), odd.ODD)
def test_what_a_kubelets_request_does_not_have_is_named_or_unreadable(words, arguments):
    csr = read(**arguments)
    assert csr.node == "w1"
    if words == "subject is":
        assert len(csr.contents.subject) == 3
    else:
        assert csr.contents is None or words in csr.contents.forbidden[0]


@pytest.mark.parametrize("length", [127, 128, 129, 255, 256])
def test_names_of_any_length_are_read_whole_and_without_a_warning(length, recwarn):
    name = "a" * length
    fields = [[odd.organization()], [odd.common_name(f"system:node:{name}")]]
    csr = read(subject=fields, attributes=[odd.attribute(odd.sans(odd.dns(name)))])
    assert (csr.node, csr.contents.addresses, csr.contents.forbidden, recwarn.list) == (name, [name], [], [])


@pytest.mark.parametrize("size", [44, 65, 87])
def test_a_post_quantum_key_is_a_kubelets_too(size):
    mldsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mldsa")
    builder = x509.CertificateSigningRequestBuilder().subject_name(subject("system:node:w1", ["system:nodes"]))
    pem = builder.sign(getattr(mldsa, f"MLDSA{size}PrivateKey").generate(), None).public_bytes(Encoding.PEM)
    contents = Csr(make.csr("w1", pem=pem)).contents
    assert (contents.signed, contents.forbidden) == (True, [])


@pytest.mark.parametrize(
    ("status", "pending"),
    [
        ({}, True),
        ({"certificate": "Y2VydA=="}, False),
        *(({"conditions": [{"type": kind, "status": "True"}]}, False) for kind in ("Approved", "Denied", "Failed")),
    ],
)
def test_a_csr_is_pending_until_anything_is_decided(status, pending):
    assert Csr({**make.csr("w1"), "status": status}).pending == pending


def test_a_csr_without_a_date_is_as_old_as_can_be():
    assert Csr({**make.csr("w1"), "metadata": {"name": "a"}}).created == 0


@pytest.mark.skipif(not MUST_GATHERS, reason="NODEGATE_MUST_GATHERS names no folder with must-gathers")
def test_real_kubelets_requests_hold_nothing_forbidden():
    csrs = []
    for path in MUST_GATHERS:
        with tarfile.open(path) as archive:
            members = (each for each in archive if each.isfile() and "/certificatesigningrequests/" in each.name)
            csrs += [Csr(yaml.safe_load(archive.extractfile(each))) for each in members]
    kubelets = [csr for csr in csrs if csr.signer in SIGNERS.values()]
    assert len(kubelets) == 24
    assert {csr.node for csr in csrs if csr not in kubelets} == {""}
    for csr in kubelets:
        request = x509.load_pem_x509_csr(base64.b64decode(csr.obj["spec"]["request"]))
        names = [str(name.value) for extension in request.extensions for name in extension.value]
        assert csr.contents == (True, [("O", "system:nodes"), ("CN", f"system:node:{csr.node}")], names, [])
