"""A user's own file of known failures."""

import os
import re

import pytest

from plugins.module_utils._logs.catalogue.matching import scan
from plugins.module_utils._logs.catalogue.user_file import MAX_BYTES, load_entries
from plugins.module_utils._model.errors import InputError
from plugins.module_utils._model.join_steps import Step
from plugins.module_utils._model.known_failure import ANYWHERE, Depth, Where
from tests.collection import CHECKOUT

GOOD = """\
# Ours
- code: agent-blocks-kubelet
  pattern: blocked * by policy
  meaning: The security agent blocks the kubelet.
  advice: Ask for an exception.
  sample: 'agent: BLOCKED "/usr/bin/kubelet" by policy 7'
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "ours.yml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_entries(str(path))

    return load


def test_the_defaults_are_cautious(load):
    [entry] = load(GOOD)
    assert (entry.where, entry.stops, entry.depth, entry.permanent) == (ANYWHERE, Step.ANY, Depth.ROOT, False)
    assert (entry.meaning, entry.source) == ("The security agent blocks the kubelet", "ours.yml")


def test_each_key_is_read(load):
    more = "  where: [Kubelet, unit]\n  stops: start\n  depth: link\n  permanent: yes\n  must_last: True\n"
    [entry] = load(GOOD + more + "  unless: dry run\n  healed_by: [allowed again]\n  source: our wiki\n")
    assert (entry.where, entry.stops, entry.depth) == (Where.KUBELET | Where.UNIT, Step.START, Depth.LINK)
    assert (entry.permanent, entry.must_last, entry.source) == (True, True, "our wiki")
    assert (entry.unless, entry.healed_by) == (("dry run",), ("allowed again",))


def test_the_manuals_example_loads(load):
    page = (CHECKOUT / "docs/known-failures.md").read_text()
    [entry] = load(re.search(r"```yaml\n(- code:.*?)```", page, re.DOTALL)[1])
    assert scan(entry.sample, Where.KUBELET, [entry])


@pytest.mark.parametrize(
    "content",
    [GOOD.encode("utf-8-sig"), GOOD.encode("utf-16"), GOOD.replace("\n", "\r\n"), f"---\n{GOOD}---\n", GOOD.rstrip()],
)
def test_it_reads_the_same_however_it_was_saved(load, content):
    assert list(map(vars, load(content))) == list(map(vars, load(GOOD)))


@pytest.mark.parametrize("content", ["", "# none yet\n", "[]"])
def test_an_empty_file_adds_nothing(load, content):
    assert load(content) == ()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("agent-blocks-kubelet", "Agent Blocks", "line 2: code must be"),
        ("agent-blocks-kubelet", "", "line 2: the entry lacks code"),
        ("blocked * by policy", "blocked .* by policy", "line 3: agent-blocks-kubelet does not match its own sample"),
        ("blocked * by policy", "(a+)+$", "line 3: .*not a regular expression"),
        ("blocked * by policy", "'*'", "line 3: pattern needs 4 characters"),
        ("blocked * by policy", "* by policy", "line 3: this is not YAML"),
        ("blocked * by policy", "blocked: by policy", "line 3: this is not YAML"),
        ("blocked * by policy", "{a: b}", "line 3: pattern must be text"),
        ("blocked * by policy", "b" * 201, "line 3: pattern must be one line of at most 200"),
        ("blocked * by policy", "[" + "blocked, " * 501 + "]", "line 2: the file has more than 500 patterns"),
        ("blocked * by policy", "&a [*a]", "line 3: pattern must be text"),
        ("  advice:", "  advise:", "line 5: unknown key 'advise'"),
        ("  advice:", "\tadvice:", "line 5: this is not YAML"),
        ("  advice:", "  meaning:", "line 5: meaning stands twice"),
        ("  advice:", "  where: syslog\n  advice:", "line 5: where is 'syslog', and must be one of kubelet"),
        ("  advice:", "  permanent: maybe\n  advice:", "line 5: permanent is 'maybe'"),
        ("Ask for", "Ask \x1b for", "line 5: YAML does not allow the control character"),
        ("- code", "  code", "line 2: the file must be a list"),
        ("# Ours", "- just words", "line 1: an entry must have the keys"),
        ("# Ours", "- " * 2000, "nests too deeply"),
        ("# Ours", "#" * MAX_BYTES, "larger than 256 KiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_entry_is_refused_with_its_line(load, old, new, said):
    with pytest.raises(InputError, match=f"known_failures: .*ours.yml.*{said}"):
        load(GOOD.replace(old, new))


def test_what_is_no_file_is_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name in ("absent", "pipe", "."):
        with pytest.raises(InputError, match="does not exist, or is not a file"):
            load_entries(str(tmp_path / name))


@pytest.mark.parametrize("pattern", ["(g+)+$ x", "(g|g)*(g|gg)*h", "g*" * 90 + "gggg*h", "gggg*" * 39 + "gggh"])
def test_no_pattern_can_hang_a_run(load, pattern):
    """A backtracking matcher would need years for each of these."""
    entries = load(f"- {{code: x, meaning: m, advice: a, pattern: '{pattern}', sample: '{pattern}'}}")
    assert scan("\n".join("h gggh " + "g" * length + "!" for length in (50, 5000, 500_000)), Where.UNIT, entries) == []
