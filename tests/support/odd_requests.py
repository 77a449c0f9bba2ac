"""Certificate requests put together byte by byte, since no library writes the odd ones. All are for the node w1."""

import base64
import ipaddress
import random
from functools import lru_cache

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, padding, rsa

ADDRESS, STOLEN = "192.0.2.1", "kubernetes.default.svc"
PKCS9, MICROSOFT, CHALLENGE = "2a864886f70d01090e", "2b06010401823702010e", "2a864886f70d010907"
UTF8, PRINTABLE, TELETEX, IA5, BMP = 0x0C, 0x13, 0x14, 0x16, 0x1E


def der(tag, *parts):
    content = b"".join(parts)
    if len(content) < 128:
        return bytes([tag, len(content)]) + content
    digits = len(content).to_bytes((len(content).bit_length() + 7) // 8, "big")
    return bytes([tag, 128 + len(digits)]) + digits + content


def named(oid, *values):
    return der(0x30, der(6, bytes.fromhex(oid)), *values)


def organization(value="system:nodes", tag=PRINTABLE):
    return named("55040a", der(tag, value.encode()))


def common_name(value="system:node:w1", tag=PRINTABLE):
    return named("550403", der(tag, value.encode("utf-16-be" if tag == BMP else "utf-8")))


def dns(name):
    return der(0x82, name.encode())


def ip(address):
    return der(0x87, ipaddress.ip_address(address).packed)


def sans(*names, flag=b"", after=b""):
    return named("551d11", flag, der(4, der(0x30, *names), after))


def attribute(*extensions, oid=PKCS9, second_value=b""):
    return named(oid, der(0x31, der(0x30, *extensions), second_value))


HONEST, DISHONEST = sans(dns("w1"), ip(ADDRESS)), sans(dns(STOLEN), dns("api.example.test"))
KEYS = {
    "P-224": (lambda: ec.generate_private_key(ec.SECP224R1())),
    "P-256": (lambda: ec.generate_private_key(ec.SECP256R1())),
    "P-384": (lambda: ec.generate_private_key(ec.SECP384R1())),
    "P-521": (lambda: ec.generate_private_key(ec.SECP521R1())),
    "RSA-2047": (lambda: rsa.generate_private_key(65537, 2047)),
    "RSA-2048": (lambda: rsa.generate_private_key(65537, 2048)),
    "Ed25519": ed25519.Ed25519PrivateKey.generate,
    "Ed448": ed448.Ed448PrivateKey.generate,
}


@lru_cache
def key_of(kind):
    return KEYS[kind]()


def public_bytes(public_key):
    return public_key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)


def _signature(kind, signed):
    key = key_of(kind)
    if kind.startswith("P-"):
        return named("2a8648ce3d040302"), key.sign(signed, ec.ECDSA(hashes.SHA256()))
    if kind.startswith("RSA"):
        return named("2a864886f70d01010b", der(5)), key.sign(signed, padding.PKCS1v15(), hashes.SHA256())
    return named("2b6570" if kind == "Ed25519" else "2b6571"), key.sign(signed)


def build(subject=None, attributes=None, key="P-256", version=0, more_fields=b"", after=b"", edit=lambda pem: pem):
    """With no arguments, the bytes that a kubelet writes for its serving certificate."""
    subject = [[organization()], [common_name()]] if subject is None else subject
    attributes = [attribute(HONEST)] if attributes is None else attributes
    name = der(0x30, *(der(0x31, *part) for part in subject))
    public = public_bytes(key_of(key).public_key())
    signed = der(0x30, der(2, bytes([version])), name, public, der(0xA0, *attributes), more_fields)
    algorithm, signature = _signature(key, signed)
    body = base64.encodebytes(der(0x30, signed, algorithm, der(3, b"\0", signature)) + after)
    return edit(b"-----BEGIN CERTIFICATE REQUEST-----\n" + body + b"-----END CERTIFICATE REQUEST-----\n")


def _with_extensions(*extensions):
    return {"attributes": [attribute(*extensions)]}


def _with_sans(*names):
    return _with_extensions(sans(dns("w1"), *names))


def _with_name(*fields):
    return {"subject": [[organization()], *([field] for field in fields)]}


