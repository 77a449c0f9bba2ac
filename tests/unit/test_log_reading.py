"""The general methods, with no catalogue: they are what reads a failure that nobody has listed."""

import random

import pytest

from plugins.module_utils._logs import chain
from plugins.module_utils._logs.catalogue.built_in import BUILT_IN
from plugins.module_utils._logs.error_tree import deciding_part
from plugins.module_utils._logs.lines import Level, read_line, seconds_between, time_of
from plugins.module_utils._logs.reading import clue_of, read_log, worth_quoting
from plugins.module_utils._logs.starts import latest_start
from plugins.module_utils._logs.templates import template
from plugins.module_utils._logs.ties import without_other_pods
from plugins.module_utils._model import shorten
from plugins.module_utils._model.clue import Weight
from plugins.module_utils._model.known_failure import Where
from plugins.module_utils._model.wording import worded


def kubelet(text, level="E", minute=0):
    return f"2024-01-01T10:{minute:02}:00+0000 w1 kubelet[7]: {level}0101 10:{minute:02}:00.100000   7 a.go:1] {text}"


def systemd(text):
    return f"2024-01-01T10:00:00+0000 w1 systemd[1]: {text}"


def tell(clues, limit):
    return worded("it fails", worth_quoting(clues), (), limit + 10).removeprefix("it fails: ")


def shortened(line, limit):
    return tell([clue_of(line, Weight.ERROR_LINE)], limit)


def best(lines, has_ended=True, peer=()):
    clues = read_log("\n".join(lines), Where.CONTAINER, (), has_ended, "\n".join(peer), ["w0", "w1"])
    return clues[0].text if clues else None


@pytest.mark.parametrize(
    ("raw", "level", "text"),
    [
        (kubelet("it broke"), Level.ERROR, "it broke"),
        (kubelet('"command failed" err="x"'), Level.FATAL, '"command failed" err="x"'),
        (kubelet("failed to x", "I"), Level.REMARK, "failed to x"),
        ("Aug 03 09:17:42.077259 h hyperkube[1]: F0803 09:17:42.1   1 a.go:2] no", Level.FATAL, "no"),
        ('2024-01-01T10:00:00.5Z time="2024-01-01 10:00:00Z" level=fatal msg="x"', Level.FATAL, 'level=fatal msg="x"'),
        ('time="x" level=info msg="fine" error="<nil>"', Level.PLAIN, 'level=info msg="fine" error="<nil>"'),
        ("2020-05-12 05:18:40.100 [WARNING][8] a.go 6: cannot x", Level.WARNING, "[WARNING][8] a.go 6: cannot x"),
        ('{"level":"error","msg":"x"}', Level.ERROR, '{"level":"error","msg":"x"}'),
        ("2021-08-03T09:15:58Z|00001|bridge|ERR|x", Level.ERROR, "2021-08-03T09:15:58Z|00001|bridge|ERR|x"),
        ("panic: nil map", Level.FATAL, "panic: nil map"),
        ("cp: cannot create regular file", Level.ERROR, "cp: cannot create regular file"),
        ("+ echo 'failed to x'", Level.PLAIN, "+ echo 'failed to x'"),
        ("2024-01-01T10:00:00+00:00 w1 kernel: eth0: link up", Level.PLAIN, "eth0: link up"),
    ],
)
def test_a_line_is_read_in_each_common_format(raw, level, text):
    assert read_line(raw)[1:] == (text, level)


def test_a_template_drops_what_differs_between_nodes_and_keeps_the_error():
    ours = template('pod "dns-default-tjvnn" on alpha: GET 10.0.0.1:53 gave 403', ["alpha"])
    assert ours == template('pod "dns-default-x2zd6" on beta: GET 10.9.9.9:53 gave 403', ["beta"])
    assert ours != template('pod "dns-default-x2zd6" on beta: GET 10.9.9.9:53 gave 503', ["beta"])


