"""`python -m tests.lab.enter CMD...` runs CMD in a network of its own, where every lab address is local.

With --real-nodes before CMD, it first installs what real nodes need: nothing can be downloaded from inside.
"""

import os
import signal
import subprocess
import sys

from . import network, processes, tools

INSIDE, REAL_NODES = "--inside-namespace", "--real-nodes"


def unshare_command():
    """The first way to a network namespace that this machine allows, or None."""
    if os.environ.get("LAB_NAMESPACE") == "0":
        return None
    # Real root keeps its identity where it can: sshd and file owners then behave as usual.
    choices = [["unshare", "-n"]] if os.geteuid() == 0 else []
    return next((command for command in [*choices, ["unshare", "-rn"]] if processes.succeeds([*command, "true"])), None)


def main(command):
    if command[:1] == [REAL_NODES]:
        subprocess.run([sys.executable, "-m", f"{__package__}.real"], check=True)
        command = command[1:]
    if not command:
        sys.exit(__doc__)
    if command[0] == INSIDE:
        network.configure_namespace()
        command = command[1:]
    else:
        tools.install()
        unshare = unshare_command()
        if unshare:
            command = [*unshare, sys.executable, "-m", __spec__.name, INSIDE, *command]
    # A shell starts a background job with Ctrl-C ignored, and older Ansible would inherit that.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)  # No wrapper stays behind, so signals and the exit code are CMD's own.
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


if __name__ == "__main__":
    main(sys.argv[1:])
