from tests.support.results import codes

from .helpers import GIVE_UP_AFTER


def test_hosts_whose_names_are_not_known_join_once_they_fit(lab, gate):
    lab.member("iso-0")
    impostor, stranger = lab.file_csr("iso-0"), lab.file_csr("iso-9")
    hosts = [lab.join(name) for name in ("iso-1", "iso-2", "db-1")]
    for host in hosts:
        host.wait_for("client_csr_filed")
    new_nodes = {"pattern": "iso-*", "count": 2, "networks": ["0.0.0.0/0", "::/0"]}

    crowded = gate(new_nodes=new_nodes, timeout=GIVE_UP_AFTER)
    assert (crowded["passed"], crowded["changed"], codes(crowded)[0]) == (False, False, "too-many-nodes")
    assert "3 names asked: iso-1, iso-2, iso-9" in crowded["msg"]

    waiting = gate.waiting(new_nodes=new_nodes)
    denial = {"conditions": [{"type": "Denied", "status": "True", "reason": "NotOurs"}]}
    lab.api.put(f"{lab.csr_path}/{stranger}/approval", {**lab.api.get(f"{lab.csr_path}/{stranger}"), "status": denial})
    result = waiting.finish().result
    assert (result["passed"], sorted(result["nodes"])) == (True, ["iso-1", "iso-2"]), result["msg"]
    approved = sorted((each["node"], each["kind"]) for each in result["csrs"] if each["decision"] == "approved")
    assert approved == [(name, kind) for name in ("iso-1", "iso-2") for kind in ("client", "serving")]
    assert not lab.is_approved(impostor)
    assert "client_csr_approved" not in hosts[2].times
