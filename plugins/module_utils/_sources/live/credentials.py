# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps a user's credentials fresh: tokens, token files, client certificates and exec plugins."""

from __future__ import annotations

import base64
import json
import subprocess
import threading
import time
from typing import NamedTuple

from ..._model.errors import InputError
from ..._model.masking.text import mask_text
from ..._model.objects import Obj, dicts, mapping, text, time_at
from ..._model.text import one_line
from .kubeconfig import Connection, material, read_file

PLUGIN_TIMEOUT = 30.0
_REREAD_AFTER = 5.0
_AT_MOST_EVERY = 0.5  # many requests get their 401 at once, and one new credential serves them all


class Credential(NamedTuple):
    authorization: str = ""
    certificate: bytes | None = None
    key: bytes | None = None

    def __repr__(self) -> str:
        return "Credential(...)"


class Credentials:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        self._current: Credential | None = None
        self._good_until = 0.0
        self._loaded_at = 0.0
        self._plugin: subprocess.Popen[bytes] | None = None

    def current(self) -> Credential:
        with self._lock:
            if self._current is None or time.monotonic() >= self._good_until:
                self._current, lifetime = self._load()
                self._loaded_at = time.monotonic()
                self._good_until = self._loaded_at + lifetime
            return self._current

    def rejected(self, credential: Credential) -> bool:
        """Tells, after a 401, whether there is another credential to try."""
        with self._lock:
            if credential == self._current and time.monotonic() - self._loaded_at > _AT_MOST_EVERY:
                self._good_until = 0.0
        return self.current() != credential

    def close(self) -> None:
        if plugin := self._plugin:
            plugin.kill()

    def _load(self) -> tuple[Credential, float]:
        user = self._connection.user
        credential = Credential("", material(user, "client-certificate"), material(user, "client-key"))
        if path := text(user, "tokenFile"):
            return credential._replace(authorization=_bearer(read_file(path, "tokenFile"))), _REREAD_AFTER
        if token := user.get("token"):
            return credential._replace(authorization=_bearer(str(token))), _REREAD_AFTER
        # As in kubectl, a credential that the kubeconfig spells out wins over a plugin.
        has_own_credential = text(user, "username") or (credential.certificate and credential.key)
        if mapping(user, "exec") and not has_own_credential:
            return self._from_plugin(credential)
        if mapping(user, "auth-provider"):
            return credential._replace(authorization=self._from_auth_provider()), 60.0
        if text(user, "username"):
            pair = base64.b64encode(f"{user['username']}:{user.get('password', '')}".encode()).decode()
            credential = credential._replace(authorization=f"Basic {pair}")
        return credential, _REREAD_AFTER

    def _from_plugin(self, credential: Credential) -> tuple[Credential, float]:
        status = mapping(self._run_plugin(), "status")
        if text(status, "token"):
            credential = credential._replace(authorization=_bearer(status["token"]))
        if text(status, "clientCertificateData"):
            certificate, key = status["clientCertificateData"].encode(), text(status, "clientKeyData").encode()
            credential = credential._replace(certificate=certificate, key=key)
        if not (text(status, "token") or text(status, "clientCertificateData")):
            raise InputError("the kubeconfig's exec plugin printed no token and no certificate")
        expires = time_at(status, "expirationTimestamp")
        # The floor keeps a wrong local clock from running the plugin for every request.
        return credential, float("inf") if expires is None else max((expires - time.time()) * 0.8, 2.0)

    def _run_plugin(self) -> Obj:
        """The `kubernetes` package's runner has no timeout, takes the terminal, and only logs a failure."""
        config = mapping(self._connection.user, "exec")
        command = text(config, "command")
        environ = dict(self._connection.environ)
        environ.update({text(each, "name"): str(each.get("value", "")) for each in dicts(config, "env")})
        environ["KUBERNETES_EXEC_INFO"] = json.dumps(self._exec_info(config), default=str)
        arguments = [command, *map(str, config.get("args") or [])]
        try:
            plugin = self._plugin = subprocess.Popen(
                arguments, env=environ, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
            output, errors = plugin.communicate(timeout=PLUGIN_TIMEOUT)
        except (OSError, ValueError) as error:
            hint = text(config, "installHint")
            raise InputError(f"cannot run the kubeconfig's exec plugin {command}: {error} {hint}".strip()) from None
        except subprocess.TimeoutExpired:
            self.close()
            raise InputError(f"the kubeconfig's exec plugin {command} gave no answer in {PLUGIN_TIMEOUT:g}s") from None
        if plugin.returncode:
            said = one_line(mask_text(errors.decode(errors="replace")))
            raise InputError(f"the kubeconfig's exec plugin {command} exited with {plugin.returncode}: {said}")
        try:
            return mapping(json.loads(output))
        except ValueError:
            raise InputError(f"the kubeconfig's exec plugin {command} printed no ExecCredential JSON") from None

    def _exec_info(self, config: Obj) -> Obj:
        spec: Obj = {"interactive": False}
        if config.get("provideClusterInfo"):
            cluster = self._connection.cluster
            shared = ("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url")
            spec["cluster"] = {key: cluster[key] for key in shared if key in cluster}
            if authority := material(cluster, "certificate-authority"):
                spec["cluster"]["certificate-authority-data"] = base64.b64encode(authority).decode()
            for extension in dicts(cluster, "extensions"):
                if extension.get("name") == "client.authentication.k8s.io/exec":
                    spec["cluster"]["config"] = extension.get("extension")
        return {"apiVersion": text(config, "apiVersion"), "kind": "ExecCredential", "spec": spec}

    def _from_auth_provider(self) -> str:
        provider = mapping(self._connection.user, "auth-provider")
        try:
            # Imported here alone, as it costs each process half a second.
            from kubernetes.client import Configuration
            from kubernetes.config.kube_config import KubeConfigLoader

            document = {
                "clusters": [{"name": "c", "cluster": {"server": self._connection.server}}],
                "users": [{"name": "u", "user": {"auth-provider": provider}}],
                "contexts": [{"name": "x", "context": {"cluster": "c", "user": "u"}}],
            }
            configuration = Configuration()
            KubeConfigLoader(document, active_context="x").load_and_set(configuration)
            return str(next(iter(configuration.api_key.values())))
        except Exception as error:  # whatever the provider raises; its text could hold a token
            cause = (
                "the Python package kubernetes is missing" if isinstance(error, ImportError) else type(error).__name__
            )
            raise InputError(
                f"the kubeconfig's auth-provider {text(provider, 'name')} gave no token: {cause}"
            ) from None


def _bearer(token: str) -> str:
    token = token.strip().removeprefix("Bearer ").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise InputError("the token is empty, or holds a line break or a character outside ASCII")
    return f"Bearer {token}"
