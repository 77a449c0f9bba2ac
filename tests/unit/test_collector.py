"""How a node's journal is asked for, which differs between OpenShift and plain Kubernetes."""

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.evidence import EvidenceNeeded
from plugins.module_utils._sources.live.collector import Collector

FOLDER_LISTING = '<pre>\n<a href="pods/">pods/</a>\n</pre>'


class Kubelet:
    """Stands in for the API server's proxy to one kubelet."""

    def __init__(self, journal_path, log_query):
        self.journal_path, self.log_query = journal_path, log_query

    def tail(self, path, query, seconds, limit):
        answer = self.log_query if query.get("query") == "kubelet" else self.journal_path
        if isinstance(answer, int):
            raise ApiError(answer, f"status {answer}")
        return answer.encode(), False


@pytest.mark.parametrize(
    ("journal_path", "log_query", "journal", "gap"),
    [
        ("as on OpenShift", "by query", "as on OpenShift", None),
        (301, "by query", "by query", None),
        (404, "by query", "by query", None),
        (FOLDER_LISTING, "by query", "by query", None),
        (301, FOLDER_LISTING, None, "enableSystemLogQuery is off"),
        (403, "by query", None, "status 403"),
    ],
)
def test_the_journal_is_found_or_its_gap_is_named(journal_path, log_query, journal, gap):
    needed = EvidenceNeeded(seconds=600, journals=(("w1", "kubelet"),))
    evidence = Collector(Kubelet(journal_path, log_query), needed, None, None).collect()
    assert evidence.journals.get("w1", {}).get("kubelet") == journal
    assert [gap in str(each) for each in evidence.gaps] == ([True] if gap else [])


@pytest.mark.parametrize("between", [" ", "\n"], ids=["one line", "two lines"])
def test_a_log_that_is_cut_keeps_its_end_and_no_half_of_a_secret(between):
    class Flood:
        def tail(self, path, query, seconds, limit):
            return f"ord=hunter2pass {'a ' * 2000}{between}error: no widget\n".encode(), True

    evidence = Collector(Flood(), EvidenceNeeded(seconds=600, journals=(("w1", "kubelet"),)), None, None).collect()
    assert evidence.journals["w1"]["kubelet"].endswith("error: no widget\n") and "hunter2" not in str(evidence)
