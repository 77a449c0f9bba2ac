"""What a hold promises, held against seeded faults of nodes, other writers of taints and a troubled API server."""

import random

from plugins.module_utils._model.errors import ApiError
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.node_api import DNS, HOLD, NodeApi
from tests.support.pod_network import DEAD, PodNetwork, refusal
from tests.support.world import World

from .oracle import Breach
from .proof.scene import FOREVER, Spell
from .shortcuts import no_shortcuts

UNNOTICED = 12  # a fault this young may have come after the last trial began
FAULTS = ["its network pod crashes", "its DNS pod crashes", "its traffic is lost", "it has no DNS", "it is NotReady"]
OBSTACLES = ["others write taints", "replies are lost", "patches fail", "the API server is slow"]
USERS_TAINT = "example.com/new"
CRASHING = make.container(state="CrashLoopBackOff", restarts=4)


class Scene:
    """Each fault and obstacle has dice of its own, so that it can be left out alone."""

    def __init__(self, seed, without=()):
        self._seed, dice = seed, random.Random(seed)
        self.joins = {f"w{number}": dice.choice([0, 3, 30, 70]) for number in range(dice.randint(1, 3))}
        self.users_holds = dice.choice([[], [], [USERS_TAINT], ["cordon"], [USERS_TAINT, "cordon"]])
        self.faults = {}
        for name, joins_at in self.joins.items():
            dice = random.Random(f"{seed} {name}")
            if dice.random() < 0.6 and name not in without:
                start = joins_at + dice.choice([9, round(dice.uniform(9, 70), 1)])
                self.faults[name] = Spell(dice.choice(FAULTS), start, start + dice.choice([5, 25, FOREVER, FOREVER]))
        drawn = (what for what in OBSTACLES if random.Random(f"{seed} {what}").random() < 0.3)
        self.obstacles = [what for what in drawn if what not in without]

    @property
    def troubles(self):
        return [*self.faults, *self.obstacles]

    @property
    def story(self):
        faults = (f"{name}: {spell}" for name, spell in self.faults.items())
        return [f"joins at {self.joins}, with the user's holds {self.users_holds}", *faults, *self.obstacles]

    def run(self):
        world = World()
        api = NodeApi(world)
        api.add_dns()
        Host(world, "old", member=True)
        api.reconcile("old")
        network = PodNetwork(world, "old", *self.joins)
        network.may_probe = True
        api.dns_container = lambda name: self._container(world, name, "its DNS pod crashes")
        for name, joins_at in self.joins.items():
            host = Host(world, name, csr_at=joins_at)
            taints = [f"{USERS_TAINT}:NoSchedule"] * (USERS_TAINT in self.users_holds)
            host.set_node(taints=taints, cordoned="cordon" in self.users_holds)
            for at in self.faults[name][1:] if name in self.faults else ():
                world.at(at, self._arrange, host, api, network)
        others_taints = self._obstruct(world, api)
        options = {"hold": True, "release": self.users_holds, "stable_for": 15, "stall_timeout": 60, "timeout": 400}
        return world, api, others_taints, world.run(nodes=["old", *self.joins], **options)

    def _has(self, world, name, what):
        fault = self.faults.get(name)
        return bool(fault) and fault.what == what and fault.start <= world.time < fault.end

    def _container(self, world, name, fault):
        return CRASHING if self._has(world, name, fault) else make.container()

    def _arrange(self, host, api, network):
        world, name = host.world, host.name
        host.set_pod(make.SDN, self._container(world, name, "its network pod crashes"))
        host.set_node(Ready=not self._has(world, name, "it is NotReady"))
        if f"{DNS}-{name}" in world.store["pods"]:
            api.set_dns(name)
        network.limits = {each: DEAD for each in self.joins if self._has(world, each, "its traffic is lost")}
        network.without_dns = {each for each in self.joins if self._has(world, each, "it has no DNS")}

    def _obstruct(self, world, api):
        dice, others_taints = random.Random(f"{self._seed} obstacles"), []

        def happens(what):
            return what in self.obstacles and dice.random() < 0.3

        def before(request):
            if request.method == "PATCH" and happens("others write taints"):
                others_taints.append((request.subject, f"theirs-{len(others_taints)}:PreferNoSchedule"))
                api.change(request.subject, add=[others_taints[-1][1]])
            return request.method == "PATCH" and happens("patches fail") and refusal(500, "etcdserver: leader changed")

        api.instead = before
        api.loses_reply = lambda request: happens("replies are lost") and ApiError(0, "no answer in time")
        api.latency = 0.7 if "the API server is slow" in self.obstacles else 0.02
        return others_taints


def simulate(seed, without=()):
    """Gives the scene, each node's outcome, and the promises that the run broke."""
    scene = Scene(seed, without)
    world, api, others_taints, result = scene.run()
    found = [each for name in scene.joins for each in _breaches(scene, world, api, name, result["nodes"][name])]
    found += [Breach("it lost a taint", taint) for name, taint in others_taints if taint not in api.taints(name)]
    if api.patches("old"):
        found.append(Breach("it wrote to a node that was in service", str(api.patches("old")[0].body)))
    if seed % 4 == 0 and not scene.obstacles:
        with no_shortcuts():
            plain = scene.run()[-1]
        if any(plain["nodes"][name]["ready"] != node["ready"] for name, node in result["nodes"].items()):
            found.append(Breach("the verdict differs without shortcuts", plain["msg"]))
    return scene, [result["nodes"][name]["ended_by"] for name in scene.joins], found


def _breaches(scene, world, api, name, node):
    fault, passed_at = scene.faults.get(name), _first_pass(world, name)
    for at in api.opened.get(name, ()):
        if "patches fail" in scene.obstacles and at < _first_hold(world, name):
            continue  # the API server refused the hold until the node was Ready
        if at < passed_at:
            yield Breach("it released a node that had not passed", f"{name} at {at:.1f}")
        elif fault and fault.covers(at - UNNOTICED, at):
            yield Breach("it released a broken node", f"{name} at {at:.1f}")
    holds = {each.partition(":")[0] for each in api.holds(name) if not each.startswith("theirs-")}
    if node["ready"] and holds:
        yield Breach("a node passed and is still held", f"{name}: {holds}")
    if not node["ready"] and not holds >= {HOLD, *scene.users_holds}:
        yield Breach("a node failed and is not held", f"{name}: {holds}")
    if node["held"] == node["ready"]:
        yield Breach("the result is wrong about a hold", node["msg"])
    if not node["ready"] and (not fault or fault.end < FOREVER):
        yield Breach("it failed a healthy node", node["msg"])


def _first_pass(world, name):
    records = world.records(b'"signal":"pass"')
    return next((each["t"] for each in records if each["node"] == name), FOREVER)


def _first_hold(world, name):
    records = world.records(b'"question":"holding"')
    return next((each["t"] for each in records if each["node"] == name and each["ok"]), 0.0)
