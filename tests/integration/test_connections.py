import base64
import json
import subprocess
import sys

import pytest
import yaml

from tests.lab import faults
from tests.lab.proxy import Proxy
from tests.lab.sshd import Sshd
from tests.support.results import codes

from .helpers import GIVE_UP_AFTER, play, text_under


def encoded(pem):
    return base64.b64encode(pem).decode()


@pytest.fixture
def config(lab, tmp_path):
    def write(name, cluster=None, user=None, context="lab", encoding="utf-8", newline="\n"):
        cluster = {"server": lab.url, "certificate-authority": str(lab.pki.ca_file), **(cluster or {})}
        document = {
            "current-context": context,
            "contexts": [{"name": context, "context": {"cluster": context, "user": context}}],
            "clusters": [{"name": context, "cluster": cluster}],
            "users": [{"name": context, "user": {"token": lab.gate_token} if user is None else user}],
        }
        (tmp_path / name).write_bytes(yaml.safe_dump(document).replace("\n", newline).encode(encoding))
        return str(tmp_path / name)

    return write


def whoami(ansible, cases):
    """Who each set of options and environment is at the API server, or why nobody."""
    tasks = [
        {"nodegate.scaleup.preflight_info": {**args, "preflight_checks": []}, "environment": env, "ignore_errors": True}
        for args, env in cases.values()
    ]
    run = ansible.playbook([play(*tasks)], args=["-vvv"])
    assert len(run.events) == len(cases), run
    return {name: event["result"].get("user") or event["result"]["msg"] for name, event in zip(cases, run.events)}, run


@pytest.mark.core
def test_every_kubeconfig_that_works_with_oc_works(lab, ansible, config, tmp_path):
    me = lab.username("gate")
    certificate, key = lab.pki.client_cert(me, [])
    for name, content in (("c.crt", certificate), ("c.key", key), ("ca.crt", lab.pki.ca_file.read_bytes())):
        (tmp_path / name).write_bytes(content)
    (tmp_path / "token").write_text(lab.gate_token + "\n")
    good, wrong = config("good"), config("wrong", {"server": "https://127.0.0.1:1"}, context="wrong")
    (ansible.home / "kc").write_text((tmp_path / "good").read_text())
    inline = {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)}
    status = json.dumps({"status": {"clientCertificateData": certificate.decode(), "clientKeyData": key.decode()}})
    relative = config(
        "relative", {"certificate-authority": "ca.crt"}, {"client-certificate": "c.crt", "client-key": "./c.key"}
    )
    named = {"server": f"https://api.lab.test:{lab.port}"}
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    with Proxy(lab, auth="u:pr0xypass") as proxy:
        with_login = proxy.url.replace("://", "://u:pr0xypass@")
        cases = {
            "first file wins": ({"kubeconfig": [good, wrong]}, {}),
            "KUBECONFIG": ({}, {"KUBECONFIG": f"/missing:{good}:{wrong}"}),
            "context": ({"kubeconfig": [wrong, good], "context": "lab"}, {}),
            "relative paths": ({"kubeconfig": relative}, {}),
            "relative to the shell": ({"kubeconfig": "../good"}, {}),
            "tilde": ({"kubeconfig": " ~/kc "}, {}),
            "dict": ({"kubeconfig": lab.kubeconfig_dict(lab.gate_token)}, {}),
            "inline key": ({"kubeconfig": config("inline", user=inline)}, {}),
            "token file": ({"kubeconfig": config("file", user={"tokenFile": "token"})}, {}),
            "exec certificate": (
                {"kubeconfig": config("exec", user={"exec": {"command": "printf", "args": ["%s", status]}})},
                {},
            ),
            "windows": ({"kubeconfig": config("bom", encoding="utf-8-sig", newline=" \t\r\n")}, {}),
            "powershell": ({"kubeconfig": config("utf16", encoding="utf-16", newline="\r\n")}, {}),
            "tls-server-name": ({"kubeconfig": config("sni", {"tls-server-name": "api.lab.test"})}, {}),
            "insecure": ({"host": lab.url, "api_key": lab.gate_token, "verify_ssl": False}, {}),
            "K8S_AUTH": (
                {},
                {
                    "K8S_AUTH_HOST": lab.url,
                    "K8S_AUTH_API_KEY": lab.gate_token,
                    "K8S_AUTH_SSL_CA_CERT": str(lab.pki.ca_file),
                },
            ),
            "impersonation": (
                {"kubeconfig": str(lab.kubeconfig()), "impersonate_user": me, "impersonate_groups": ["a", "b"]},
                {},
            ),
            "as": ({"kubeconfig": config("as", user={"token": lab.admin_token, "as": me})}, {}),
            "proxy-url": ({"kubeconfig": config("proxied", {**named, "proxy-url": with_login})}, {}),
            "HTTPS_PROXY": (
                {"kubeconfig": config("named", named)},
                {"HTTPS_PROXY": with_login, "HTTP_PROXY": "http://127.0.0.1:1"},
            ),
            "no_proxy": ({"kubeconfig": good, "proxy": "http://127.0.0.1:1", "no_proxy": "a.test, 127.0.0.0/8"}, {}),
        }
        users, run = whoami(ansible, cases)
        assert proxy.connects
    assert users == dict.fromkeys(cases, me)
    assert all(path.read_bytes() == content for path, content in before.items())
    assert "PRIVATE KEY" not in text_under(ansible.tmpdir) + text_under(ansible.home) + run.output
    assert "InsecureRequestWarning" not in run.output


