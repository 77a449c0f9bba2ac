import os
import re
import shutil
from pathlib import Path

import pytest

from plugins.module_utils._report.html.labels import LONGEST, short_labels
from plugins.module_utils._report.html.page import render_html
from plugins.module_utils._rulebook.rulebook import checks
from tests.support.scenes import LONG_NAME, broken_run, failed_run, mixed_run

BROWSER = os.environ.get("BROWSER_PATH") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.mark.parametrize(
    ("name", "seventh"),
    [
        ("w{}.lab.test", "w7.lab.test"),
        (LONG_NAME, "ci-13399-rwght-rhel-7"),
        ("ci-op-7b2kq9xw-4e1f8-vx5zt-worker-us-east-2a-{}", "\u2026vx5zt-worker-us-east-2a-7"),
        ("rack-{}-of-the-second-hall-in-the-north-building", "rack-7-of-the-second-hall\u2026"),
        ("worker.site-{}.a-rather-long-domain.example.com", "worker.site-7.a-rather\u2026"),
        ("x" * 30 + "{}" + "y" * 30, "\u2026xxxxxxxxxxxx7yyyyyyyyyyy\u2026"),
    ],
)
def test_a_label_keeps_the_part_that_differs(name, seventh):
    labels = short_labels([name.format(number) for number in range(60)])
    assert labels[name.format(7)] == seventh
    assert len(set(labels.values())) == 60
    assert max(map(len, labels.values())) <= LONGEST


def test_every_check_has_a_lane_of_its_own_colour():
    names = [*(each.name for each in checks()), "require:gpu"]
    legend = re.findall(r'background:(#\w+)"></i>([^<]+)', render_html(broken_run(1, checks=names)))
    assert len({colour for colour, _ in legend}) == len({meaning for _, meaning in legend}) == len(names) + 1


@pytest.fixture(scope="module")
def page():
    if not BROWSER:
        pytest.skip("no Chromium on PATH or in BROWSER_PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER).new_page()


def test_text_from_the_cluster_stays_text_and_the_links_lead_to_files(tmp_path, page):
    address, requests = (failed_run(tmp_path) / "report.html").as_uri(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    assert page.title().startswith("nodegate: Failed")
    assert (requests, page.locator("script, img").count()) == ([address], 0)
    assert "</pre><script>document.title='owned'</script>" in page.locator("header").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    targets = page.locator("article a").evaluate_all("links => links.map(link => link.pathname)")
    assert targets
    assert all(Path(target).is_file() for target in targets)


def test_causes_come_first_and_their_consequences_are_folded(tmp_path, page):
    page.goto((mixed_run(tmp_path, 5) / "report.html").as_uri())
    assert [" ".join(line.split())[:64] for line in page.locator("header li").all_inner_texts()] == [
        "2 nodes pod-crash-looping container sdn: Failed to start sdn: MT",
        "1 node csr-never-filed no client CSR came for this name; no othe",
    ]
    consequence = page.locator("#cause-1 h4", has_text="node-not-ready")
    assert (page.locator("article").count(), consequence.is_visible()) == (2, False)
    page.click("#cause-1 .follows > summary")
    assert consequence.is_visible()
    header, *rows = (line.split("\t") for line in page.locator(".nodes tr").all_inner_texts())
    passed = dict(zip(header, rows[-1]))
    assert (passed["state"], passed["registered"], passed["ready"]) == ("passed 1m14s", "19s", "51s")


@pytest.mark.parametrize("count", [1, 60, 200])
def test_the_page_fits_its_window(page, count):
    page.set_content(render_html(broken_run(count)))
    for width, tallest_header in ((1200, 150), (390, 330)):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("header").bounding_box()["height"] < tallest_header
        assert page.locator("svg").bounding_box()["height"] < 1000
        labels = page.locator(".labels div")
        assert not labels.evaluate_all("labels => labels.some(label => label.scrollWidth > label.clientWidth)")
        named = [label for label in labels.all_inner_texts() if "rhel" in label]
        assert len(set(named)) == len(named) >= min(count, 24)
