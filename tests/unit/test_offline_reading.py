"""The readers of lists, logs and journals, held against the libraries that read a file whole."""

import gzip
import io
import json
import random

import pytest
import yaml

from plugins.module_utils._model.errors import InputError
from plugins.module_utils._model.evidence import LogKey
from plugins.module_utils._sources.files import json_items, keeper, limits, logs, object_text
from plugins.module_utils._sources.files.documents import read_items
from plugins.module_utils._sources.files.limits import Unreadable
from plugins.module_utils._sources.files.search import open_source
from tests.support import gathered
from tests.support import objects as make

SCALARS = [0, -12345678901234567890, 1.5e300, True, None, "", "yes", "1", "null", 'a "b"\\\n}', "é\U0001f600", "x" * 90]


def items_of(content):
    return [each for each in read_items(io.StringIO(content), "file") if isinstance(each, dict)]


def any_value(dice, depth=0):
    roll = dice.random()
    if depth > 3 or roll < 0.5:
        return dice.choice(SCALARS)
    values = [any_value(dice, depth + 1) for _ in range(dice.randrange(4))]
    return values if roll < 0.7 else dict(zip(("items", "on", "k"), values))


@pytest.mark.parametrize("seed", range(3))
def test_items_come_out_as_they_were_written_wherever_the_window_ends(monkeypatch, seed):
    dice = random.Random(seed)
    for _ in range(20):
        monkeypatch.setattr(json_items, "_WINDOW", dice.randrange(1, 40))
        monkeypatch.setattr(object_text, "_LONGEST_READ", dice.randrange(1, 40))
        items = [{"value": any_value(dice)} for _ in range(dice.randrange(5))]
        listing = {"count": 1234567, **gathered.listing(*items)}
        for written in (
            json.dumps(listing),
            json.dumps(listing, indent=4, ensure_ascii=False),
            yaml.safe_dump(listing),
            yaml.safe_dump(listing, default_flow_style=True),
            "".join(map(json.dumps, items)) or "{items: []}",
        ):
            assert items_of(written) == items


@pytest.mark.parametrize("written", ["a: &x {b: 1}\nc: {<<: *x, d: [*x]}", "a: !!str 5\nb: !!int '5'\nc: 0x1f\nd: ~"])
def test_yaml_is_read_as_pyyaml_reads_it(written):
    assert items_of(written) == [yaml.safe_load(written)]


@pytest.mark.parametrize(
    "written", ["a: !!python/name:os.system", "a: *none", "a: !!bool x", "<<: 1\na: {<<: 1}", "\0"]
)
def test_yaml_that_is_no_plain_data_is_unreadable(written):
    with pytest.raises(Unreadable):
        items_of(written)


@pytest.mark.parametrize("written", ['Warning: old\n[{"a": 1},\n{"b": 2} oops]', "Warning: old\na:\n\tb: 1"])
def test_bad_syntax_is_named_by_its_line_in_the_file(monkeypatch, written):
    monkeypatch.setattr(json_items, "_WINDOW", 1)
    with pytest.raises(Unreadable, match=r"at line 3$"):
        items_of(written)


def test_json_is_unreadable_wherever_it_is_cut():
    whole = json.dumps(gathered.listing({"a": [1, "b"]}, {"c": 22}))
    for length in range(1, len(whole)):
        with pytest.raises(Unreadable):
            items_of(whole[:length])


@pytest.mark.parametrize("write", [json.dumps, yaml.safe_dump])
def test_the_limit_on_size_is_for_each_object_and_not_for_the_list(monkeypatch, write):
    monkeypatch.setattr(object_text, "MAX_OBJECT", 40_000)
    monkeypatch.setattr(object_text, "_LONGEST_READ", 50)
    monkeypatch.setattr(json_items, "_WINDOW", 50)
    assert len(items_of(write(gathered.listing(*({"a": "x" * 2000} for _ in range(50)))))) == 50
    with pytest.raises(InputError, match="one object in it is larger than"):
        items_of(write(gathered.listing({"a": "x" * 100_000})))


