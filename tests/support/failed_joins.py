"""Failed joins in the form that tools/first_line.py reads, one for each way in which the evidence can hide the cause.

`code` is the finding that must lead. The lines marked UNKNOWN are invented, so that no catalogue can know them.
"""

from .field_cases import API

PREFIX = "2024-01-01T10:00:00+0000 w1"
UNKNOWN = "the widget store rejects epoch 7"
NO_CNI = {"type": "Ready", "status": "False", "message": "NetworkPluginNotReady: cni plugin not initialized"}


def kubelet(*lines, level="E"):
    return [f"{PREFIX} kubelet[9]: {level}0101 10:00:00.100000    9 a.go:1] {line}" for line in lines]


def unit(name, *lines):
    return [f"{PREFIX} {name}[8]: {line}" for line in lines]


def systemd(*lines):
    return [f"{PREFIX} systemd[1]: {line}" for line in lines]


def earlier(lines):
    return [line.replace("T10:", "T09:") for line in lines]


def exits(name):
    ending = ("Main process exited, code=exited, status=1/FAILURE", "Failed with result 'exit-code'.")
    return systemd(*(f"{name}.service: {each}" for each in ending))


ANONYMOUS = kubelet(*['nodes is forbidden: User "system:anonymous" cannot create resource "nodes"'] * 30)
NO_NODE = kubelet('"Error getting node" err="node \\"w1\\" not found"')
DEPENDENCY = systemd("Dependency failed for Kubernetes Kubelet.")
NO_CONFIG = kubelet('"command failed" err="open /var/lib/kubelet/config.yaml: no such file or directory"')
SWAP = kubelet('"command failed" err="failed to run Kubelet: running with swap on is not supported"')
UNAUTHORIZED = kubelet("cannot create certificate signing request: Unauthorized")
NO_SUCH_HOST = kubelet(f'Get "{API}/api/v1/nodes": dial tcp: lookup api-int.c.test on 192.0.2.53:53: no such host')
TIMED_OUT = kubelet(f'Post "{API}/api/v1/nodes": dial tcp 192.0.2.10:6443: i/o timeout')
PROXY = {"HTTPS_PROXY": "http://ann:hunter2pass@proxy.test:3128", "NO_PROXY": "localhost,.other.test"}
RUNTIME_DOWN = {"type": "Ready", "status": "False", "message": "container runtime is down"}
DENIAL = 'avc:  denied  { create } for pid=16 comm="cp" name="widget" scontext=system_u:system_r:container_t:s0'
DIGEST = "@sha256:" + "5e" * 32
DISCONNECTED = (
    f"Error: initializing source docker://quay.io/okd/release{DIGEST}: (Mirrors also failed: [mirror.test:5000/okd"
    f"{DIGEST}: reading manifest in mirror.test:5000/okd: {{}}]): quay.io/okd/release{DIGEST}: pinging container "
    'registry quay.io: Get "https://quay.io/v2/": dial tcp 192.0.2.80:443: connect: connection refused'
)
OTHERS_DENIAL = 'avc:  denied  { read } for pid=16 comm="ovs-appctl" name="a" permissive=0'
STEP_FAILS = [
    "* kubelet.service - Kubernetes Kubelet",
    "     Active: activating (auto-restart) (Result: exit-code)",
    "    Process: 40 ExecStartPre=/bin/rm /a (code=exited, status=1/FAILURE)",
    "    Process: 41 ExecCondition=/bin/bash -c check (code=exited, status=255/EXCEPTION)",
]
CURL_FAILS = {"exit": 28, "output": "curl: (28) Connection timed out"}


def silent(code, must_mention, journal, state="active", units=None, facts=None, stage="no-csr", **more):
    units = {"kubelet": state, "crio": "active", **(units or {})}
    report = {"stage": stage, "kubelet_journal": journal, "units": units, "other_host_facts": facts or {}}
    return {"platform": "openshift-sdn", "code": code, "must_mention": must_mention, **report, **more}