CAUSE = "the widget store rejects our key: wrong epoch"
FLOOD = [kubelet(f"sync {number} failed: store not open") for number in range(40)]
ANONYMOUS = kubelet('nodes is forbidden: User "system:anonymous" cannot create resource "nodes"')
UNREACHED = 'Get "https://api.test:6443/api/v1/nodes": dial tcp 192.0.2.1:6443: i/o timeout'
RELAYED = 'no patch port. stderr: "no such row", error: exit status 1'
FAILED = [
    systemd("k.service: Main process exited, code=exited, status=1/FAILURE"),
    systemd("k.service: Failed with result 'exit-code'."),
]


@pytest.mark.parametrize(
    ("lines", "has_ended", "expected"),
    [
        pytest.param([*FLOOD[:5], kubelet(CAUSE), *FLOOD[5:]], False, CAUSE, id="rare among a flood"),
        pytest.param([kubelet(CAUSE), kubelet("cache is empty")], True, CAUSE, id="early"),
        pytest.param([kubelet(CAUSE), kubelet("failed to start", "F"), *FAILED], True, CAUSE, id="closing words"),
        pytest.param(
            [kubelet(CAUSE), kubelet("x: timed out waiting for the condition", "F")], True, CAUSE, id="gave up"
        ),
        pytest.param([kubelet("no optional file"), kubelet(CAUSE, "F")], True, CAUSE, id="a fatal line with a reason"),
        pytest.param([ANONYMOUS, kubelet('err="node \\"w1\\" not found"')], False, None, id="a healthy join"),
        pytest.param([kubelet(CAUSE), kubelet("fine", "I", minute=11)], False, None, id="it stopped"),
        pytest.param([kubelet("x"), kubelet(CAUSE, minute=11)], True, CAUSE, id="another stopped"),
        pytest.param([kubelet(UNREACHED), ANONYMOUS], False, None, id="the server has answered since"),
        pytest.param([ANONYMOUS, kubelet(UNREACHED)], False, UNREACHED, id="the server answers no more"),
        pytest.param([kubelet("x err=<"), "\tno disk", " >"], True, "x err=< no disk >", id="several lines"),
        pytest.param([], True, None, id="empty"),
        pytest.param(
            ["WARNING: ovs is not installed!", "ERROR: setup exited with error: 1"],
            True,
            "WARNING: ovs is not installed!",
            id="a script's exit",
        ),
        pytest.param(["BackOff: Back-off restarting failed container"], False, None, id="the kubelet's back-off"),
        pytest.param([kubelet("x"), kubelet(RELAYED, "F")], True, RELAYED, id="a command's own words"),
        pytest.param([kubelet('stderr: "no port"', "I"), kubelet('stdout: ""', "I")], True, 'stderr: "no port"'),
        pytest.param([kubelet(CAUSE), 'level=fatal error="context canceled" subsys=a'], True, CAUSE, id="a field last"),
        pytest.param([kubelet("x not found", "I"), kubelet("giving up")], False, "x not found", id="gave up, and runs"),
    ],
)
def test_the_cause_is_rare_early_and_not_over(lines, has_ended, expected):
    assert best(lines, has_ended) == expected


def test_what_a_healthy_peer_logs_too_is_noise():
    ours = [kubelet("no quota file for w1 at 192.0.2.7"), kubelet(CAUSE)]
    assert best(ours) != CAUSE
    assert best(ours, peer=[kubelet("no quota file for w0 at 192.0.2.200")]) == CAUSE


def test_a_guess_is_given_with_the_next_best_and_fits():
    log = "\n".join([kubelet(f"first {'x ' * 400}why"), kubelet(f"then {'y ' * 400}this", "F")])
    said = tell(read_log(log, Where.CONTAINER, (), True), 400)
    assert len(said) <= 400
    assert said.startswith("then y") and "this; also: first x" in said and said.endswith("why")


def test_a_long_line_loses_its_filler_and_its_middle_and_not_its_reason():
    line = (
        f'"Failed" err="rpc error: code = Unknown desc = sandbox {"ab12" * 16}: {"x " * 60}no IP left" pod="{"p" * 99}"'
    )
    assert shortened(line, 120).startswith('"Failed" err="sandbox ab12ab12ab12: x')
    assert shortened(line, 120).endswith('no IP left"')
    assert shortened(line, 1000) == line


