"""What a pass promises, held against seeded faults of traffic and DaemonSets, and against all that can hide them."""

from ..oracle import Breach
from ..shortcuts import no_shortcuts
from .scene import DAEMONSETS, FOREVER, Scene

UNNOTICED = 12  # a fault this young may have come after the last trial began
IN_THE_WAY_OF_ASKING = {"no right to pods/proxy", "a gateway answers", "a policy shields the pods"}


def simulate(seed, without=()):
    """Gives the scene, each node's outcome, and the promises that the runs broke."""
    scene = Scene(seed, without)
    world, result = scene.run(scene.new)
    found = [each for name in scene.new for each in _breaches(scene, world, name, result["nodes"][name])]
    with no_shortcuts():
        others = {"without shortcuts": scene.run(scene.new)[1]}
    if scene.never_changes:
        # Under `strategy: free` each host is gated alone, or with those that happen to be as far.
        others["an hour later"] = scene.run(scene.new, age=4000)[1]
        others["alone"] = scene.run(scene.new[-1:])[1]
        others["in a smaller batch"] = scene.run(scene.new[:2])[1]
    for how, other in others.items():
        for name, node in other["nodes"].items():
            if _verdict(scene, node) != (usual := _verdict(scene, result["nodes"][name])) and not _is_a_toss_up(scene):
                found.append(Breach(f"the verdict differs {how}", f"{name}: {_verdict(scene, node)} for {usual}"))
    return scene, [node["ended_by"] for node in result["nodes"].values()], found


def _verdict(scene, node):
    return node["ready"], sorted(node.get("unproven", ())) if node["ready"] else []


def _is_a_toss_up(scene):
    """Behind a tunnel, each route is drawn anew in each run."""
    return scene.has_a_tunnel and scene.faults


def _breaches(scene, world, name, node):
    fault, end = scene.faults.get(name), world.time
    if not node["ready"]:
        # A fault that was mended may stand where an obstacle keeps newer proof away.
        if not fault or (fault.end < FOREVER and not scene.obstacles and not scene.has_a_tunnel):
            yield Breach("it failed a healthy node", node["msg"])
    elif fault and fault.covers(end - UNNOTICED, end):
        check = "pods" if fault.what in DAEMONSETS else "traffic"
        if check not in node.get("unproven", node["skipped_checks"]):
            yield Breach("it passed a broken node as proven", f"{node['msg']}, at {end:.1f}")
        elif _was_seen_to_fail(world, name, check):
            yield Breach("it passed a node that it had seen broken", node["msg"])
        elif _can_be_shown(scene, fault, end):
            yield Breach("it did not prove what it could have", node["msg"])


def _was_seen_to_fail(world, name, check):
    records = world.records(b'"type":"check"')
    return any(
        (each["node"], each["check"], each["holds"]) == (name, check, False) and each["t"] > 1 for each in records
    )


def _can_be_shown(scene, fault, end):
    obstacles = {each.what for each in scene.obstacles if each.start < end and each.end > end - 2 * UNNOTICED}
    if fault.what in DAEMONSETS:
        return "no right to list pods" not in obstacles
    may_probe = "no right to the probe" not in obstacles
    if fault.what in ("no DNS", "no Services"):
        return may_probe
    if "a policy isolates all pods" in obstacles:
        return False
    has_a_witness = len(scene.masters) > 1 or (scene.old and "the old workers are silent" not in obstacles)
    may_ask = has_a_witness and not scene.has_a_tunnel and not obstacles & IN_THE_WAY_OF_ASKING
    return may_ask or (may_probe and "no pod gives a long reply" not in obstacles)
