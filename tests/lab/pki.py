"""The lab's certificate authority."""

import ssl
import tempfile
from datetime import datetime, timedelta, timezone

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.x509.oid import ExtendedKeyUsageOID

from .csrs import alternative_names, key_pem, new_key, subject

API_NAME = "api.lab.test"


class Pki:
    def __init__(self, folder):
        self._folder = folder
        self._key = new_key()
        self._name = subject("lab-ca")
        self.ca_pem = self._sign(self._name, self._key, [], ca=True)
        self.ca_file = self.write("ca.crt", self.ca_pem)
        self.ca_key_file = self.write("ca.key", key_pem(self._key))

    def write(self, name, content):
        path = self._folder / name
        path.write_bytes(content)
        return path

    def client_cert(self, user, groups=()):
        key = new_key()
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.CLIENT_AUTH])
        return self._sign(subject(user, groups), key, [usage]), key_pem(key)

    def server_cert(self, dns=(API_NAME, "localhost"), ips=("127.0.0.1",)):
        key = new_key()
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
        names = x509.SubjectAlternativeName(alternative_names(dns, ips))
        return self._sign(subject("lab-server"), key, [usage, names]), key_pem(key)

    def client_context(self, cert=None, key=None):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_verify_locations(self.ca_file)
        return self._load(context, cert, key) if cert else context

    def server_context(self, cert, key):
        return self._load(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), cert, key)

    def _load(self, context, cert, key):
        with tempfile.NamedTemporaryFile(dir=self._folder) as chain:  # The ssl module reads only files.
            chain.write(cert + key)
            chain.flush()
            context.load_cert_chain(chain.name)
        return context

    def _sign(self, name, key, extensions, ca=False):
        now = datetime.now(timezone.utc)
        usage = x509.KeyUsage(
            digital_signature=True,
            content_commitment=False,
            key_encipherment=False,
            data_encipherment=False,
            key_agreement=False,
            key_cert_sign=ca,
            crl_sign=ca,
            encipher_only=False,
            decipher_only=False,
        )
        builder = (
            x509.CertificateBuilder()
            .subject_name(name)
            .issuer_name(self._name)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(days=1))
            .not_valid_after(now + timedelta(days=365))
            .add_extension(x509.BasicConstraints(ca=ca, path_length=None), critical=True)
            .add_extension(usage, critical=True)
        )
        identifiers = [
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
        ]
        for extension in [*identifiers, *extensions]:
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
