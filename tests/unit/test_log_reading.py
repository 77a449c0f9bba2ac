"""The general methods, with no catalogue: they are what reads a failure that nobody has listed."""

import pytest

from plugins.module_utils._logs import chain
from plugins.module_utils._logs.lines import Level, read_line
from plugins.module_utils._logs.reading import read_log, tell
from plugins.module_utils._logs.shorten import shortened
from plugins.module_utils._logs.starts import latest_start
from plugins.module_utils._logs.templates import template, templates_of
from plugins.module_utils._model.known_failure import Where


def kubelet(text, level="E", minute=0):
    return f"2024-01-01T10:{minute:02}:00+0000 w1 kubelet[7]: {level}0101 10:{minute:02}:00.100000   7 a.go:1] {text}"


def systemd(text):
    return f"2024-01-01T10:00:00+0000 w1 systemd[1]: {text}"


def best(lines, has_ended=True, peer=()):
    clues = read_log("\n".join(lines), Where.CONTAINER, (), has_ended, templates_of("\n".join(peer), ["w0"]), ["w1"])
    return clues[0].text if clues else None


@pytest.mark.parametrize(
    ("raw", "level", "text"),
    [
        (kubelet("it broke"), Level.ERROR, "it broke"),
        (kubelet('"command failed" err="x"'), Level.FATAL, '"command failed" err="x"'),
        (kubelet("failed to x", "I"), Level.REMARK, "failed to x"),
        ("Aug 03 09:17:42.077259 h hyperkube[1]: F0803 09:17:42.1   1 a.go:2] no", Level.FATAL, "no"),
        ('2024-01-01T10:00:00.5Z time="2024-01-01 10:00:00Z" level=fatal msg="x"', Level.FATAL, 'level=fatal msg="x"'),
        ('time="x" level=info msg="fine" error="<nil>"', Level.REMARK, 'level=info msg="fine" error="<nil>"'),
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
