from pathlib import Path

MTU = "F0101 00:00:01.000000 1 cmd.go:106] MTU of eth0 is too small"
SDN_PODS = "/api/v1/namespaces/openshift-sdn/pods"


def files_under(folder):
    return [path for path in Path(folder).rglob("*") if path.is_file()]


def text_under(folder):
    return "\n".join(path.read_text(errors="replace") for path in files_under(folder))


def play(*tasks, hosts="localhost", **keywords):
    return {"hosts": hosts, "gather_facts": False, "tasks": list(tasks), **keywords}
