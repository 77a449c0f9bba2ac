"""Rows, and how they are shown."""

import json
import os
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.lab import tools

from . import install, scaleup_peer

UNITS = {"_s": "s", "_mb": "MB", "_percent": "%"}


def row(contender, figures, targets=None, wrong=()):
    """`targets` maps words to whether they are met. `wrong` lists our wrong verdicts, which fail the benchmark."""
    return {"contender": contender, "figures": figures, "targets": targets or {}, "wrong": list(wrong)}


def table(rows):
    """Lists and dicts are for the JSON file alone."""
    plain = (key for each in rows for key, value in each["figures"].items() if not isinstance(value, (list, dict)))
    columns = list(dict.fromkeys(plain))
    lines = [["contender", *map(_heading, columns), "target", "met"], ["---"] * (len(columns) + 3)]
    for each in rows:
        met = "; ".join("yes" if met else "NO" for met in each["targets"].values())
        cells = [_cell(each["figures"].get(column, "")) for column in columns]
        lines.append([each["contender"], *cells, "; ".join(each["targets"]), met])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _heading(key):
    for suffix, unit in UNITS.items():
        if key.endswith(suffix):
            key = f"{key.removesuffix(suffix)} ({unit})"
    return key.replace("_", " ").replace("pss", "PSS").replace("rss", "RSS").replace("cpu", "CPU")


def _cell(value):
    if isinstance(value, float):
        return f"{value:.{3 if abs(value) < 1 else 1}f}"
    return str(value)


def setting():
    """The hardware and the versions."""
    manifest = install.collections() / "ansible_collections/kubernetes/core/MANIFEST.json"
    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return {
        "processor": models[0].partition(": ")[2] if models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 1e9:.0f} GB",
        "load at the start": round(os.getloadavg()[0], 2),
        "system": f"{platform.system()} {platform.release()}",
        "Python": platform.python_version(),
        "ansible-core": version("ansible-core"),
        "API server": _first_line(tools.kubernetes_bin() / "kube-apiserver", "--version"),
        "oc": next((install.oc().parents[1] / "conda-meta").glob("openshift-cli-*.json")).name.split("-")[2],
        "kubernetes.core": json.loads(manifest.read_text())["collection_info"]["version"],
        "kubernetes client": f"{version('kubernetes')}, and {install.CLIENT_VERSION} for k8s_info",
        "scaleup peer": scaleup_peer.description(),
    }


def _first_line(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.partition("\n")[0]
