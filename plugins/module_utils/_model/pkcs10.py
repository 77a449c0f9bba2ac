# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a PKCS#10 request, and names every part of it that a kubelet's does not have.

Two parsers can find different names in one request. `cryptography` 42 to 50 takes the first of two extension
attributes, Microsoft's included, while Kubernetes signs what PKCS#9's holds. So only the one shape that a kubelet
writes is allowed, which leaves nothing to interpret:

    version, subject, public key, [ extensionRequest { subjectAltName { DNS names and IP addresses } } ]

The PEM text is one CERTIFICATE REQUEST block with nothing around it. The key is ECDSA on P-256, P-384 or P-521, RSA
from 2048 bits, Ed25519, or ML-DSA where `cryptography` can verify it. tests/integration/test_signer.py has a real
signer sign requests of this shape, and compares each certificate with what was read here.
"""

from __future__ import annotations

import ipaddress
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

_EXTENSION_REQUEST = "1.2.840.113549.1.9.14"
_ONE_PEM_BLOCK = re.compile(
    rb"-----BEGIN CERTIFICATE REQUEST-----\r?\n[A-Za-z0-9+/=\r\n]+\n-----END CERTIFICATE REQUEST-----(\r?\n)?"
)
_HOST_NAME = re.compile(r"[\w*-]+(\.[\w*-]+)*\.?", re.ASCII)
_OTHER_SANS: dict[type, str] = {x509.RFC822Name: "an email SAN", x509.UniformResourceIdentifier: "a URI SAN"}


class Contents(NamedTuple):
    signed: bool
    subject: list[tuple[str, str]]
    addresses: list[str]  # DNS and IP SANs, canonical
    forbidden: list[str]  # what a kubelet's request never has


@lru_cache(maxsize=8192)
def canonical(address: str) -> str:
    """One spelling for each name and IP address, with no DNS look-up."""
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:
        return address.lower().removesuffix(".")
    return str(getattr(ip, "ipv4_mapped", None) or ip)


def read_subject(pem: bytes) -> list[tuple[str, str]]:
    """The quick part of `read_request`. Both raise errors of cryptography's, which have no common base class."""
    with warnings.catch_warnings():
        # X.509 allows a common name 64 characters. Kubernetes allows more, and real nodes have more.
        warnings.simplefilter("ignore")
        return [(field.rfc4514_attribute_name, str(field.value)) for field in x509.load_pem_x509_csr(pem).subject]


def read_request(pem: bytes) -> Contents:
    request = x509.load_pem_x509_csr(pem)
    addresses = [canonical(str(name.value)) for name in _sans(request) if _is_name_or_address(name)]
    return Contents(request.is_signature_valid, read_subject(pem), addresses, list(_forbidden_parts(pem, request)))


def _forbidden_parts(pem: bytes, request: x509.CertificateSigningRequest) -> Iterator[str]:
    if not _ONE_PEM_BLOCK.fullmatch(pem):
        yield "text in or around its PEM block"
    attributes = [attribute.oid.dotted_string for attribute in request.attributes]
    if attributes not in ([], [_EXTENSION_REQUEST]):
        yield f"attributes other than one extensionRequest: {', '.join(attributes)}"
    for extension in request.extensions:
        if isinstance(extension.value, x509.BasicConstraints):
            yield "the extension basicConstraints, which can ask for a CA certificate"
        elif not isinstance(extension.value, x509.SubjectAlternativeName):
            yield f"the extension {extension.oid.dotted_string}"
        elif extension.critical:
            yield "SANs that are marked critical"
    if attributes and not _sans(request):
        yield "an attribute that names no address"
    for name in _sans(request):
        if not _is_name_or_address(name):
            yield _OTHER_SANS.get(type(name), "a SAN that is neither a name nor an address")
    if not _is_strong(request.public_key()):
        yield "a weak or unknown kind of key"


def _sans(request: x509.CertificateSigningRequest) -> list[x509.GeneralName]:
    lists = (each.value for each in request.extensions if isinstance(each.value, x509.SubjectAlternativeName))
    return [name for names in lists for name in names]


def _is_name_or_address(name: x509.GeneralName) -> bool:
    if isinstance(name, x509.DNSName):
        return _HOST_NAME.fullmatch(name.value) is not None
    return isinstance(name.value, (ipaddress.IPv4Address, ipaddress.IPv6Address))


def _is_strong(key: object) -> bool:
    """A kubelet makes a P-256 key, unless it is given a key or another algorithm."""
    if isinstance(key, ec.EllipticCurvePublicKey):
        return key.curve.name in ("secp256r1", "secp384r1", "secp521r1")
    if isinstance(key, rsa.RSAPublicKey):
        return key.key_size >= 2048
    # ML-DSA is told by its name, since older releases of cryptography lack its classes.
    return isinstance(key, ed25519.Ed25519PublicKey) or type(key).__name__.startswith("MLDSA")
