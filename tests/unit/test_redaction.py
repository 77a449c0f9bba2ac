import base64
import json
import os
import random
import re
import tarfile
from pathlib import Path
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from plugins.module_utils._model.masking.objects import mask_messages, mask_object
from plugins.module_utils._model.masking.text import MASK, hide_secrets_of, mask_text
from plugins.module_utils._model.text import one_line
from tests.lab.csrs import key_pem
from tests.support.leaks import EVIDENCE, IN_ONE_LINE, IN_SEVERAL_LINES, LEAKS, S

MUST_GATHERS = sorted(Path(os.environ.get("NODEGATE_MUST_GATHERS") or "absent").glob("must-gather-*.tar.xz"))
PULL_SECRET = base64.b64encode(b'{"auths":{"r":{"auth":"abcdefghijklmnop"}}}').decode()
KEY = key_pem(ec.derive_private_key(3**150, ec.SECP256R1())).decode().splitlines()


@pytest.mark.parametrize("secret", [S, "swordfish", "Zm9v+YmFy==", "aB3dE-fGh1j-KlmN0"])
def test_a_secret_is_masked_and_nothing_beside_it(secret):
    lines = [f"before\n{line}\nafter" for line in (*IN_ONE_LINE, *IN_SEVERAL_LINES)]
    assert [mask_text(line.replace("§", secret)) for line in lines] == [line.replace("§", MASK) for line in lines]


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("http://user:p@ss/word@proxy.test", "http://user:§@proxy.test"),
        ("http://ann:2024,swordfish@proxy", "http://ann:§@proxy"),
        ("http://ann:2024/swordfish@proxy:3128", "http://ann:§@proxy:3128"),
        ("Authorization: AWS4-HMAC-SHA256 Credential=a/b, Signature=0123", "Authorization: AWS4-HMAC-SHA256 §"),
        (f"[client.admin] key = AQB{'x' * 35}== a glpat-{S} b xoxb-{S}", "[client.admin] key = § a § b §"),
        ('"password": "a \\" b", "user": "ann"', '"password": "§", "user": "ann"'),
        ("password=a,b;c&d next", "password=§ next"),
        ("password: swordfish was wrong", "password: § was wrong"),
        ("--creds ann:swordfish a", "--creds § a"),
        ("\x1b[36mauth\x1b[0m=swordfish", "auth=§"),
        ("\u0130\ud800 token=swordfish", "\u0130\ud800 token=§"),
        ("{Name:DB_PASS,Value:a, b\nc,ValueFrom:nil,}", "{Name:DB_PASS,Value:§,ValueFrom:nil,}"),
        ("joined with abcdef.0123456789abcdef.", "joined with §."),
        (f"a sha256~{S} b eyJhbGciOiJ.eyJzdWIiOiJ.{S} c ghp_{S} d AKIA0123456789ABCDEF", "a § b § c § d §"),
        (f"pull {PULL_SECRET} failed", "pull § failed"),
    ],
)
def test_where_a_secret_ends(line, masked):
    assert mask_text(line) == masked.replace("§", MASK)


@pytest.mark.parametrize("lines", [KEY, KEY[:3], KEY[1:]], ids=["whole", "no end", "no start"])
@pytest.mark.parametrize(
    "written",
    [
        "\n".join,
        "\r\n".join,
        " ".join,
        lambda lines: json.dumps("\n".join(lines)),
        lambda lines: quote("\n".join(lines), safe=""),
        lambda lines: "\nDec 25 10:00:00 w1 crio[2]: in between".join(f"\nDec 25 w1 sh[1]: {line}" for line in lines),
    ],
)
def test_a_private_key_is_masked_and_the_log_around_it_stays(lines, written):
    masked = mask_text(f"the cause\n{written(lines)}\nthe effect")
    assert masked.startswith("the cause\n")
    assert masked.endswith("\nthe effect")
    assert masked.count("in between") == written(lines).count("in between")
    pieces = {line[start : start + 8] for line in KEY[1:-1] for start in range(len(line) - 7)}
    assert [piece for piece in (*pieces, "PRIVATE") if piece in masked] == []


@pytest.mark.parametrize("line", EVIDENCE)
def test_evidence_is_left_alone(line):
    assert mask_text(line) == line


def test_masking_twice_changes_nothing():
    chance, lines = random.Random(1), [*LEAKS, *EVIDENCE, *KEY]
    for _ in range(1000):
        pieces = [line[chance.randrange(8) : chance.randrange(200)] for line in chance.sample(lines, 4)]
        masked = mask_text(chance.choice(["", " ", "\n", ":"]).join(pieces))
        assert mask_text(masked) == masked


