"""One seed's cluster of Ready nodes: some have a fault, and the cluster may stand in the way of proving it."""

import random
from typing import NamedTuple

from plugins.module_utils._model.errors import ApiError
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.pod_network import DEAD, METRICS, MTU, OUTSIDE, TARGET, PodNetwork
from tests.support.world import World

FOREVER = 100_000
OPTIONS = {"timeout": 110, "stable_for": 30}
DAEMONSETS = {"the platform's pod crashes": "openshift-dns/dns-default", "a user's pod crashes": "agents/early-oom"}
LIMITS = {"blocked": DEAD, "large packets lost inbound": (1300, MTU), "large packets lost outbound": (MTU, 1300)}
FAULTS = [*LIMITS, "cut off with others", "no DNS", "no Services", *DAEMONSETS]
OBSTACLES = [
    "no right to pods/proxy",
    "no right to the probe",
    "no right to list pods",
    "a gateway answers",
    "a policy shields the pods",
    "a policy isolates all pods",
    "the old workers are silent",
    "no pod gives a long reply",
]


class Spell(NamedTuple):
    what: str
    start: float
    end: float

    def covers(self, start, end):
        return self.start <= start and end <= self.end

    @property
    def is_constant(self):
        return self.covers(0, FOREVER)

    def __str__(self):
        return self.what if self.is_constant else f"{self.what} from {self.start} to {self.end}"


class Scene:
    """Each fault and obstacle has dice of its own, so that it can be left out alone."""

    def __init__(self, seed, without=()):
        self._seed, dice = seed, random.Random(seed)
        self.masters = [f"m{number}" for number in range(dice.choice([0, 1, 3, 3]))]
        self.old = [f"old{number}" for number in range(dice.choice([0, 1, 2]) if self.masters else dice.choice([1, 2]))]
        self.new = [f"w{number}" for number in range(dice.randint(1, 4))]
        self.has_a_tunnel = not self.masters and dice.random() < 0.5
        self._is_still, common = dice.random() < 0.5, dice.choice(FAULTS)
        self.faults, self.obstacles = {}, []
        for name in self.new:
            dice = random.Random(f"{seed} {name}")
            if dice.random() < 0.55 and name not in without:
                start = dice.choice([0, 0, round(dice.uniform(2, 18), 1)])
                self.faults[name] = self._spell(dice.choice([common, common, dice.choice(FAULTS)]), start, dice)
        for what in OBSTACLES:
            dice = random.Random(f"{seed} {what}")
            fits = what != "the old workers are silent" or self.masters
            if dice.random() < (0.4 if what == "no right to the probe" else 0.17) and fits and what not in without:
                self.obstacles.append(self._spell(what, dice.choice([0, round(dice.uniform(0, 45), 1)]), dice))

    def _spell(self, what, start, dice):
        return Spell(what, 0, FOREVER) if self._is_still else Spell(what, start, start + dice.choice([12, 25, FOREVER]))

    @property
    def troubles(self):
        return [*self.faults, *(each.what for each in self.obstacles)]

    @property
    def story(self):
        tunnel = ", behind a tunnel" if self.has_a_tunnel else ""
        faults = (f"{name}: {spell}" for name, spell in self.faults.items())
        return [f"{[*self.masters, *self.old]} and the new {self.new}{tunnel}", *faults, *map(str, self.obstacles)]

    @property
    def never_changes(self):
        return all(each.is_constant for each in (*self.faults.values(), *self.obstacles))

    def run(self, gated, age=0):
        """Gives the world and the result. `age` is how long ago the new nodes joined."""
        world, names = World(), [*self.masters, *self.old, *self.new]
        for name in names:
            labels = {"node-role.kubernetes.io/master": ""} if name in self.masters else {}
            Host(world, name, member=True).set_node(at=-age - (0 if name in self.new else 600), labels=labels)
        network = PodNetwork(world, *names)
        network.dice.seed(self._seed)
        network.dials_from = names if self.has_a_tunnel else self.masters or [OUTSIDE]
        for at in {0, *(at for each in (*self.faults.values(), *self.obstacles) for at in (each.start, each.end))}:
            world.at(at, self._arrange, world, network, at)
        return world, world.run(nodes=gated, **OPTIONS)

    def _arrange(self, world, network, now):
        obstacles = {each.what for each in self.obstacles if each.start <= now < each.end}
        faults = {name: each.what for name, each in self.faults.items() if each.start <= now < each.end}

        def nodes_with(fault):
            return {name for name in faults if faults[name] == fault}

        network.limits = {name: LIMITS[what] for name, what in faults.items() if what in LIMITS}
        network.limits.update(dict.fromkeys(self.old if "the old workers are silent" in obstacles else (), DEAD))
        network.islands = dict.fromkeys(nodes_with("cut off with others"), "island")
        network.without_dns, network.without_services = nodes_with("no DNS"), nodes_with("no Services")
        network.may_ask = "no right to pods/proxy" not in obstacles
        network.may_probe = "no right to the probe" not in obstacles
        network.gateway = lambda request: "a gateway answers" in obstacles and ApiError(403, "HTTP 403: Forbidden")
        network.isolates_pods = "a policy isolates all pods" in obstacles
        network.closed = (TARGET, METRICS) if network.isolates_pods or "a policy shields the pods" in obstacles else ()
        network.echoes = "no pod gives a long reply" not in obstacles
        world.forbid_pods_in({"openshift-dns", "agents"} if "no right to list pods" in obstacles else set())
        names = [*self.masters, *self.old, *self.new]
        for fault, key in DAEMONSETS.items():
            crashing = make.container(state="CrashLoopBackOff", restarts=4)
            world.put("pods", *(make.pod(key, name, *[crashing] * (name in nodes_with(fault))) for name in names))
            status = {"desiredNumberScheduled": len(names), "numberReady": len(names) - len(nodes_with(fault))}
            world.put("daemonsets", {**make.daemonset(key), "status": status})
