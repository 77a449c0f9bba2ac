"""`python -m tools.record_systemd` writes tests/samples/systemd anew. Run it when the host script's commands change.

It needs root, and Debian's mmdebstrap, e2fsprogs and qemu-system-x86. The machine is emulated, on one CPU.
"""

import json
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from plugins.module_utils._host import script as host_script
from plugins.module_utils._rulebook import rulebook  # noqa: F401  (its rules add their commands to the script)
from tests.collection import CHECKOUT
from tests.lab.tools import cache_dir

RECORDINGS = CHECKOUT / "tests/samples/systemd"
MARK = "recorded"
UNIT = "[Service]\nExecStart=/bin/sh /record/scenes.sh\n"


def run(*command):
    subprocess.run(["nice", *map(str, command)], check=True, stdin=subprocess.DEVNULL)


def debian_root():
    root = cache_dir() / "systemd-root"
    if not (root / "vmlinuz").exists():
        shutil.rmtree(root, ignore_errors=True)
        packages = "systemd-sysv,dbus,linux-image-cloud-amd64,tiny-initramfs"
        run("mmdebstrap", "--variant=essential", f"--include={packages}", "bookworm", root)
    return root


def add_scenes(root):
    (root / "record/out").mkdir(parents=True, exist_ok=True)
    (root / "record/host.sh").write_text(host_script.script(MARK, ""))
    shutil.copy(Path(__file__).with_name("scenes.sh"), root / "record")
    (root / "etc/hostname").write_text("w1\n")
    (root / "etc/systemd/system/record.service").write_text(UNIT)


def boot(root, disk, results):
    """The machine writes a tar archive to its second disk, and switches itself off."""
    run("mke2fs", "-q", "-t", "ext4", "-d", root, disk, "1G")
    run("truncate", "--size=16M", results)
    kernel_options = "root=/dev/nvme0n1 rw rootwait console=ttyS0 quiet panic=-1 systemd.wants=record.service"
    run(
        *("qemu-system-x86_64", "-accel", "tcg", "-smp", "1", "-m", "512", "-nic", "none", "-nographic", "-no-reboot"),
        # The machine's time counts instructions, so a busy computer causes no timeouts, and sleeping takes no time.
        *("-icount", "shift=1,sleep=off", "-rtc", "base=2025-01-01T10:00:00,clock=vm"),
        *("-kernel", root / "vmlinuz", "-append", kernel_options),
        # The kernel has this driver built in.
        *("-device", "nvme,serial=lab"),
        *("-drive", f"file={disk},format=raw,if=none,id=root", "-device", "nvme-ns,drive=root,nsid=1"),
        *("-drive", f"file={results},format=raw,if=none,id=results", "-device", "nvme-ns,drive=results,nsid=2"),
    )


def keep(results):
    RECORDINGS.mkdir(exist_ok=True)
    with tarfile.open(results) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            taken = host_script.sections(MARK, archive.extractfile(member).read().decode())
            recording = {
                name: {"code": each.code, "lines": each.output.splitlines()}
                for name, each in taken.items()
                if each.code != 127
            }
            scene = Path(member.name).name.replace("_", "-")
            (RECORDINGS / f"{scene}.json").write_text(json.dumps(recording, indent=1) + "\n")


def main():
    root = debian_root()
    add_scenes(root)
    with tempfile.TemporaryDirectory() as folder:
        disk, results = Path(folder, "disk"), Path(folder, "results.tar")
        boot(root, disk, results)
        keep(results)


if __name__ == "__main__":
    main()
