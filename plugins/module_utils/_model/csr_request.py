# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a CertificateSigningRequest object and the PKCS#10 request inside it."""

from __future__ import annotations

import base64
from functools import cached_property

from .objects import Obj, condition, created, name_of, text, texts
from .pkcs10 import Contents as Contents
from .pkcs10 import canonical as canonical
from .pkcs10 import read_request, read_subject

NODE_PREFIX = "system:node:"
SIGNERS = {"client": "kubernetes.io/kube-apiserver-client-kubelet", "serving": "kubernetes.io/kubelet-serving"}


class Csr:
    def __init__(self, obj: Obj) -> None:
        self.obj = obj
        self.name = name_of(obj)
        self.requester = text(obj, "spec", "username")
        self.groups = texts(obj, "spec", "groups")
        self.signer = text(obj, "spec", "signerName")
        self.usages = set(texts(obj, "spec", "usages"))
        self.created = created(obj) or 0.0
        self.issued = bool(text(obj, "status", "certificate"))
        self.approval = condition(obj, "Approved")
        self.rejection = condition(obj, "Denied") or condition(obj, "Failed")
        self.node = self._node_asked_for()

    @property
    def kind(self) -> str:
        if self.signer == SIGNERS["client"]:
            return "client"
        return "serving" if self.signer == SIGNERS["serving"] or "server auth" in self.usages else "client"

    @property
    def pending(self) -> bool:
        return not (self.approval or self.rejection or self.issued)

    @property
    def filed_by_its_node(self) -> bool:
        return self.requester == NODE_PREFIX + self.node

    @property
    def is_bootstrap(self) -> bool:
        """A client CSR with which a machine asks to join, and no renewal."""
        return self.kind == "client" and not self.filed_by_its_node

    @cached_property
    def contents(self) -> Contents | None:
        """None for a request that cannot be read. Lazy, since only our own nodes' CSRs need their signature checked."""
        try:
            return read_request(self._pem())
        except Exception:  # cryptography has no common base class for malformed input
            return None

    def _pem(self) -> bytes:
        return base64.b64decode(text(self.obj, "spec", "request"))

    def _node_asked_for(self) -> str:
        try:
            names = [value for key, value in read_subject(self._pem()) if key == "CN"]
        except Exception:  # as in `contents`
            names = [self.requester]
        return next((name[len(NODE_PREFIX) :].lower() for name in names if name.startswith(NODE_PREFIX)), "")
