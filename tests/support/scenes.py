"""Runs in the fake world whose reports are worth looking at."""

from plugins.module_utils._model.finding import Finding, Rank, Stage, ranked
from plugins.module_utils._model.result import Ending, NodeResult, Result, Timing
from plugins.module_utils._report.run import Run

from . import objects as make
from .hosts import Host, set_operator
from .reports import write_run
from .world import World

MTU = "F0101 00:00:01.000000 1 cmd.go:106] Failed to start sdn: MTU of eth0 is too small for the cluster network"
HOSTILE = (
    "error </pre><script>document.title='owned'</script><img src=x onerror=alert(1)> ]]> \x00\x1b {{ 7*7 }} "
    + "W" * 200
)
LONG_NAME = "ci-13399-rwght-rhel-{}.us-east-2.compute.internal"


def mixed_run(folder, count, name=LONG_NAME, message=MTU, **options):
    """Of every six hosts, two have a crash-looping network pod, one never asks to join, and three pass."""
    world, names = World(), [name.format(number) for number in range(count)]
    crashing = make.container("sdn", "CrashLoopBackOff", restarts=3, message=message)
    for number, each in enumerate(names):
        start = 5 + number * 7 % 40
        if number % 6 in (0, 3):
            host = Host(world, each, csr_at=start, ready_after=None, pods_after=None)
            world.at(start + 20, host.set_pod, make.SDN, crashing)
        else:
            Host(world, each, csr_at=None if number % 6 == 4 else start, ready_after=30 + number % 9, pods_after=45)
    world.at(110, set_operator, world, Progressing=make.awaiting(make.SDN))
    caller = {
        "inventory_hosts": {each: f"ec2-3-14-15-{n}.us-east-2.compute.amazonaws.com" for n, each in enumerate(names)},
        "versions": {"ansible": "2.19.1", "openshift-ansible": "1a2b3c4 of 2025-01-02"},
    }
    return write_run(
        world, folder, nodes=names, timeout=200, stall_timeout=120, stable_for=10, caller=caller, **options
    )


def failed_run(folder, good=1, **options):
    world = World()
    for number in range(good):
        Host(world, f"w{number}", csr_at=number / 20)
    Host(world, "bad", member=True).set_pod(
        make.SDN, make.container("sdn", "CrashLoopBackOff", restarts=3, message=HOSTILE)
    )
    return write_run(
        world, folder, nodes=["bad", *(f"w{number}" for number in range(good))], timeout=30, stable_for=2, **options
    )


def broken_run(count, name=LONG_NAME, message=MTU, causes=2, checks=("ready", "network")):
    """Made without the engine, for sizes at which that is slow. Other nodes are in as much trouble as the run's own."""
    result, findings = Result(passed=False, ended_by=Ending.TIMEOUT, elapsed=60), []
    for number in range(count):
        node = name.format(number)
        result.nodes[node] = NodeResult(
            False,
            checks=dict.fromkeys(checks, False),
            milestones={"registered": 5},
            os=message,
            inventory_host=node,
            timing=Timing(Ending.TIMEOUT, 60),
        )
        cause = {
            "code": "pod-crash-looping",
            "rank": Rank(Stage.PODS),
            "topic": str(number % causes),
            "check": "network",
        }
        findings.append(Finding(message, message, f"pod/{node}", message, node=node, **cause))
        findings.append(Finding(message, node=f"old-{number}", elsewhere=True, **cause))
        findings.append(
            Finding("not Ready", code="node-not-ready", rank=Rank(Stage.READINESS), node=node, check="ready")
        )
    result.conclude(ranked(findings))
    stretches = [[position, position + 1, check] for position, check in enumerate(checks)]
    lanes = {"nodes": dict.fromkeys(result.nodes, stretches), "operators": {}}
    options = {"timeout": 60, "stall_timeout": 60, "stable_for": 0}
    return Run("node_gate", "2025-01-01T00:00:00Z", result, options, lanes=lanes)
