"""The real etcd, kube-apiserver, kube-controller-manager and kube-scheduler."""

import base64
import json
import os
import secrets
import signal

from . import audit, network, processes, tools
from .access import KUBEADM_BOOTSTRAP, OPENSHIFT_BOOTSTRAP
from .api import API_FAILURES, Api
from .csrs import key_pem, new_key
from .etcd import Etcd
from .waiting import until

ADMIN, LAB, CONTROLLERS = "lab-admin", "lab-itself", "lab-controllers"
CONTROLLER_PROGRAMS = ("kube-controller-manager", "kube-scheduler")


class ControlPlane:
    # No csrapproving: whatever is approved here was approved by the product or by a test.
    controllers = ("csrsigning", "daemonset", "nodelifecycle", "podgc", "clusterrole-aggregation")

    def __init__(self, folder, pki):
        self._folder, self._pki = folder, pki
        self._bin = tools.kubernetes_bin()
        self._ports = [network.Port() for _ in range(3)]
        self.port, self._etcd_port, self._peer_port = (port.number for port in self._ports)
        self.minor = tools.kubernetes_minor()
        self.url = f"https://127.0.0.1:{self.port}"
        self.audit_log = folder / "audit.log"
        self.tokens = {user: secrets.token_hex(16) for user in (ADMIN, LAB, CONTROLLERS, KUBEADM_BOOTSTRAP.user)}
        self.api = Api(self.port, pki.client_context(), self.tokens[LAB])
        self.etcd = Etcd(self._etcd_port)
        self.processes = {}
        self._paused = False

    def start(self):
        self._write_files()
        client, peer = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{self._peer_port}"
        self._run(
            "etcd",
            f"--data-dir={self._folder}/etcd",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
            "--log-level=warn",
        )
        self.start_apiserver()

    def stop(self):
        for name in reversed(list(self.processes)):
            self._kill(name)
        self.api.close()
        for port in self._ports:
            port.release()

    def kubeconfig(self, token, server=None):
        authority = base64.b64encode(self._pki.ca_pem).decode()
        cluster = {"server": server or self.url, "certificate-authority-data": authority}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": "lab", "user": {"token": token}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
            "current-context": "lab",
        }

    def kill_apiserver(self):
        self._kill("kube-apiserver")

    def start_apiserver(self):
        if "kube-apiserver" in self.processes:
            return
        # After an outage the controllers would back off for up to 30 s. New ones start sooner.
        for name in CONTROLLER_PROGRAMS:
            self._kill(name)
        folder = self._folder
        self._run(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self._etcd_port}",
            *self._network_flags(),
            f"--secure-port={self.port}",
            f"--service-cluster-ip-range={network.SERVICES}",
            f"--cert-dir={folder}",
            f"--tls-cert-file={folder}/apiserver.crt",
            f"--tls-private-key-file={folder}/apiserver.key",
            f"--client-ca-file={self._pki.ca_file}",
            f"--token-auth-file={folder}/tokens.csv",
            f"--service-account-key-file={folder}/accounts.key",
            f"--service-account-signing-key-file={folder}/accounts.key",
            "--service-account-issuer=https://api.lab.test",
            "--api-audiences=https://api.lab.test",
            "--authorization-mode=Node,RBAC",
            "--enable-admission-plugins=NodeRestriction",
            *self._identity_flags(),
            f"--kubelet-client-certificate={folder}/kubelet-client.crt",
            f"--kubelet-client-key={folder}/kubelet-client.key",
            "--kubelet-preferred-address-types=ExternalIP,InternalIP",  # Never a name: that would ask DNS.
            f"--audit-policy-file={folder}/audit-policy.json",
            f"--audit-log-path={self.audit_log}",
            "--audit-log-maxsize=100000",  # Marks are offsets, so the log must not rotate.
            "--profiling=false",
            *(["--insecure-port=0"] if self.minor < 20 else []),
            # It needs a newer etcd than conda-forge's: a watch with no resourceVersion would time out.
            *(["--feature-gates=WatchList=false"] if self.minor >= 32 else []),
        )
        until(self._is_ready, 120, "kube-apiserver")
        self._start_controllers()

    def pause_controller_manager(self, paused):
        self._paused = paused
        if "kube-controller-manager" in self.processes:
            self.processes["kube-controller-manager"].send_signal(signal.SIGSTOP if paused else signal.SIGCONT)

    def check_alive(self):
        for name, process in self.processes.items():
            if process.poll() is not None:
                log = (self._folder / f"{name}.log").read_text(errors="replace")
                raise RuntimeError(f"{name} ended with {process.returncode}:\n{log[-3000:]}")

    def _network_flags(self):
        return ["--bind-address=127.0.0.1", f"--advertise-address={network.GATEWAY}", "--endpoint-reconciler-type=none"]

    def _identity_flags(self):
        return ["--disable-admission-plugins=ServiceAccount"]

    def _server_cert(self):
        return self._pki.server_cert()

    def _start_controllers(self):
        common = [
            f"--kubeconfig={self._folder}/controllers.kubeconfig",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=2000",
            "--kube-api-burst=4000",
            *(["--port=0"] if self.minor < 23 else []),
        ]
        self._run(
            "kube-controller-manager",
            *common,
            f"--controllers={','.join(self.controllers)}",
            f"--root-ca-file={self._pki.ca_file}",
            f"--cluster-signing-cert-file={self._pki.ca_file}",
            f"--cluster-signing-key-file={self._pki.ca_key_file}",
            "--node-monitor-period=200ms",
            "--node-monitor-grace-period=40s",
        )
        self._run("kube-scheduler", *common)
        self.pause_controller_manager(self._paused)

    def _is_ready(self):
        self.check_alive()
        try:
            return self.api.get("/readyz") and self.api.get("/api/v1/namespaces/kube-node-lease")
        except API_FAILURES:
            return False

    def _write_files(self):
        write = self._pki.write
        for name, (cert, key) in {
            "apiserver": self._server_cert(),
            "kubelet-client": self._pki.client_cert("system:kube-apiserver", ["system:masters"]),
        }.items():
            write(f"{name}.crt", cert)
            write(f"{name}.key", key)
        write("accounts.key", key_pem(new_key()))
        groups = {KUBEADM_BOOTSTRAP.user: ",".join(KUBEADM_BOOTSTRAP.groups)}
        rows = [f'{token},{user},{user},"{groups.get(user, "system:masters")}"' for user, token in self.tokens.items()]
        write("tokens.csv", "\n".join(rows).encode())
        quiet = [LAB, CONTROLLERS, KUBEADM_BOOTSTRAP.user, OPENSHIFT_BOOTSTRAP.user]
        write("audit-policy.json", json.dumps(audit.policy(quiet)).encode())
        write("controllers.kubeconfig", json.dumps(self.kubeconfig(self.tokens[CONTROLLERS])).encode())

    def _run(self, name, *flags):
        # A bare environment keeps out proxies and ETCD_* settings. Rarer garbage collection saves scarce CPU.
        environment = {"PATH": os.environ.get("PATH", ""), "GOGC": "400"}
        log = self._folder / f"{name}.log"
        self.processes[name] = processes.spawn([self._bin / name, *flags], log, env=environment, cwd=self._folder)

    def _kill(self, name):
        if name in self.processes:
            processes.kill(self.processes.pop(name))
