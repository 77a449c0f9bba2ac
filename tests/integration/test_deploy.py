"""What deploy/ holds: the execution environment's definition, and the CronJob for the nightly audit."""

import base64
import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from plugins.module_utils._jobs.dispatch import LIBRARIES
from tests.collection import CHECKOUT
from tests.lab import access, processes, tools
from tests.lab.ansible import Ansible

SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"


def call(*command, **options):
    return subprocess.run(command, input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def succeed(*command, **options):
    done = call(*command, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_ansible_builder_takes_the_definition_and_finds_the_collection_and_its_libraries(tmp_path):
    """As far as it goes without a container engine: the build context, and the Containerfile's steps for Galaxy."""
    pytest.importorskip("ansible_builder")
    shutil.copytree(CHECKOUT / "deploy", tmp_path / "deploy")
    with Ansible(tmp_path, collections_path=tmp_path / "installed") as ansible:
        here, galaxy = {"cwd": tmp_path, "env": ansible.environment()}, ansible.program("ansible-galaxy")
        succeed(galaxy, "collection", "build", CHECKOUT, **here)
        create = ("create", "--file=deploy/execution-environment.yml", "--output-filename=Containerfile")
        succeed(sys.executable, "-m", "ansible_builder", *create, **here)
        steps = (tmp_path / "context/Containerfile").read_text().splitlines()
        _, pattern, target = next(step for step in steps if "nodegate" in step).split()
        (tarball,) = (tmp_path / "context").glob(pattern)
        wanted = (tmp_path / "context/_build/requirements.yml").read_text()
        assert target in wanted
        (tmp_path / "requirements.yml").write_text(wanted.replace(target, str(tarball)))
        succeed(galaxy, "collection", "install", "-r", "requirements.yml", "-p", "installed", **here)
        introspect = ("context/_build/scripts/introspect.py", "introspect", "installed", "--write-pip=pip.txt")
        succeed(sys.executable, *introspect, **here)
    libraries = {line.partition(">=")[0] for line in (tmp_path / "pip.txt").read_text().splitlines()}
    assert libraries >= set(LIBRARIES.values()) - {"PyYAML"}  # which comes with ansible-core


@pytest.mark.skipif(not processes.succeeds(["unshare", "-m", "true"]), reason="no mount namespace can be made")
def test_the_cronjob_is_accepted_and_its_command_audits_with_its_service_account(lab, ansible, tmp_path):
    manifests = ("-f", CHECKOUT / "rbac/audit.yml", "-f", CHECKOUT / "deploy/audit-cronjob.yml")
    kubectl = (tools.kubectl(), f"--kubeconfig={lab.kubeconfig()}", f"--cache-dir={tmp_path}/cache")
    succeed(*kubectl, "apply", "--validate=strict", *manifests)
    cronjob = lab.api.get("/apis/batch/v1/namespaces/nodegate/cronjobs/audit")
    spec = cronjob["spec"]["jobTemplate"]["spec"]["template"]["spec"]
    # The namespace admits only restricted pods.
    lab.api.post("/api/v1/namespaces/nodegate/pods?dryRun=All", {"metadata": {"name": "audit"}, "spec": spec})
    access.await_authorizer(lab.api)

    secrets, reports = tmp_path / "secrets", tmp_path / "reports"
    secrets.mkdir()
    (secrets / "token").write_text(access.service_account_token(lab.api, "nodegate", spec["serviceAccountName"]))
    cluster = lab.kubeconfig_dict()["clusters"][0]["cluster"]
    (secrets / "ca.crt").write_bytes(base64.b64decode(cluster["certificate-authority-data"]))
    server = urlsplit(lab.url)
    in_pod = {"KUBERNETES_SERVICE_HOST": server.hostname, "KUBERNETES_SERVICE_PORT": server.port}
    env = ansible.environment({**in_pod, "PATH": f"{ansible.program('')}:{os.environ['PATH']}"})
    mount = (
        f'mount -t tmpfs none /var/run && mkdir -p {SERVICE_ACCOUNT} && cp {secrets}/* {SERVICE_ACCOUNT} && exec "$@"'
    )

    def night():
        return call("unshare", "-m", "sh", "-c", mount, "sh", *spec["containers"][0]["args"], cwd=reports, env=env)

    old = reports / "20200101T031700.000Z-readiness_info-old"
    old.mkdir(parents=True)
    os.utime(old, (0, 0))
    lab.member("w1")
    first = night()
    assert (first.returncode, "1 of 1 node ready" in first.stdout, old.exists()) == (0, True, False), first.stdout
    succeed(*kubectl, "cordon", "w1")
    second = night()
    assert (second.returncode, "w1: state: ready -> not ready" in second.stdout) == (2, True), second.stdout
    assert [json.loads(each.read_text())["passed"] for each in sorted(reports.glob("*/report.json"))] == [True, False]
