# SPDX-License-Identifier: GPL-3.0-or-later
"""Grave-looking lines that explain nothing: those of every healthy join, and those with which any failure ends."""

from __future__ import annotations

import re

from .lines import Line

# A host that has not joined has no peer whose journal we could fetch, so this list stands in for one.
# It comes from the journals of healthy OpenShift 4.8 and 4.9 nodes, and of healthy kubeadm nodes.
_OF_HEALTHY_JOINS = (
    # Until the client certificate comes and the Node exists.
    r"system:anonymous",
    r"nodes? \W{0,3}[\w.-]+\W{0,3} not found",
    r"node not found|nodes have not yet been read|node has not been synced",
    r"reached backoff limit, still unable to rotate certs|unable to read existing bootstrap client config",
    r"no valid client certificate is found|certificate request was not signed|no serving certificate available",
    # Until the network plugin runs.
    r"network is not ready|networkpluginnotready|no cni configuration|cni plugin not initialized|cni config uninit",
    r"unable to update cni config|failed to load cni during init|not found in cni cache|readinessindicatorfile",
    r"could not find an allocated subnet|skipping invalid ip|error validating cni config",
    r"^error(?:reconcilingnode|addingresource|updatingresource): .*annotation",
    # While caches fill.
    r"\" not registered|failed to sync (?:secret|configmap) cache|no relationship found between node",
    r"may not have completed yet|pleg has yet to be successful|unable to find data in memory cache",
    r"invalid capacity 0 on image filesystem|checkpoint is not found|very short watch|watch of \S+ ended with",
    r"too old resource version|the object has been modified|has asked us to try again later",
    # Statistics, and the clean-up of containers that are gone.
    r"failed to get summary stats|partial failure|unable to fetch (?:pod|container) log stats|filesystem stats",
    r"failed to update stats|could not get instant cpu stats|failed to get system container stats",
    r"failed to process watch event|failed to get the info of the filesystem|hasdedicatedimagefs",
    r"could not find container|container process not found|container is not created or running|is pending termination",
    r"containerstatus from runtime service failed|deletecontainer returned error|error getting cri stats",
    r"unable to find data for container /|kubelet nodes not sync|failed to retrieve checkpoint",
    r"failed to find cgroups of kubelet|failed to set rlimit|source for oom detection|failed to ensure state",
    r"failed to ensure process in container with oom score|registration of the \w+ container factory failed",
    r"removestalestate|couldn't get (?:secret|configmap) \S+ (?:secret|configmap) \S+ not found",
    # Optional parts that a host does not have.
    r"deprecated|feature gate|flexvolume plugin directory|unknown method runtimeconfig|clean\.shutdown",
    r"skip (?:loading )?plugin|devmapper|failed to decode the keys|failed to parse the outpost arn",
    r"unable to read config path|nameserver limits|hostname for pod was too long|dns_resolve\|warn",
    r"can't read /etc/yum\.repos\.d|cannot access '/var/run/openvswitch'|conf\.db does not exist",
    r"nvidia setup failed|whether cri-o should wipe|without cgo|because of race condition|msg=\"image \S+ not found",
    r"socat\[\d+\] e connect.*cni-server\.sock|^which: no |unknown proxy mode|binary conntrack is not installed",
    r"nodeportaddresses is unset",
    r"neither --kubeconfig nor --master|^flag: --|--state=failed|systemctl --failed|to see the stack trace",
    # The kubelet's echo of a container's failure, which the container's own log explains.
    r"with crashloopbackoff|probe failed\" probetype|^backoff: back-off ",
)
_NOISE = re.compile("|".join(_OF_HEALTHY_JOINS))
_SYSTEMDS_CLOSING_WORDS = re.compile(
    r"(?:Main|Control) process exited|[Ff]ailed with result|Failed to start |[Ss]tart request repeated"
    r"|entered failed state|\.service failed\.|Scheduled restart|Triggering OnFailure|Dependency failed"
    r"|timed out\. (?:Terminating|Killing)"
)
_STACK_OR_USAGE = re.compile(r"^(?:goroutine \d|created by |/\S+\.go:\d+|[\w./*()-]+\(.*\)$|-{1,2}[a-z][\w-]+\s|-- )")
_NO_OUTPUT = ('stdout: ""', 'stderr: ""')
# These say that a program gave up, and not why.
_GAVE_UP = re.compile(
    r"(?:timed out waiting for the condition|context cancell?ed|exit (?:status|code):? \d+(?: \(error\))?|exiting"
    r"|shutting down|giving up|aborting|terminated|exited with (?:error|status|code):? \d+"
    r"|see (?:the )?(?:previous |earlier )?(?:errors?|logs?)(?: above)?)\W*$"
    r"|^\W*(?:level=\w+ msg=\W*)?(?:(?:fatal|error)\W+)?"
    r"(?:(?:failed|unable) to (?:start|run|initiali[sz]e)(?: [\w-]+){0,3}|(?:[\w-]+ ){1,2}failed(?: to start)?)\W*$"
)
_RELAYS_A_COMMAND = re.compile(r'(?:stderr|output)[:=] ?\\?"?\w')


def is_routine(line: Line) -> bool:
    """A healthy join logs this too."""
    words = line.text.lower()
    # Anonymous requests are refused until the certificate comes, but the request for it must not be one of them.
    return _NOISE.search(words) is not None and "certificatesigningrequests" not in words


def is_filler(line: Line) -> bool:
    """A stack frame, a usage text, a command's empty output, or systemd's account of an exit."""
    if line.is_systemds:
        return _SYSTEMDS_CLOSING_WORDS.search(line.text) is not None
    is_empty = not line.text or line.text.endswith(_NO_OUTPUT)
    return is_empty or line.is_shell_trace or _STACK_OR_USAGE.match(line.text.lower()) is not None


def is_closing(line: Line) -> bool:
    """A line that passes on what a failed command said gives a reason, however it ends."""
    words = line.text.lower()
    return _GAVE_UP.search(words[-200:].partition('" subsys=')[0]) is not None and not _RELAYS_A_COMMAND.search(words)
