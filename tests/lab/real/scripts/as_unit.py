"""`as_unit.py NAME COMMAND...` becomes COMMAND, with its output in the journal of NAME.service, as under systemd."""

import os
import socket
import sys

name, *command = sys.argv[1:]
journal = socket.socket(socket.AF_UNIX)
journal.connect("/run/systemd/journal/stdout")
# journald takes a unit's name only from root, and asks who sends only a moment after it has accepted the connection.
journal.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
# The identifier, the unit, the priority "info", and no to level prefixes, syslog, the kernel's log and the console.
journal.sendall(f"{name}\n{name}.service\n6\n0\n0\n0\n0\n".encode())
for output in (1, 2):
    os.dup2(journal.fileno(), output)
os.execvp(command[0], command)
