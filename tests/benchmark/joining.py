"""Many hosts join at once, and what that costs a contender."""

from . import traffic
from .bench import succeeded
from .usage import Meter


def cost(bench, start, user, hosts, other_csrs):
    """start(names) starts the contender, once every host's first CSR is pending. The lab must be empty."""
    lab = bench.lab
    bench.file_other_csrs(other_csrs)
    joined = [lab.join(f"worker-{number}") for number in range(hosts)]
    for host in joined:
        host.wait_for("client_csr_filed")
    mark = lab.audit_mark()
    run, used = Meter(start([host.name for host in joined])).finish()
    succeeded(run)
    for host in joined:
        host.wait_for("usable", timeout=5)
    return {"hosts": hosts, "other_CSRs": other_csrs, **used, **traffic.figures(lab.requests(mark, user))}