@pytest.mark.parametrize(
    ("limit", "words"),
    [("MAX_MEMORY", "of memory"), ("MAX_READ", "what an audit needs"), ("MAX_MEMBERS", "holds more than")],
)
@pytest.mark.parametrize("pack", [gathered.as_tar, gathered.as_zip])
def test_the_limits_on_a_whole_source_hold_inside_a_second_archive(tmp_path, monkeypatch, pack, limit, words):
    monkeypatch.setattr(limits, limit, 5)
    source = gathered.write(tmp_path / "source", pack({"inner.zip": pack(gathered.must_gather())}))
    with pytest.raises(InputError, match=words), open_source(source) as form:
        form.objects("nodes")


def test_a_flood_of_events_costs_only_normal_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "MAX_MEMORY_OF_EVENTS", 1)
    events = [{**make.event(f"a/pod{n}", "Why", ""), "type": each} for n, each in enumerate(["Normal", "Warning"] * 2)]
    files = {**gathered.gather_extra(gathered.must_gather()), "events.json": gathered.listing(*events)}
    with open_source(gathered.write(tmp_path / "source", files)) as form:
        assert [each["type"] for each in form.objects("events")] == ["Normal", "Warning", "Warning"]
        assert "every warning was read" in form.notices[0]


def entry(host, program, message):
    return f"Nov 14 22:13:20.123456 {host} {program}[12]: {message}\n"


def journals(tmp_path, files, *nodes):
    with open_source(gathered.write(tmp_path / "source", files)) as form:
        return form.journals(nodes, ("kubelet", "crio"))


def test_a_shared_journal_is_sorted_by_each_lines_host(tmp_path):
    own = entry("m1", "hyperkube", "one") + "    and its second line\n"
    others = entry("m10", "hyperkube", "not ours") + "    nor this\n" + entry("twin", "hyperkube", "of which one?")
    files = {
        **{
            f"{gathered.NODES}/{name}.yaml": make.node(name)
            for name in ("m1.test", "m10.test", "twin.a", "twin.b", "w")
        },
        "host_service_logs/masters/kubelet_service.log": f"-- Logs begin --\n{own}-- Reboot --\n{others}",
        "nodes/w/w_logs_kubelet.gz": gzip.compress(entry("localhost", "kubenswrapper", "w's own").encode()),
    }
    assert journals(tmp_path, files, "m1.test", "twin.a", "w") == {
        "m1.test": {"kubelet": own},
        "w": {"kubelet": entry("localhost", "kubenswrapper", "w's own")},
    }


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_whole_journal_is_sorted_by_unit(tmp_path, pack):
    kubelet = entry("bad", "kubenswrapper", "one") + entry("bad", "systemd", "kubelet.service: Failed")
    journal = entry("bad", "sshd", "other") + kubelet + entry("bad", "crio", "two")
    files = {**gathered.gather_extra(gathered.must_gather()), "nodes/bad/journal.gz": pack(journal.encode())}
    assert journals(tmp_path, files, "bad") == {"bad": {"kubelet": kubelet, "crio": entry("bad", "crio", "two")}}


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_logs_end_is_whole_lines(tmp_path, pack):
    log = "".join(f"line {number} password=secret\n" for number in range(9000)) + "long " + "x" * 40_000 + "\nlast\n"
    files = {**gathered.gather_extra(gathered.must_gather()), "pods/a_b_c.log.gz": pack(log.encode())}
    with open_source(gathered.write(tmp_path / "source", files)) as form:
        (tail,) = form.logs([LogKey("a/b", "c"), LogKey("../..", "../x")]).values()
    assert tail.startswith("line ")
    assert tail.endswith("line 8999 password=secret\nlong [cut]\nlast\n")
    assert logs.TAIL - 41_000 < len(tail) <= logs.TAIL


def test_a_huge_last_line_keeps_its_end(tmp_path):
    log = f"up\nerror: {'wrapped: ' * 30_000}password=hunter2pass: no widget"
    files = {**gathered.gather_extra(gathered.must_gather()), "pods/a_b_c.log": log.encode()}
    with open_source(gathered.write(tmp_path / "source", files)) as form:
        (tail,) = form.logs([LogKey("a/b", "c")]).values()
    assert tail.startswith("up\nerror: wrapped") and tail.endswith("no widget\n") and "hunter2" not in tail