def joined(code, must_mention, state="ready", log=(), events=(), peer_log=None, node_events=(), **more):
    pod = {"namespace": "openshift-sdn", "daemonset": "sdn", "container": "sdn", "state": state, "log": list(log)}
    if peer_log:
        pod["peer_log"] = peer_log
    said = [{"object": "openshift-sdn/sdn", "reason": reason, "message": message} for reason, message in events]
    said += [{"object": "node", "reason": reason, "message": message} for reason, message in node_events]
    report = {"stage": "not-ready", "pods": [pod], "events": said, "units": {"kubelet": "active", "crio": "active"}}
    return {"platform": "openshift-sdn", "code": code, "must_mention": must_mention, **report, **more}


FAILED_JOINS = {
    "a rejected token": silent("bootstrap-token-rejected", "Unauthorized", [*ANONYMOUS, *UNAUTHORIZED, *NO_NODE]),
    "an unknown error": silent("kubelet-logs-error", UNKNOWN, [*kubelet(UNKNOWN), *ANONYMOUS, *NO_NODE]),
    "a kubelet that only waits": silent("csr-never-filed", "only as system:anonymous", [*ANONYMOUS, *NO_NODE]),
    "a kubelet under another name": silent(
        "csr-never-filed", "goes by the name other", kubelet('err="node \\"other\\" not found"')
    ),
    "a unit with no grave line": silent(
        "kubelet-not-running",
        f"as prepare has failed: {UNKNOWN}",
        DEPENDENCY,
        "inactive",
        {"prepare": "failed"},
        unit_journals={"prepare": [*unit("sh", "Attempt 3", UNKNOWN, "+ exit 1"), *exits("prepare")]},
    ),
    "DNS that has healed": silent("bootstrap-token-rejected", "Unauthorized", [*NO_SUCH_HOST, *UNAUTHORIZED]),
    "an earlier start": silent(
        "kubelet-logs-error", UNKNOWN, [*SWAP, *exits("kubelet"), *systemd("Started kubelet."), *kubelet(UNKNOWN)]
    ),
    "no DNS": silent("api-name-unresolved", "no such host", NO_SUCH_HOST, facts={"curl": {"exit": 6, "output": "no"}}),
    "another name": silent(
        "node-name-not-in-certificate",
        r"w1\.zone",
        kubelet('nodes "w1.zone.test" is forbidden: node "w1" cannot modify node "w1.zone.test"'),
        stage="not-registered",
    ),
    "the proxy in the way": silent(
        "api-timeout", r"proxy http://proxy\.test:3128.*NO_PROXY", TIMED_OUT, facts={"kubelet_environment": PROXY}
    ),
    "the proxy is the only way": silent(
        "csr-never-filed", "no client CSR", ANONYMOUS, facts={"kubelet_environment": PROXY, "curl": CURL_FAILS}
    ),
    "the proxy is down": silent(
        "host-api-unreachable",
        "through the kubelet's proxy.*without the proxy it can",
        [],
        facts={"kubelet_environment": PROXY, "curl_by_proxy": CURL_FAILS},
    ),
    "swap": silent("kubelet-not-running", "swap", [*SWAP, *exits("kubelet")], "activating"),
    "a clock behind": silent(
        "host-clock-off",
        "6h behind",
        [*NO_CONFIG, *exits("kubelet")],
        "activating",
        facts={"clock_offset_seconds": -21600},
    ),
    "a full disk": silent("host-disk-low", r"\(/var\) has 0.0 GiB", [], facts={"df": ["/dev/b 40G 40G 12K 100% /var"]}),
    "a sandbox that gets no answer": joined(
        "pod-sandbox-failing",
        f"deadline exceeded; crio logs: .*{UNKNOWN}",
        "ContainerCreating",
        events=[("FailedCreatePodSandBox", "Failed to create pod sandbox: context deadline exceeded")],
        crio_journal=unit("crio", f'level=error msg="{UNKNOWN}"'),
    ),
    "a sandbox that waits for its image": joined(
        "pod-sandbox-failing",
        "name is reserved; .*registry.*; crio logs: ",
        "ContainerCreating",
        events=[("FailedCreatePodSandBox", "Failed to create pod sandbox: name is reserved")],
        crio_journal=unit("crio", 'level=info msg="Get https://quay.test/v2/: dial tcp 192.0.2.8:443: i/o timeout"'),
    ),
    "a known error in the middle of a long event": joined(
        "pod-sandbox-failing",
        "no free IP address.*not enough IPs",
        "ContainerCreating",
        events=[
            ("FailedCreatePodSandBox", f"{'a ' * 200}AllocateIPConfig failed: not enough IPs available {'b ' * 200}")
        ],
    ),
    "a clock a little off": silent("kubelet-logs-error", UNKNOWN, kubelet(UNKNOWN), facts={"clock_offset_seconds": 90}),
    "a clock and a certificate": silent(
        "host-clock-off",
        "behind",
        kubelet(f'Get "{API}/api/v1/nodes": x509: certificate has expired or is not yet valid'),
        facts={"clock_offset_seconds": -9000},
    ),
    "a runtime that failed": silent(
        "kubelet-not-running",
        f"as crio has failed.*{UNKNOWN}",
        DEPENDENCY,
        "inactive",
        {"crio": "failed", "kdump": "failed"},
        crio_journal=[*unit("crio", f'level=fatal msg="{UNKNOWN}"'), *exits("crio")],
    ),
    "two dependencies down": silent(
        "kubelet-not-running",
        f"as var-lib-data has failed.*{UNKNOWN}",
        DEPENDENCY,
        "inactive",
        {"crio": "inactive", "var-lib-data": "failed"},
        crio_journal=systemd("Dependency failed for CRI-O."),
        unit_journals={"var-lib-data": [*unit("sh", f"error: {UNKNOWN}"), *exits("var-lib-data")]},
    ),
    "a first boot that hangs": silent(
        "kubelet-not-running",
        f"firstboot has not finished.*{UNKNOWN}",
        [],
        "inactive",
        {"crio": "inactive", "machine-config-daemon-firstboot": "activating"},
        unit_journals={"machine-config-daemon-firstboot": unit("podman", f"Error: {UNKNOWN}")},
    ),
    "a runtime that the kubelet blames": silent(
        "kubelet-not-running",
        f"containerd has failed.*{UNKNOWN}",
        [*kubelet('"command failed" err="dial unix /run/containerd/containerd.sock: no such file"'), *exits("kubelet")],
        "activating",
        {"crio": "inactive", "containerd": "failed"},
        crio_journal=[*unit("containerd", f"containerd: failed to load: {UNKNOWN}"), *exits("containerd")],
    ),
    "a runtime that was never started": silent(
        "kubelet-not-running",
        r"as crio is inactive: .*crio\.sock",
        [*kubelet('"command failed" err="dial unix /run/crio/crio.sock: no such file"'), *exits("kubelet")],
        "activating",
        {"crio": "inactive"},
    ),
    "a runtime that dies without a word": silent(
        "kubelet-not-running",
        "as crio keeps failing: .*status=9/KILL",
        DEPENDENCY,
        "inactive",
        {"crio": "activating"},
        crio_journal=systemd("crio.service: Main process exited, code=killed, status=9/KILL", "Failed to start CRI-O."),
    ),
    "a silent unit beside one that says why": silent(
        "kubelet-not-running",
        f"as prepare has failed: error: {UNKNOWN}",
        DEPENDENCY,
        "inactive",
        {"machine-config-daemon-pull": "failed", "prepare": "failed"},
        unit_journals={
            "machine-config-daemon-pull": exits("machine-config-daemon-pull"),
            "prepare": [*unit("sh", f"error: {UNKNOWN}"), *exits("prepare")],
        },
    ),
    "a unit that systemd refuses": silent(
        "kubelet-not-running",
        "as ovs-configuration has failed.*Restart=",
        [],
        "inactive",
        unit_journals={"ovs-configuration": systemd("ovs-configuration.service: Service has Restart= set. Refusing.")},
    ),
    "a known line whose reason is at its end": silent(
        "kubelet-not-running",
        f"OS image.*{UNKNOWN}",
        [],
        "inactive",
        {"machine-config-daemon-firstboot": "activating"},
        unit_journals={
            "machine-config-daemon-firstboot": unit("mcd", f"failed to update OS to {'--a b ' * 90}: {UNKNOWN}")
        },
    ),
    "SELinux": silent(
        "kubelet-not-running",
        "permission denied; SELinux logs: denied",
        [*kubelet("open /var/widget: permission denied", level="F"), *exits("kubelet")],
        "failed",
        facts={"selinux_denials": ['type=AVC msg=audit(1): avc:  denied  { read } for comm="kubelet" permissive=0']},
    ),
    "closing words": joined(
        "pod-crash-looping",
        UNKNOWN,
        "CrashLoopBackOff",
        [f"error: {UNKNOWN}", "error: no store", "FATAL: failed to start"],
    ),
    "an error that the peer logs too": joined(
        "pod-crash-looping",
        f"restarts: error: {UNKNOWN}(?!; also)",
        "CrashLoopBackOff",
        ["error: no quota file for w1", f"error: {UNKNOWN}"],
        peer_log=["error: no quota file for older"],
    ),
    "told to stop": joined(
        "pod-crash-looping",
        f"Liveness probe failed: {UNKNOWN}",
        "CrashLoopBackOff",
        ["up", "Received signal terminated", "error: context canceled"],
        [("Unhealthy", f"Liveness probe failed: {UNKNOWN}")],
    ),
    "a bare exit status": joined(
        "pod-crash-looping",
        f"restarts: level=warning msg=.{UNKNOWN}",
        "CrashLoopBackOff",
        ['level=warning msg="+ run"', f'level=warning msg="{UNKNOWN}"', 'level=fatal msg="no" error="exit status 2"'],
    ),
    "stuck where all wait for a while": joined(
        "pod-not-ready", "allocated subnet", "running-not-ready", ["Could not find an allocated subnet for node: w1"]
    ),
    "a container that never ran": joined(
        "pod-crash-looping",
        UNKNOWN,
        "CrashLoopBackOff",
        events=[("Failed", f"Error: {UNKNOWN}"), ("BackOff", "failed")],
    ),
    "a condition with a reason of its own": joined(
        "cni-not-configured",
        UNKNOWN,
        node_conditions=[{**NO_CNI, "message": f"reason:NetworkPluginNotReady message:{UNKNOWN}"}],
    ),
    "a known failure in the Node's events": joined(
        "cgroup-setup-failing",
        "system.slice",
        node_conditions=[RUNTIME_DOWN],
        node_events=[("KubeletSetupFailed", 'Failed to start ContainerManager "system.slice" cgroup does not exist')],
    ),
    "an unknown one, behind a condition that is only a symptom": joined(
        "node-not-ready",
        UNKNOWN,
        node_conditions=[RUNTIME_DOWN],
        node_events=[("KubeletSetupFailed", f"error: {UNKNOWN}")],
    ),
    "an event that every healthy OVN node has": joined(
        "cni-not-configured",
        r"yet(?: \(began.*)?$",
        node_conditions=[NO_CNI],
        node_events=[("ErrorReconcilingNode", "[k8s.ovn.org/node-chassis-id annotation not found for node w1]")],
    ),
    "a silent crash beside a denial": joined(
        "pod-crash-looping",
        "SELinux logs: denied.*widget",
        "CrashLoopBackOff",
        other_host_facts={"selinux_denials": [DENIAL]},
    ),
    "a crash with its own reason beside a denial": joined(
        "pod-crash-looping",
        rf"{UNKNOWN}(?: \(began.*)?$",
        "CrashLoopBackOff",
        [f"error: {UNKNOWN}"],
        other_host_facts={"selinux_denials": [DENIAL]},
    ),
    "out of memory": joined("pod-crash-looping", "OOMKilled", "OOMKilled", ["up"]),
    "a probe that says why": joined(
        "pod-not-ready", UNKNOWN, "running-not-ready", ["up"], [("Unhealthy", f"Readiness probe failed: {UNKNOWN}")]
    ),
    "a probe that does not": joined(
        "pod-not-ready",
        rf"\(running\): level=warning msg=.{UNKNOWN}",
        "running-not-ready",
        [f'level=warning msg="{UNKNOWN}" error="failed"'],
        [("Unhealthy", "Readiness probe failed: dial tcp 127.0.0.1:9879: connect: connection refused")],
    ),
    "a long event": joined(
        "pod-sandbox-failing",
        UNKNOWN,
        "ContainerCreating",
        events=[("FailedCreatePodSandBox", f"Failed to create pod sandbox: {'wrapped: ' * 120}{UNKNOWN}")],
    ),
    "a runtime that lost its CNI folder": joined(
        "cni-directory-removed",
        "containerd",
        node_conditions=[NO_CNI],
        crio_journal=unit(
            "containerd",
            'level=error msg="failed to reload cni configuration after receiving fs change '
            'event(REMOVE \\"/etc/cni/net.d\\")" error="cni plugin not initialized"',
        ),
    ),
    "a CNI file that is not seen": joined(
        "cni-not-configured",
        rf"crio logs:.*{UNKNOWN}.*/etc/cni/net.d/10-a\.conflist",
        node_conditions=[NO_CNI],
        crio_journal=unit("crio", f'level=error msg="{UNKNOWN}"'),
        other_host_facts={"cni_files": ["/etc/cni/net.d/10-a.conflist"]},
    ),
    "a bridge that was never made": joined(
        "host-unit-failed",
        f"ovs-configuration has failed.*{UNKNOWN}",
        "CrashLoopBackOff",
        ["error: no bridge"],
        units={"kubelet": "active", "crio": "active", "ovs-configuration": "failed"},
        unit_journals={"ovs-configuration": unit("configure-ovs.sh", "+ nmcli up", f"Error: {UNKNOWN}", "+ exit 1")},
    ),
    "a mirror that wants a login": silent(
        "kubelet-not-running",
        "registry refuses the pull.*unauthorized(?!.*refused)",
        [],
        "inactive",
        {"machine-config-daemon-pull": "activating"},
        unit_journals={"machine-config-daemon-pull": unit("sh", DISCONNECTED.format("unauthorized: no login"))},
    ),
    "a mirror's own words": joined(
        "image-pull-failing",
        f"{UNKNOWN}(?!.*refused)",
        "ImagePullBackOff",
        events=[("Failed", f"Failed to pull image: {DISCONNECTED.format(UNKNOWN)}")],
    ),
    "a unit that failed in the moment of a crash": joined(
        "host-unit-failed",
        f"prepare has failed: error: {UNKNOWN}",
        "CrashLoopBackOff",
        ["F0101 10:00:01.1 1 a.go:1] cannot ask the store: exit status 1"],
        units={"kubelet": "active", "crio": "active", "long-ago": "failed", "prepare": "failed"},
        unit_journals={"prepare": unit("sh", f"error: {UNKNOWN}"), "long-ago": earlier(unit("sh", "fatal: no"))},
    ),
    "a unit that a crash names": joined(
        "host-unit-failed",
        f"widgetd has failed: error: {UNKNOWN}",
        "CrashLoopBackOff",
        ["error: running widget status: no such object"],
        units={"kubelet": "active", "crio": "active", "widgetd": "failed"},
        unit_journals={"widgetd": earlier(unit("sh", f"error: {UNKNOWN}"))},
    ),
    "a unit that nothing ties to a crash": joined(
        "pod-crash-looping",
        "exit status 1; failed on the host: long-ago",
        "CrashLoopBackOff",
        ["F0101 10:00:01.1 1 a.go:1] cannot ask the store: exit status 1"],
        units={"kubelet": "active", "crio": "active", "long-ago": "failed"},
        unit_journals={"long-ago": earlier(unit("sh", "fatal: no"))},
    ),
    "a unit's own error beside another's denial": silent(
        "kubelet-not-running",
        f"as prepare has not finished starting: error: {UNKNOWN}$",
        [],
        "inactive",
        {"prepare": "activating", "other": "failed"},
        {"selinux_denials": [OTHERS_DENIAL]},
        unit_journals={"prepare": unit("sh", f"error: {UNKNOWN}"), "other": unit("sh", "no space left on device")},
    ),
    "a failed unit that the kubelet does not depend on": silent(
        "kubelet-not-running",
        f"as prepare has failed: error: {UNKNOWN}",
        DEPENDENCY,
        "inactive",
        {"other": "failed", "prepare": "failed"},
        {"dependencies": ["crio", "prepare"]},
        unit_journals={"prepare": unit("sh", f"error: {UNKNOWN}"), "other": unit("sh", "no space left on device")},
    ),
    "a step that fails without a word": silent(
        "kubelet-not-running",
        r"activating: ExecCondition=/bin/bash -c check .*255/EXCEPTION\); the host logs: denied .*pid=41",
        systemd(
            "kubelet.service: Condition check process exited, code=exited, status=255/EXCEPTION",
            "kubelet.service: Failed with result 'exit-code'.",
        ),
        "activating",
        {"other": "failed"},
        {
            "unit_status": STEP_FAILS,
            "boot_warnings": earlier(
                unit("audit", *(f'AVC avc:  denied  {{ map }} pid={pid} comm="bash"' for pid in (41, 99)))
            ),
        },
        unit_journals={"other": unit("sh", "fatal: no")},
    ),
    "a crash with its own reason beside a known failure": joined(
        "pod-crash-looping",
        rf"restarts: error: {UNKNOWN}$",
        "CrashLoopBackOff",
        [f"error: {UNKNOWN}"],
        kubelet_journal=kubelet("write /srv/a: no space left on device"),
    ),
    "a known failure that the peer still logs": joined(
        "pod-crash-looping",
        rf"restarts: error: {UNKNOWN}$",
        "CrashLoopBackOff",
        ["write /cache/a: no space left on device", f"error: {UNKNOWN}"],
        peer_log=["write /cache/a: no space left on device"],
    ),
    "lines that are no guess": joined(
        "cni-not-configured",
        "yet$",
        node_conditions=[NO_CNI],
        kubelet_journal=[
            *kubelet("an error from before its last progress"),
            *kubelet('"Successfully registered node" node="w1"', "failed to tidy up", level="I"),
            *kubelet('"Error syncing pod" err="no" pod="shop/cart-x"'),
            *unit("kubelet", 'Trace[12]: ---"Objects listed" error:<nil> 14940ms'),
        ],
    ),
    "an event from before the pod was scheduled": joined(
        "pod-not-ready",
        r"\(running\)$",
        "running-not-ready",
        ["up"],
        [("FailedScheduling", "0/3 nodes are available: failed to find a port"), ("FailedMount", "cannot mount it")],
    ),
    "a script that fails without an error": joined(
        "host-unit-failed",
        "ovs-configuration has failed: interface found: null",
        node_conditions=[NO_CNI],
        units={"kubelet": "active", "crio": "active", "ovs-configuration": "failed"},
        unit_journals={
            "ovs-configuration": [*unit("sh", "interface found: null", "+ break"), *exits("ovs-configuration")]
        },
    ),
    "an error whose causes follow on further lines": silent(
        "kubelet-not-running",
        f"Error: failed to run: writing a name: {UNKNOWN}$",
        [],
        "inactive",
        {"prepare": "activating"},
        unit_journals={
            "prepare": unit(
                "sh", "Error: failed to run", "", "Caused by:", "    0: writing a name", f"    1: {UNKNOWN}"
            )
        },
    ),
    "a client that passes on its daemon's failure": silent(
        "kubelet-not-running",
        f"rpm-ostree rebase: .*; rpm-ostreed logs: fatal: {UNKNOWN}",
        [],
        "inactive",
        {"prepare": "activating"},
        unit_journals={
            "prepare": unit("sh", "error running rpm-ostree rebase: child exited with code 127"),
            "rpm-ostreed": unit("rpm-ostree", f"fatal: {UNKNOWN}"),
        },
    ),
    "a sandbox that is made anew again and again": joined(
        "pod-crash-looping",
        "restarts: SandboxChanged",
        "CrashLoopBackOff",
        ["up"],
        [("SandboxChanged", "Pod sandbox changed")],
    ),
    "a taint, beside trouble that is not its cause": joined(
        "node-tainted",
        "uninitialized",
        taints=["node.cloudprovider.kubernetes.io/uninitialized:NoSchedule"],
        kubelet_journal=[*UNAUTHORIZED, *kubelet('"PullImage failed" err="manifest unknown"', UNKNOWN)],
        units={"kubelet": "active", "crio": "active", "NetworkManager-wait-online": "failed"},
    ),
}