@pytest.mark.core
def test_a_librarys_warning_in_a_request_hangs_nothing(lab, ansible, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import http.client, sys\n"
        "send = http.client.HTTPConnection.putrequest\n"
        "def noisy(*args, **kwargs):\n"
        f"    open({str(tmp_path / 'warned')!r}, 'w').close()\n"
        "    print('a warning', file=sys.stderr)\n"
        "    return send(*args, **kwargs)\n"
        "http.client.HTTPConnection.putrequest = noisy\n"
    )
    lab.member("w1")
    options = {"kubeconfig": lab.kubeconfig(lab.gate_token), "nodes": "w1", "stable_for": 0, "timeout": 20}
    run = ansible.task("node_gate", options, env={"PYTHONPATH": tmp_path})
    assert (tmp_path / "warned").exists()
    assert run.result["passed"], run


def test_errors_name_the_server_the_context_and_the_proxy(lab, ansible, config):
    failing = {"exec": {"command": "sh", "args": ["-c", "echo please log in >&2; exit 3"]}}
    with Proxy(lab, auth="u:right") as proxy:
        cases = {
            "does not accept the credentials": ({"kubeconfig": config("a", user={"token": "wrongtoken123"})}, {}),
            "exited with 3: please log in": ({"kubeconfig": config("b", user=failing)}, {}),
            "certificate does not verify": ({"kubeconfig": config("c", {"tls-server-name": "other.test"})}, {}),
            f"proxy {proxy.url}": (
                {"kubeconfig": config("d", {"proxy-url": proxy.url.replace("://", "://u:wr0ngpass@")})},
                {},
            ),
        }
        said, run = whoami(ansible, cases)
    for words, message in said.items():
        assert words in message
        assert f"{lab.url} (context lab, " in message
    assert "wrongtoken123" not in run.output
    assert "wr0ngpass" not in run.output


@pytest.mark.parametrize("kind", ["tokenFile", "exec"])
def test_a_token_that_is_replaced_during_the_wait(lab, gate, config, relay, tmp_path, kind):
    token = tmp_path / "token"
    token.write_text(lab.user("rotating", cluster_role="nodegate-gate"))
    script = f"""printf '{{"status":{{"token":"%s"}}}}' "$(cat {token})" """
    user = {"tokenFile": str(token)} if kind == "tokenFile" else {"exec": {"command": "sh", "args": ["-c", script]}}
    waiting = gate.waiting(nodes="w1", kubeconfig=config("rotating", {"server": relay.url}, user))
    lab.until(lambda: "watch=true" in str(relay.log))
    old, refuse = token.read_text(), faults.status(401)
    relay.on(lambda exchange: old in str(exchange.headers) and refuse(exchange))
    token.write_text(lab.gate_token)
    relay.cut_watches()
    mark = lab.audit_mark()
    lab.join("w1")
    assert waiting.finish().result["passed"]
    assert {each["user"] for each in lab.requests(mark) if each["verb"] == "update"} == {lab.username("gate")}


@pytest.mark.core
def test_a_vault_encrypted_kubeconfig_in_process_and_under_async(lab, ansible, config, tmp_path):
    lab.member("w1")
    path, password = config("vaulted"), tmp_path / "password"
    password.write_text("open sesame")
    vault = ["--vault-password-file", str(password)]
    command = [ansible.program("ansible-vault"), "encrypt", path, *vault]
    subprocess.run(command, env=ansible.environment(), check=True, input=b"", capture_output=True)
    task = {"nodegate.scaleup.node_gate": {"kubeconfig": path, "nodes": "w1", "stable_for": 0}}
    run = ansible.playbook([play(task, {**task, "async": 60, "poll": 1})], args=[*vault, "-vvv"])
    assert [event["result"].get("passed") for event in run.events] == [True, True], run
    assert "ansible_job_id" in run.result
    assert lab.gate_token not in run.output
    # Ansible's async wrapper removes the module's arguments a few seconds after it ends.
    lab.until(lambda: lab.gate_token not in text_under(ansible.home) + text_under(ansible.tmpdir))
    assert "vault-encrypted" in ansible.playbook([play(task)]).result["msg"]


@pytest.mark.core
@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
def test_the_role_runs_on_a_bastion(lab, gate, ansible, tmp_path):
    lab.join("w1")
    with Sshd(tmp_path / "sshd") as sshd:
        bastion = f"[bastions]\njump {sshd.inventory_vars} ansible_python_interpreter={sys.executable}\n"
        more = f"nodegate_delegate_to=jump\nnodegate_report_dir={tmp_path}/far\n{bastion}"
        lab.join("bad", ready_after=None)
        inventory = gate.inventory("w1", "bad", more=more)
        run = ansible.playbook("nodegate.scaleup.gate", inventory, {"nodegate_stall_timeout": GIVE_UP_AFTER})
    (path,) = tmp_path.glob("far/*/report.json")
    assert (run.failed_hosts, codes(json.loads(path.read_text()))[0]) == ({"bad"}, "cni-not-configured"), run
    assert "[nodegate +" not in run.output
