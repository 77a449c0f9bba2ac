"""The pods of every real node: the overlay's agent, and two that answer as OpenShift's do."""

from datetime import datetime, timedelta, timezone

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from .. import openshift
from ..access import ensure_namespace
from ..csrs import alternative_names, key_pem, subject
from ..flavours import daemonsets_path
from ..waiting import until
from . import images

DIAGNOSTICS, MULTUS = "openshift-network-diagnostics", "openshift-multus"
RESTRICTED = {
    "runAsNonRoot": True,
    "runAsUser": 1000,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def container(script, name="main", **fields):
    command = ["bash", "-ec", script]
    return {"name": name, "image": images.TOOLS, "command": command, "securityContext": RESTRICTED, **fields}


def daemonset(namespace, name, *containers, **spec):
    spec = {"containers": containers, "automountServiceAccountToken": False, "terminationGracePeriodSeconds": 0, **spec}
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    return {
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": template},
    }


def create(api, overlay):
    for namespace in (DIAGNOSTICS, MULTUS):
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        api.post("/api/v1/namespaces", {"metadata": {"name": namespace, "labels": labels}})
    ensure_namespace(api, overlay.daemonset[0])
    _describe_network(api, overlay)
    for each in (_agent(overlay), _check_target(), _metrics_daemon()):
        api.post(daemonsets_path(each["metadata"]["namespace"]), each)


def _describe_network(api, overlay):
    group = "config.openshift.io"
    openshift.create_crd(api, f"networks.{group}", "Network", group, "v1", "Cluster")
    path = f"/apis/{group}/v1/networks"
    until(lambda: api.find(path), what=path)
    status = {"networkType": overlay.network_type, "clusterNetworkMTU": overlay.pod_mtu}
    openshift.create(api, path, "Network", "cluster", {}, status)


def _variables(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def _agent(overlay):
    own_address = {"name": "NODE_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.hostIP"}}}
    agent = container(
        overlay.agent.read_text(),
        env=[own_address, *_variables(CNI_FOLDER="/cni", **overlay.settings)],
        securityContext={"capabilities": {"add": ["NET_ADMIN"]}},
        volumeMounts=[{"name": "cni", "mountPath": "/cni"}],
    )
    volumes = [{"name": "cni", "hostPath": {"path": "/etc/cni/net.d"}}]
    everywhere = [{"operator": "Exists"}]
    return daemonset(*overlay.daemonset, agent, hostNetwork=True, tolerations=everywhere, volumes=volumes)


def _go_server(name, port, corefile, **files):
    """CoreDNS stands in for any web server written in Go."""
    files["Corefile"] = corefile
    script = "cd /dev/shm; " + "".join(f'echo "${file}" >{file}; ' for file in files) + "exec coredns"
    probe = {"tcpSocket": {"port": port["containerPort"]}, "periodSeconds": 1, "timeoutSeconds": 10}
    return container(script, name, env=_variables(**files), ports=[port], readinessProbe=probe)


def _check_target():
    """Plain HTTP with a short reply."""
    server = _go_server("network-check-target-container", {"containerPort": 8080}, ".:5353 {\n health :8080\n}")
    return daemonset(DIAGNOSTICS, "network-check-target", server)


def _metrics_daemon():
    """TLS with a short reply. Only its certificates, like those of OpenShift's service CA, fill a packet."""
    chain, key = _service_certificate(f"network-metrics-service.{MULTUS}.svc")
    corefile = "https://.:8443 {\n tls chain key\n}"
    server = _go_server("kube-rbac-proxy", {"name": "https", "containerPort": 8443}, corefile, chain=chain, key=key)
    return daemonset(MULTUS, "network-metrics-daemon", server)


def _service_certificate(name):
    signer, now = "openshift-service-serving-signer", datetime.now(timezone.utc)
    keys = {owner: rsa.generate_private_key(public_exponent=65537, key_size=2048) for owner in (name, signer)}
    chain = ""
    for owner, key in keys.items():
        builder = x509.CertificateBuilder(
            subject(signer), subject(owner), key.public_key(), x509.random_serial_number()
        )
        builder = builder.not_valid_before(now).not_valid_after(now + timedelta(days=1))
        builder = builder.add_extension(x509.SubjectAlternativeName(alternative_names([owner], [])), critical=False)
        chain += builder.sign(keys[signer], hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()
    return chain, key_pem(keys[name]).decode()
