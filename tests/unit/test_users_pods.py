"""A user's pod can hold a secret of no known shape. Here that is the bare word S."""

import pytest

from plugins.module_utils._model.masking.objects import mask_messages, mask_object
from plugins.module_utils._model.masking.text import MASK, mask_text
from tests.support.leaks import S

PROBE = {"exec": {"command": ["check", S]}, "httpGet": {"port": 80, "path": f"/{S}", "httpHeaders": [{"value": S}]}}
CONTAINER = {
    "name": "db",
    "image": "db:1",
    "command": [S],
    "args": [S],
    "env": [{"name": "A", "value": S}],
    "lifecycle": {"postStart": PROBE},
    "readinessProbe": PROBE,
    "aFieldOfTomorrow": S,
}
KEPT_CONTAINER = {"name": "db", "image": "db:1", "readinessProbe": {"httpGet": {"port": 80}}}


def pod(namespace, container=CONTAINER, **secret):
    return {
        "metadata": {"name": "db-1", "namespace": namespace, "labels": {"app": "db"}, "annotations": secret},
        "spec": {
            "nodeName": "w1",
            "tolerations": [{"operator": "Exists"}],
            "volumes": [{"name": "data", "csi": {"driver": "d", **secret}}],
            **{group: [container] for group in ("containers", "initContainers", "ephemeralContainers")},
        },
        "status": {"phase": "Running"},
    }


def daemonset(namespace, container=CONTAINER, **secret):
    annotations = {"deprecated.daemonset.template.generation": "2", **secret}
    return {
        "metadata": {"name": "db", "namespace": namespace, "annotations": annotations},
        "spec": {"selector": {"matchLabels": {"app": "db"}}, "template": pod(namespace, container, **secret)},
    }


@pytest.mark.parametrize("make", [pod, daemonset])
@pytest.mark.parametrize("namespace", ["shop", "default", "openshift", "kube-system-2", None])
def test_only_listed_fields_are_kept_alone_or_in_a_list(make, namespace):
    given, kept = make(namespace, hook=S), make(namespace, KEPT_CONTAINER)
    assert mask_object(given) == kept
    assert mask_object({"items": [given]}) == {"items": [kept]}


@pytest.mark.parametrize("make", [pod, daemonset])
@pytest.mark.parametrize("namespace", ["openshift-dns", "kube-system"])
def test_the_platforms_pods_stay_whole(make, namespace):
    assert mask_object(make(namespace, hook=S)) == make(namespace, hook=S)


def test_a_query_still_sees_the_whole_pod():
    assert mask_messages(pod("shop", hook=S)) == pod("shop", hook=S)


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        (
            f'Readiness probe failed: command timed out: "check "{S}"" timed out after 1s',
            "Readiness probe failed: command timed out: § timed out after 1s",
        ),
        (
            f'Liveness probe failed: Get "http://10.128.0.5:80/{S}": dial tcp 10.128.0.5:80: connect: no route to host',
            "Liveness probe failed: Get §: dial tcp 10.128.0.5:80: connect: no route to host",
        ),
        (f"Liveness probe failed: Get http://10.128.0.5:80/{S}: EOF", "Liveness probe failed: Get §: EOF"),
        (
            f'Exec lifecycle hook ([sh -c init {S}]) for Container "db" in Pod "db-1_shop(1f)" failed - error: '
            f"command 'sh -c init {S}' exited with 1: , message: \"\"",
            "Exec lifecycle hook § for Container §",
        ),
    ],
)
def test_an_event_does_not_repeat_a_users_probe_or_hook(message, kept):
    def message_in(namespace):
        return mask_messages({"metadata": {"namespace": namespace}, "message": message})["message"]

    assert message_in("shop") == kept.replace("§", MASK)
    assert message_in("openshift-dns") == message


@pytest.mark.parametrize(
    "line",
    [
        "container &Container{Name:db,Image:db:1,§} start failed in pod db-1_NAMESPACE(594a): ErrImagePull: denied",
        '"Container start failed" container="&Container{Name:db,Image:db:1,§}" pod="NAMESPACE/db-1" err="denied"',
    ],
)
def test_the_kubelets_journal_does_not_repeat_a_users_container(line):
    fields = f"Command:[sh -c a\nDec 25 w1 kubelet[7]: b {S}],Args:[{S}],Env:[]EnvVar{{EnvVar{{Name:A,Value:{S},}},}},"
    users, platforms = (line.replace("NAMESPACE", each) for each in ("shop", "openshift-dns"))
    journal = f"{platforms}\n{users}\n{platforms}".replace("§", fields)
    assert mask_text(journal).split("\n")[2] == users.replace("§", MASK)
    assert mask_text(journal).count(fields) == 2


@pytest.mark.parametrize(
    "line",
    [
        f"container &Container{{Name:db,Image:db:1,Command:[run {S}],Args:[",
        f'"ExecSync cmd from runtime service failed" err="rpc error" containerID="1f" cmd=["check","{S}"]',
        f'"Exec lifecycle hook for Container in Pod failed" execCommand=["init","{S}"] containerName="db"',
        '"Probe failed" probeType="Readiness" pod="shop/db-1" podUID=3d5f containerName="db" probeResult=failure '
        rf'output="command \"check {S}\" timed out"',
    ],
)
def test_nor_its_probes_and_hooks_nor_a_line_that_was_cut(line):
    masked = mask_text(f"{line}\nthe next line")
    assert S not in masked
    assert masked.startswith(line[:40])
    assert masked.endswith("\nthe next line")