@pytest.mark.parametrize(
    "ending",
    [
        f": StdinData: {{{'a: b, ' * 60}}}",
        f", failed to clean up sandbox container {'x ' * 200}: not found]",
        f"; goroutine 1 [running]: {'main.go:1 ' * 60}",
        f", the request is [{'a b, ' * 80}]",
    ],
    ids=["Multus", "a clean-up", "a stack", "a dump"],
)
def test_a_reason_survives_whatever_long_text_follows_it(ending):
    line = shortened(f"Failed to create pod sandbox: {'wrapped: ' * 40}not enough widgets{ending}", 200)
    assert len(line) <= 200 and line.startswith("Failed to create") and "not enough widgets" in line


def test_a_json_line_loses_its_stack_and_stamps_first():
    error = '"msg":"Command failed","error":"operation error EC2: DescribeInstances, context deadline exceeded"'
    line = f'{{"level":"fatal","ts":1757300667.2,"caller":"main.go:36",{error},"stacktrace":"{"main.main " * 30}"}}'
    assert shortened(line, 130) == f'{{"level":"fatal",{error}}}'


@pytest.mark.parametrize(
    ("frames", "ending"),
    [
        (
            ["panic({0x1, 0x2})", "runtime.gopanic(0x1)", "a.test/b/ipamd.(*Pool).cards(0xc0, {0x1})"],
            ", in ipamd.(*Pool).cards",
        ),
        (["main.run.func1()", "\t/src/main.go:3 +0x1", "main.main()"], ", in main.run.func1"),
        ([], ""),
    ],
)
def test_a_panic_of_the_go_runtime_is_quoted_with_its_function(frames, ending):
    panic = "panic: runtime error: index out of range [0] with length 0"
    log = "\n".join([panic, "", "goroutine 1 [running]:", *frames])
    assert tell(read_log(log, Where.CONTAINER, (), True), 400) == panic + ending


def test_a_program_that_only_gave_up_is_quoted_with_what_it_did_last():
    log = "\n".join([kubelet("get port 7", "I"), kubelet('stderr: ""', "I"), kubelet("giving up", "F")])
    assert tell(read_log(log, Where.CONTAINER, (), True), 400) == "giving up; also: get port 7"


STARTED, OLD, NEW = systemd("Started kubelet."), kubelet("old trouble"), kubelet("new trouble")


@pytest.mark.parametrize(
    ("lines", "is_active", "kept"),
    [
        pytest.param([STARTED, OLD, *FAILED, STARTED, NEW, *FAILED], False, [NEW], id="two failures"),
        pytest.param([STARTED, OLD, *FAILED, STARTED], False, [OLD], id="about to fail again"),
        pytest.param([STARTED, OLD, *FAILED, STARTED, kubelet("version", "I")], True, [OLD], id="caught between two"),
        pytest.param([STARTED, OLD, *FAILED, STARTED, kubelet('"Started kubelet"', "I")], True, [], id="mended"),
        pytest.param([STARTED, OLD, *FAILED, STARTED, NEW], True, [NEW], id="another trouble"),
        pytest.param([OLD, "-- Boot 4a --", NEW], True, [NEW], id="a reboot"),
        pytest.param([systemd("Starting k..."), NEW, STARTED], True, [NEW], id="one start that systemd tells twice"),
        pytest.param([OLD, *FAILED, systemd("Dependency failed for k.")], False, [], id="no longer run"),
    ],
)
def test_only_the_latest_start_counts(lines, is_active, kept):
    log = latest_start("\n".join(lines), is_active, is_active_at_once=True).log
    assert [line for line in (OLD, NEW) if line in log] == kept


@pytest.mark.parametrize(
    ("points_on", "yes", "no"),
    [
        (
            chain.failed_on_dependency,
            "Job kubelet.service/start failed with result 'dependency'.",
            "result 'exit-code'",
        ),
        (chain.blames_the_runtime, "dial unix /run/crio/crio.sock: connect: no such file", "swap is on"),
        (chain.lacks_its_files, "open /var/lib/kubelet/config.yaml: no such file or directory", "config.yaml: bad key"),
        (chain.was_told_to_stop, "up\nReceived signal terminated, shutting down\n", "signal handler installed"),
        (chain.asked_in_vain, UNREACHED, 'Head "https://registry.test/v2/": dial tcp: i/o timeout'),
        (chain.doubts_the_time, "x509: certificate has expired or is not yet valid", "signed by unknown authority"),
    ],
)
def test_a_line_points_to_where_to_look_next(points_on, yes, no):
    assert (bool(points_on(yes)), bool(points_on(no))) == (True, False)


