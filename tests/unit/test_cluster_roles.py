"""The ClusterRoles follow from the rules' needs, so a careless need must not widen them unnoticed."""

import pytest

from plugins.module_utils._model.streams import Stream
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rules.registry import Needs, Right, Role
from tools.generate.rbac import Grant, grants

READING = {"get", "list", "watch"}


def test_the_audit_can_only_read_and_reaches_no_kubelet():
    assert {grant.verb for grant in grants(Role.AUDIT)} <= READING
    assert "nodes/proxy" not in {grant.resource for grant in grants(Role.AUDIT)}


def test_the_gate_changes_nothing_but_the_approval_of_csrs():
    changed = {grant.resource for grant in grants(Role.GATE) if grant.verb not in READING}
    assert changed == {"certificatesigningrequests/approval", "signers"}


@pytest.mark.parametrize("role", Role)
def test_no_role_has_secrets_exec_or_a_wildcard(role):
    words = {word for grant in grants(role) for word in (grant.group, grant.resource, grant.verb)}
    assert not words & {"secrets", "pods/exec", "*"}


def test_declared_needs_become_grants(monkeypatch):
    needs = Needs(
        helpful=(Stream("nodepods"),),
        once=(Stream("services", "default", "metadata.name=one"), Stream("pods", field="metadata.name=covered")),
        rights=(Right("create", "", "pods", "To probe.", (Role.PROBE,)),),
    )
    monkeypatch.setattr(rulebook, "all_needs", lambda: (needs,))
    lists = {Grant("", "pods", (), "list"), Grant("", "services", ("one",), "list")}
    assert set(grants(Role.AUDIT)) == lists
    assert set(grants(Role.GATE)) == lists | {Grant("", "pods", (), "watch")}
    assert grants(Role.PROBE) == {Grant("", "pods", (), "create"): "To probe."}
