"""Installs packages from conda-forge, in a process of its own: `conda_install.py PREFIX SPEC...`.

py-rattler's threads may still be running when Python exits, and then crash it (PyO3/pyo3-async-runtimes#40).
So no other process loads py-rattler, and this one ends without Python's shutdown.
"""

import asyncio
import os
import sys
import traceback


async def install_into(prefix, specs):
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


def main():
    status = 1
    try:
        asyncio.run(install_into(sys.argv[1], sys.argv[2:]))
        status = 0
    except Exception:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    main()
