---
minor_changes:
  - A line from elsewhere on a host leads only where a name, a process ID or the time ties it to what failed. Any other
    known failure, and any other failed unit, is listed as a warning.
  - Failed units are weighed for any failed node, and not only while the kubelet waits. The first line quotes the step
    at which systemd says that a unit fails. The host's script also takes the boot's warnings.
  - A failed host is compared with a host of the same run that has passed, whose evidence is then in the bundle too.
  - The built-in known failures are YAML files under ``data/known_failures/``, in the format of the option
    ``known_failures``.
  - A finding's new key ``command`` holds the command with which its hint ends, and ``quote`` the line that explains
    most.
bugfixes:
  - Of several errors in one line, one that got an answer now decides. A disconnected cluster's failed pull is put down
    to what its mirror said, and no longer to the unreachable source.
  - A guess must concern the failing object and be newer than its last progress. Lines such as ``error:<nil>`` and a stale
    ``FailedScheduling`` are no longer quoted.
  - Long lines are cut between words and around their reason. A log whose last line is over 1 MiB is no longer lost.
  - The option ``fail_fast`` ends a crash loop over an MTU that is too small, and no longer gives up on a line about another
    container.
