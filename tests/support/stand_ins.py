"""Shell scripts that stand in for a host's programs, and a way to run our scripts among them."""

import shlex
import shutil
import subprocess

# The real programs that a simulated host keeps. None of them asks the network or tells of this machine's state.
HARMLESS = ("sed", "head", "timeout", "tr")
# The host scripts add /usr/sbin to PATH, so these would be this machine's own.
SHADOWED = dict.fromkeys(("ip", "getenforce", "ausearch", "ufw"), "exit 127")


def says(text, code=0):
    return f"printf '%s\\n' {shlex.quote(text)}; exit {code}"


def by_arguments(answers, otherwise="exit 0"):
    """`answers` maps a shell pattern, held against all arguments with a space at each end, to a script."""
    cases = "".join(f"  {pattern}) {script};;\n" for pattern, script in answers.items())
    return f'case " $* " in\n{cases}  *) {otherwise};;\nesac'


def run_among(programs, script, folder):
    """The output of a script that finds only these programs, and the harmless ones."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, body in {**SHADOWED, **programs}.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    for name in set(HARMLESS) - {"timeout", *programs}:  # a stand-in never hangs
        if not (folder / name).exists():
            (folder / name).symlink_to(shutil.which(name))
    done = subprocess.run(["/bin/sh", "-c", script], env={"PATH": str(folder)}, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


def host_programs(report, name="w1"):
    """The programs of the host that a case describes (see tools/first_line.py)."""
    facts, units = report.get("other_host_facts", {}), report.get("units", {"kubelet": "active"})
    journals = {
        "kubelet": report.get("kubelet_journal"),
        "crio": report.get("crio_journal"),
        **report.get("unit_journals", {}),
        **facts.get("unit_journals", {}),
    }
    logs = {f"*' -u {unit} '*": says("\n".join(lines)) for unit, lines in journals.items() if lines}
    if "kernel_log" in facts:
        moment = (journals["kubelet"] or ["2024-01-01T10:00:00+0000"])[-1].split()[0]
        logs["*' -k '*"] = says("\n".join(_of_the_kernel(each, moment, name) for each in facts["kernel_log"]))
    if "boot_warnings" in facts:
        logs["*' -p warning '*"] = says("\n".join(facts["boot_warnings"]))
    folders = {}
    for path in facts.get("cni_files", ()):
        folder, _, file = path.rpartition("/")
        folders[folder] = f"{folders.get(folder, f'{folder}:')}\n-rw-r--r-- 1 root root 292 Jan  1 10:00 {file}"
    direct = _curl(facts.get("curl", {}))
    return {
        "uname": says(facts.get("hostname", name)),
        "date": f"echo $(($({shutil.which('date')} +%s) + {facts.get('clock_offset_seconds', 0)}))",
        "systemctl": _systemctl(units, facts),
        "journalctl": by_arguments(logs, says("-- No entries --")),
        "getent": says("192.0.2.10 api") if facts.get("api_resolves", True) else "exit 2",
        "curl": by_arguments({"*--noproxy*": direct}, _curl(facts.get("curl_by_proxy", {}))),
        "ls": says("\n\n".join(folders.values())),
        "ip": _ip(facts.get("mtu", {"eth0": 1500}), facts.get("addresses", {})),
        "df": says("\n".join(facts.get("df", ["/dev/sda4  120G  9.1G  111G   8% /"]))),
        "getenforce": says(facts.get("selinux", "Enforcing")),
        "ausearch": says("\n".join(facts.get("selinux_denials", ["<no matches>"]))),
        "cat": by_arguments({"*ip_forward*": says(str(facts.get("ip_forward", 1)))}),
    }


def _curl(answer):
    return says(answer.get("output", "200"), answer.get("exit", 0))


def _of_the_kernel(line, moment, name):
    return line if " kernel: " in line else f"{moment} {name} kernel: {line}"


def _systemctl(units, facts):
    failed = [f"* {_full_name(unit)} loaded failed failed {unit}" for unit in units if units[unit] == "failed"]
    running = {_full_name(unit): "running" for unit in units if units[unit] == "activating" and unit != "kubelet"}
    jobs = [f"12 {unit} start {state}" for unit, state in facts.get("jobs", running).items()]
    environment = " ".join(f"{key}={value}" for key, value in facts.get("kubelet_environment", {}).items())
    answers = {f"' is-active {unit} '": says(state, 0 if state == "active" else 3) for unit, state in units.items()}
    return by_arguments(
        {
            **answers,
            "*is-active*": says("inactive", 3),
            "' status '*": says("\n".join(facts.get("unit_status", ()))),
            "*--failed*": says("\n".join(failed)),
            "*list-jobs*": says("\n".join(jobs)),
            "*list-dependencies*": says("\n".join(map(_full_name, facts.get("dependencies", ())))),
            "*' Environment '*": says(f"Environment={environment}"),
        }
    )


def _full_name(unit):
    return unit if unit.endswith((".service", ".mount", ".socket", ".target")) else f"{unit}.service"


def _ip(mtus, addresses):
    lines = []
    for number, device in enumerate({**mtus, **addresses}, 2):
        lines.append(f"{number}: {device}: <BROADCAST,UP> mtu {mtus.get(device, 1500)} state UP")
        if device in addresses:
            lines.append(f"    inet {addresses[device]} scope global {device}")
    return by_arguments({"*route*": says(f"default via 192.0.2.1 dev {next(iter(mtus))}")}, says("\n".join(lines)))