REFUSED = "dial tcp 192.0.2.80:443: connect: connection refused"


@pytest.mark.parametrize(
    ("error", "kept", "dropped"),
    [
        (f"pull: (Mirrors also failed: [m.test/a:1: no login]): quay.io/a: {REFUSED}", "no login", "quay.io"),
        (f"pull: (Mirrors also failed: [m.test/a:1: EOF]\\n[n.test/a:1: no login]): b: {REFUSED}", "no login", "EOF"),
        (f"pull: (Mirrors also failed: [m.test/a:1: no such host]): quay.io/a: {REFUSED}", "no such host", "quay.io"),
        (f"pull: (Mirrors also failed: [m.test/a:1: {REFUSED}]): quay.io/a: no login", "no login", "m.test"),
        (f"[n.test/a:1: no login]): quay.io/a: {REFUSED}", "no login", "quay.io"),
        (f"start: [failed to ask a: {REFUSED}, failed to ask b: no login]", "no login", "refused"),
        (f"2 errors occurred:\n\t* failed to ask a: no login\n\t* failed to ask b: {REFUSED}", "no login", "refused"),
        (f"failed to ask a: {REFUSED}; failed to ask b: no login", "no login", "refused"),
        ("pull image err: no login; artifact err: not an artifact", "no login", "artifact"),
        (f"cannot start, failed to connect: {REFUSED}", "refused", "..."),
        (f"call([a]): {REFUSED}", "refused", "..."),
    ],
)
def test_of_joined_errors_an_answer_beats_no_answer(error, kept, dropped):
    assert kept in deciding_part(error) and dropped not in deciding_part(error)


def test_shortening_cuts_between_words_and_keeps_the_reason_wherever_it_stands():
    chance = random.Random(1)
    for _ in range(300):
        words = [f"w{number}{'x' * chance.randrange(12)}" for number in range(chance.randrange(20, 200))]
        words.insert(chance.randrange(len(words) + 1), "not enough widgets")
        limit = chance.randrange(60, 300)
        line = shorten.shortened(" ".join(words), limit, "not enough widgets")
        assert len(line) <= limit and "not enough widgets" in line
        assert set(line.split()) <= {*" ".join(words).split(), "..."}


@pytest.mark.parametrize("position", [0, 100_000, 200_000])
def test_a_known_cause_is_quoted_from_anywhere_in_a_huge_line(position):
    line = f"{'a ' * position}write /a: no space left on device {'b ' * (200_000 - position)}"
    assert "no space left on device" in tell(read_log(line, Where.CONTAINER, BUILT_IN, True), 380)


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ('"Error syncing pod" pod="shop/cart-x"', False),
        ('"Error syncing pod" pod="openshift-sdn/sdn-x"', True),
        ('"Error syncing pod" pod="kube-system/haproxy-w1"', True),
        ('MountVolume.SetUp failed for pod \\"cart-x\\" (UID: 1)', False),
        ("start failed in pod cart-x_shop(1)", False),
        ("error stopping k8s_POD_cart-x_shop_1_0", False),
        ("error stopping k8s_POD_sdn-x_openshift-sdn_1_0", True),
        ("the pod network is down", True),
    ],
)
def test_lines_about_other_pods_are_left_out(line, stays):
    assert bool(without_other_pods(line, ("sdn",), "w1")) == stays


@pytest.mark.parametrize(
    "line",
    [
        "2025-01-15T12:19:22+0200 w1 a[1]: x",
        "2025-01-15T10:19:22.123456789Z x",
        "Jan 15 10:19:22.1 w1 a[1]: x",
        "F0115 10:19:22.225238 1 a.go:1] x",
        "type=AVC msg=audit(1736936362.430:201): x",
    ],
)
def test_times_compare_across_formats_and_zones(line):
    assert seconds_between(time_of("2025-01-15T10:19:20+0000 w1 a[1]: x"), time_of(line)) == 2
