"""How a simulated kubelet gets one certificate."""

import time

from . import csrs
from .api import ignoring
from .waiting import timestamp

RETRY_AFTER = 2


class CertificateOrder:
    def __init__(self, host, kind, self_approve, **names):
        self.csr_name = None
        self._host, self._kind, self._self_approve, self._names = host, kind, self_approve, names
        self._key = None
        self._seen = False
        self._retry_at = 0

    def advance(self, api):
        """Take the next step. Returns (certificate, key) once it is issued."""
        fleet = self._host.fleet
        if self.csr_name is None and self._host.due(self._retry_at):
            self._file(api)
        csr = fleet.csrs.objects.get(self.csr_name)
        if csr is None and not self._seen:
            return None
        self._seen = True
        verdicts = {each["type"] for each in (csr or {}).get("status", {}).get("conditions", [])}
        if csr is None or verdicts & {"Denied", "Failed"}:
            self.csr_name, self._seen, self._retry_at = None, False, time.time() + RETRY_AFTER
            self._host.due(self._retry_at)
        elif "Approved" in verdicts:
            self._host.reached(f"{self._kind}_csr_approved")
            if csrs.issued_certificate(csr):
                return csrs.issued_certificate(csr), csrs.key_pem(self._key)
        elif self._self_approve:
            approval = {"type": "Approved", "status": "True", "reason": "LabApprove", "lastUpdateTime": timestamp()}
            with ignoring(409):
                fleet.api.put(
                    f"{fleet.csr_path}/{self.csr_name}/approval", {**csr, "status": {"conditions": [approval]}}
                )
        return None

    def _file(self, api):
        fleet = self._host.fleet
        self._key = csrs.new_key()
        request = csrs.make_request(f"system:node:{self._host.name}", key=self._key, **self._names)
        body = csrs.csr_object(request, csrs.SIGNERS[self._kind], csrs.kubelet_usages(self._kind, fleet.minor))
        self.csr_name = api.post(fleet.csr_path, body)["metadata"]["name"]
        self._host.reached(f"{self._kind}_csr_filed")
        fleet.csr_owners[self.csr_name] = self._host, self._kind