def test_a_sentence_of_ours_loses_only_the_secrets_that_the_user_gave():
    kubeconfig = base64.b64encode(b"apiVersion: v1\nclusters: []\nusers: [{token: abc}]").decode()
    given = {"source": [f"https://ann:{S}@a.test"], "client_key": "\n".join(KEY), "kubeconfig": kubeconfig, "count": 1}
    sentence = f"worker-auth: a1b2c3d4: /https, //ann, /{S.lower()}@a.test {KEY[1]} /{kubeconfig}"
    assert hide_secrets_of(given, sentence) == f"worker-auth: a1b2c3d4: /https, //ann, /{MASK}@a.test {MASK} /{MASK}"


def test_objects():
    pod = {
        "metadata": {
            "labels": {"auth": "on"},
            "annotations": {"kubectl.kubernetes.io/last-applied-configuration": S, "x/token": S},
        },
        "env": [
            {"name": "DB_PASS", "value": S},
            {"name": "HTTP_PROXY", "value": f"http://u:{S}@p"},
            {"name": "A", "value": "b"},
            {"name": "HTTPS_PROXY", "value": f"u:{S}@p"},
        ],
        "args": ["--password", S, "--verbose", "2", "--certificate-key", S, "--creds", f"ann:{S}"],
        "commands": [["oc", "login", "-p", S], ["curl", "-u", f"ann:{S}"], ["sh", "-c", *LEAKS]],
        "status": {"httpsProxy": f"u:{S}@p"},
        "volume": {"secret": {"secretName": "tls"}},
        "request": base64.b64encode(b"-----BEGIN PRIVATE KEY-----").decode(),
    }
    masked = mask_object(pod)
    assert S not in str(masked)
    assert mask_object(masked) == masked
    assert (masked["env"][2]["value"], masked["args"][3], masked["request"]) == ("b", "2", MASK)
    assert (masked["volume"], masked["metadata"]["labels"]) == (pod["volume"], {"auth": "on"})


def test_an_objects_evidence_is_left_alone():
    pod = {
        "args": ["mkdir", "-p", "/a", "--user", "0:0", "--anonymous-auth=false", "next", "--auth", "--v=2", *EVIDENCE],
        "env": [{"name": "OAUTH_IMAGE", "value": "a:1"}, {"name": "USE_AUTH", "value": "true"}],
        "tolerations": [{"key": "a", "value": "b"}],
        "request": "get nodes/proxy",
    }
    assert mask_object(pod) == pod


def test_a_line_for_the_terminal_has_no_control_characters():
    assert one_line("a\x1b[31mb\x1b]0;t\x07\r\nc\u202e") == "ab\ufffd]0;t\ufffd c\ufffd"


def test_only_the_free_text_of_an_arriving_object_is_masked_and_copied():
    def pod(secret):
        return {
            "metadata": {"name": "worker-auth", "annotations": {"reason": f"via http://ann:{secret}@proxy"}},
            "spec": {"containers": [{"name": "c", "image": "quay.test/a@sha256:01", "args": [f"--token={S}"]}]},
            "status": {"containerStatuses": [{"state": {"terminated": {"message": f"password={secret}"}}}]},
            "note": f"token={secret}",
        }

    arrived = pod(S)
    masked = mask_messages(arrived)
    assert (masked, arrived) == (pod(MASK), pod(S))
    assert masked["spec"] is arrived["spec"]
    assert mask_messages(masked) is masked


def test_an_arriving_csr_keeps_what_an_approval_sends_back():
    csr = {
        "metadata": {"annotations": {"a": f"token={S}"}},
        "spec": {"request": "LS0t", "extra": {"note": [f"token={S}"]}},
        "status": {"conditions": [{"message": f"token={S}"}]},
    }
    assert mask_messages(csr) == {**csr, "status": {"conditions": [{"message": f"token={MASK}"}]}}


@pytest.mark.skipif(not MUST_GATHERS, reason="NODEGATE_MUST_GATHERS names no folder with must-gathers")
@pytest.mark.parametrize("archive", MUST_GATHERS, ids=lambda path: path.name)
def test_a_healthy_clusters_logs_lose_only_the_few_values_that_are_named_as_secrets(archive):
    named = re.compile(r'(?:password=|Secret=|Token:|caBundle":|-data: )"?$')
    with tarfile.open(archive) as files:
        logs = [files.extractfile(each).read() for each in files if each.isfile() and each.name.endswith(".log")]
    assert len(logs) > 50
    before_masks = [each[-80:] for log in logs for each in mask_text(log.decode(errors="replace")).split(MASK)[:-1]]
    assert [each for each in before_masks if not named.search(each)] == []
