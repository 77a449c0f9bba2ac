"""Certificate requests, true and forged. Needs no cluster."""

import base64
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.x509.oid import NameOID

SIGNERS = {"client": "kubernetes.io/kube-apiserver-client-kubelet", "serving": "kubernetes.io/kubelet-serving"}
SUBJECT_FIELDS = {
    "CN": NameOID.COMMON_NAME,
    "O": NameOID.ORGANIZATION_NAME,
    "OU": NameOID.ORGANIZATIONAL_UNIT_NAME,
    "C": NameOID.COUNTRY_NAME,
    "L": NameOID.LOCALITY_NAME,
    "ST": NameOID.STATE_OR_PROVINCE_NAME,
}


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


def key_pem(key):
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    )


def subject(common_name, organizations=(), extra=()):
    """`extra` holds NameAttributes, or pairs of a value's OID or short name ("OU") and the value."""
    fields = [*(("O", name) for name in organizations), ("CN", common_name), *extra]
    return x509.Name(
        [
            field
            if isinstance(field, x509.NameAttribute)
            else x509.NameAttribute(SUBJECT_FIELDS.get(field[0], field[0]), field[1])
            for field in fields
        ]
    )


def alternative_names(dns=(), ips=(), emails=(), uris=()):
    return [
        *map(x509.DNSName, dns),
        *(x509.IPAddress(ipaddress.ip_address(address)) for address in ips),
        *map(x509.RFC822Name, emails),
        *map(x509.UniformResourceIdentifier, uris),
    ]


def make_request(
    common_name,
    organizations=("system:nodes",),
    dns=(),
    ips=(),
    emails=(),
    uris=(),
    ca=False,
    extra_subject=(),
    key=None,
):
    builder = x509.CertificateSigningRequestBuilder().subject_name(subject(common_name, organizations, extra_subject))
    names = alternative_names(dns, ips, emails, uris)
    if names:
        builder = builder.add_extension(x509.SubjectAlternativeName(names), critical=False)
    if ca:
        builder = builder.add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
    digest = None if isinstance(key, ed25519.Ed25519PrivateKey) else hashes.SHA256()
    return builder.sign(key or new_key(), digest).public_bytes(serialization.Encoding.PEM)


def kubelet_usages(kind, minor):
    legacy = ["key encipherment"] if minor < 27 else []
    return ["digital signature", *legacy, "client auth" if kind == "client" else "server auth"]


def csr_object(request, signer, usages):
    return {
        "metadata": {"generateName": "csr-"},
        "spec": {"request": base64.b64encode(request).decode(), "signerName": signer, "usages": list(usages)},
    }


def is_approved(csr):
    return any(condition["type"] == "Approved" for condition in csr.get("status", {}).get("conditions", []))


def issued_certificate(csr):
    return base64.b64decode(csr.get("status", {}).get("certificate", ""))