# The arguments of build() for requests that mean what a kubelet's means.
HARMLESS = [
    {},
    {"subject": [[common_name(tag=UTF8)], [organization(tag=UTF8)]]},
    _with_extensions(sans(dns("W1."), ip(f"::ffff:{ADDRESS}"))),
    _with_extensions(sans(*[dns("w1")] * 80, ip(ADDRESS))),
    *({"key": key} for key in ("P-384", "P-521", "RSA-2048", "Ed25519")),
    {"edit": lambda pem: pem.replace(b"\n", b"\r\n")},
    {"edit": bytes.rstrip},
    *(_with_name(common_name(tag=tag)) for tag in (TELETEX, IA5, BMP)),
    {"subject": [[organization(), common_name()]]},
]
TWO_FACED = {"attributes": [attribute(HONEST, oid=MICROSOFT), attribute(DISHONEST)]}
UNREADABLE, OTHER_ATTRIBUTES = "cannot be read", "attributes other than one extensionRequest"
# The words of the refusal, unless cryptography will not read the request at all, and the arguments of build().
ODD = [
    (OTHER_ATTRIBUTES, TWO_FACED),
    (OTHER_ATTRIBUTES, {"attributes": [attribute(HONEST), attribute(DISHONEST, oid=MICROSOFT)]}),
    (OTHER_ATTRIBUTES, {"attributes": [attribute(HONEST, oid=MICROSOFT)]}),
    (OTHER_ATTRIBUTES, {"attributes": [attribute(HONEST), attribute(DISHONEST)]}),
    (OTHER_ATTRIBUTES, {"attributes": [attribute(), attribute(DISHONEST)]}),
    (OTHER_ATTRIBUTES, {"attributes": [named(CHALLENGE, der(0x31, der(UTF8, b"a"))), attribute(HONEST)]}),
    (UNREADABLE, {"attributes": [attribute(HONEST, second_value=der(0x30, DISHONEST))]}),
    ("an attribute that names no address", _with_extensions()),
    ("an attribute that names no address", _with_extensions(sans())),
    (UNREADABLE, _with_extensions(HONEST, DISHONEST)),
    ("a CA certificate", _with_extensions(HONEST, named("551d13", der(4, der(0x30, der(1, b"\xff")))))),
    ("extension 2.5.29.15", _with_extensions(HONEST, named("551d0f", der(4, der(3, b"\x02\x04"))))),
    ("extension 2.5.29.37", _with_extensions(named("551d25", der(4, named("2b06010505070302"))), HONEST)),
    (UNREADABLE, _with_extensions(HONEST, named("551d8011", der(4, der(0x30, dns(STOLEN)))))),
    ("marked critical", _with_extensions(sans(dns("w1"), flag=der(1, b"\xff")))),
    (UNREADABLE, _with_extensions(named("551d11", der(UTF8, der(0x30, dns("w1")))))),
    (UNREADABLE, _with_extensions(der(0x30, der(4, bytes.fromhex("551d11")), der(4, der(0x30, dns("w1")))))),
    (UNREADABLE, _with_extensions(named("551d11", der(4, der(0x31, dns("w1")))))),
    (UNREADABLE, _with_extensions(sans(dns("w1"), after=der(0x30, dns(STOLEN))))),
    *(
        ("neither a name nor an address", _with_sans(name))
        for name in (
            *map(dns, ("", f"{STOLEN}\0.w1", "w1 ", "w1\n", "w1..", ".w1", "w\u0131")),
            der(0x87, bytes(8)),
            der(0x88, b"abcd"),
            der(0xA2, dns(STOLEN)),
            der(0x02, STOLEN.encode()),  # older Go looks at a tag's number and not at its class
        )
    ),
    *(
        (UNREADABLE, _with_sans(raw))
        for raw in (b"\x82", b"\x82\x03w1", b"\x82\x80", b"\x82\x81\x7f" + b"a" * 127, b"\x82\x82\x00\x80" + b"a" * 128)
    ),
    (UNREADABLE, _with_sans(b"\x82\x80" + b"a" * 128)),
    ("subject is", _with_name(common_name(), common_name("system:admin"))),
    ("subject is", _with_name(common_name(), organization("system:masters"))),
    *(("kind of key", {"key": key}) for key in ("P-224", "RSA-2047", "Ed448")),
    (UNREADABLE, {"version": 1}),
    (UNREADABLE, {"more_fields": der(0xA0, attribute(DISHONEST))}),
    (UNREADABLE, {"after": der(5)}),
    ("PEM block", {"edit": lambda pem: b"a remark\n" + pem}),
    ("PEM block", {"edit": lambda pem: pem + b"a remark\n"}),
    ("PEM block", {"edit": lambda pem: pem.replace(b"-----\n", b"-----\nComment: a\n\n", 1)}),
    ("PEM block", {"edit": lambda pem: pem.replace(b"CERTIFICATE", b"NEW CERTIFICATE")}),
    ("PEM block", {"edit": lambda pem: pem + build(**_with_extensions(DISHONEST))}),
    ("PEM block", {"edit": lambda pem: build(**_with_extensions(DISHONEST)) + pem}),
]


def generated(count, seed):
    """Mixtures of the requests above, half of them with one byte changed before signing."""
    chance = random.Random(seed)
    for _ in range(count):
        arguments = {"attributes": [attribute(HONEST)], **chance.choice(HARMLESS), **chance.choice(HARMLESS)}
        if chance.random() < 0.3:
            arguments.update(chance.choice(ODD)[1])
        if chance.random() < 0.2:
            more = chance.choice(ODD)[1].get("attributes", [])
            arguments["attributes"] = [*arguments["attributes"], *more]
        if chance.random() < 0.5:
            damaged = bytearray(b"".join(arguments["attributes"]))
            damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
            arguments["attributes"] = [bytes(damaged)]
        yield build(**arguments)
