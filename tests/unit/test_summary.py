import pytest
import yaml
from markdown_it import MarkdownIt

from plugins.module_utils._model.version import VERSION
from plugins.module_utils._report.summary import render_summary
from tests.collection import CHECKOUT
from tests.support.scenes import LONG_NAME, MTU, broken_run, mixed_run

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LONGEST_COMMENT = 65_536


def pieces(summary):
    return [piece for block in GITHUB.parse(summary) for piece in block.children or [block]]


def test_our_version_is_the_collections():
    assert yaml.safe_load((CHECKOUT / "galaxy.yml").read_text())["version"] == VERSION


def test_the_summary_has_what_a_maintainer_asks_for(tmp_path):
    summary = (mixed_run(tmp_path, 5, name="w{}") / "summary.md").read_text()
    assert [line for line in summary.splitlines() if line.startswith(("## ", "#### "))] == [
        "## nodegate: Failed: 2 of 5 nodes usable when timeout ran out",
        "#### `pod-crash-looping` (2 nodes)",
        "#### `csr-never-filed` (1 node)",
    ]
    for part in (
        f"```text\n{MTU}\n```",
        "- `node-not-ready` (2 nodes)",
        "| `passed` | 2 | 1m14s | 10s | 10s |",
        "| `w3` | `ec2-3-14-15-3.us-east-2.compute.amazonaws.com` | not usable | 2m27s | `pod-crash-looping` |",
        "- Kubernetes: `v1.20.0`",
        "- Network type: `OpenShiftSDN`",
        "- ansible-core: `2.19.1`",
        "- openshift-ansible: `1a2b3c4 of 2025-01-02`",
        f"- nodegate.scaleup: `{VERSION}`",
        "| 4 nodes | `RHEL 8` |",
    ):
        assert part in summary


@pytest.mark.parametrize(
    "wrapping",
    ["{}", "` {} `", "`{}", "\n```\n{}\n```\n", "\n````\n{}", "a | {} | b", "\\| {} \\", "\r# {}", "`" * 300 + "\n{}"],
)
def test_text_from_the_cluster_stays_text(wrapping):
    hostile = wrapping.format("<img src=x> @someone #12 [a](http://evil.test) **evil**")
    run = broken_run(2, name=hostile + "{}", message=hostile)
    run.result.notices, run.result.report.missing, run.versions = [hostile], [hostile], {"ansible": hostile}
    found = pieces(render_summary(run))
    assert {piece.type for piece in found if "evil" in piece.content or "@" in piece.content} == {
        "code_inline",
        "fence",
    }
    assert not [piece for piece in found if piece.type.startswith(("html", "link", "image"))]
    assert [piece.content for piece in found].count("not usable") == 2  # the table at the end is whole


@pytest.mark.parametrize(("causes", "message"), [(2, MTU), (200, "\u754c\n" * 3000)], ids=["usual", "worst"])
def test_200_nodes_fit_a_github_comment(causes, message):
    summary = render_summary(broken_run(200, message=message, causes=causes))
    assert len(summary.encode()) < LONGEST_COMMENT
    assert all(f"| `{LONG_NAME.format(number)}` |" in summary for number in range(200))


def test_nodes_that_do_not_fit_are_counted():
    summary = render_summary(broken_run(600))
    assert len(summary.encode()) < LONGEST_COMMENT
    assert summary.endswith(f"And {600 - summary.count('| not usable |')} more.\n")
