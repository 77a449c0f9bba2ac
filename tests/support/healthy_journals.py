"""Journals of healthy nodes, to hide a failure's lines in: made up, or taken from a real must-gather."""

import gzip
import random
import re
import tarfile
from datetime import datetime, timedelta
from functools import cache

_HOST_AND_TIME = re.compile(r"\w{3} [ \d]\d (\d\d):(\d\d):(\d\d)[\d.]* \S+ ")
# A node that cannot join cannot have logged these, and systemd's lines would tell of another start.
_SHOWS_A_JOIN = re.compile(r" systemd\[1\]: |registered|NodeReady|became ready|Started kubelet|is forbidden: ")
# Each with its weight. The errors are of the kinds that real nodes log, about users' pods and optional parts.
_USUAL = {
    ("I", '"SyncLoop (PLEG): event for pod" pod="shop/{pod}" event={{"Type":"ContainerStarted","Data":"{id}"}}'): 60,
    ("I", '"MountVolume.SetUp succeeded for volume \\"{id}\\"" pod="shop/{pod}"'): 30,
    ("I", '"Probe failed" probeType="Readiness" pod="shop/{pod}" output="dial tcp {ip}:80: connection refused"'): 4,
    ("I", '"Failed to get status for pod" pod="shop/{pod}" err="pods \\"{pod}\\" not found"'): 1,
    ("W", "Failed to process watch event {{EventType:0 Name:/kubepods.slice/crio-{id}}}: can't find it"): 2,
    ("E", '"Error syncing pod, skipping" err="ErrImagePull: reading manifest 7: manifest unknown" pod="shop/{pod}"'): 1,
    ("E", '"Error syncing pod, skipping" err="container create failed: exec format error" pod="shop/{pod}"'): 1,
    ("E", 'MountVolume.SetUp failed for volume "key" pod "{pod}" (UID: "{id}") : secret "key" not found'): 1,
    ("E", '"ContainerStatus from runtime service failed" err="code = NotFound" containerID="{id}"'): 2,
    ("", 'Trace[{number}]: ---"Objects listed" error:<nil> {number}ms'): 1,
}


@cache
def made_up(count):
    """Pairs of the seconds before the journal's end, and a line without its time and host. They span five minutes."""
    chance = random.Random(count)
    pods = ["cart-" + "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=5)) for _ in range(8)]
    lines = []
    for level, text in chance.choices(list(_USUAL), list(_USUAL.values()), k=count):
        said = text.format(
            pod=chance.choice(pods),
            id=f"{chance.getrandbits(64):016d}",
            ip=f"10.128.2.{chance.randrange(255)}",
            number=chance.randrange(10**5),
        )
        lines.append(f"kubelet[9]: {level}0101 10:00:00.100000    9 a.go:1] {said}" if level else f"kubelet[9]: {said}")
    return [(300 * (count - number) // count, line) for number, line in enumerate(lines)]


@cache
def of_real_workers(archive):
    """The kubelet's journal of each worker, in the same form."""
    with tarfile.open(archive) as files:
        members = (each for each in files if "worker" in each.name and each.name.endswith("_logs_kubelet.gz"))
        return [_timed(gzip.decompress(files.extractfile(each).read()).decode().splitlines()) for each in members]


def _timed(lines):
    found = [match for line in lines if not _SHOWS_A_JOIN.search(line) and (match := _HOST_AND_TIME.match(line))]
    seconds = [int(each[1]) * 3600 + int(each[2]) * 60 + int(each[3]) for each in found]
    return [(seconds[-1] - at, each.string[each.end() :]) for at, each in zip(seconds, found)]


def mixed(own, healthy, like, host, seconds_after):
    """In the order of time. The healthy journal ends so many seconds after the line `like`."""
    end = datetime.strptime(like[:19], "%Y-%m-%dT%H:%M:%S") + timedelta(seconds=seconds_after)
    stamped = [f"{(end - timedelta(seconds=before)).isoformat()}+0000 {host} {line}" for before, line in healthy]
    return sorted([*own, *stamped], key=lambda line: line[:19])
