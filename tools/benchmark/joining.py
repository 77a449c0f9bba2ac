"""Many hosts join at once, and what that costs a contender."""

from . import traffic
from .bench import succeeded
from .usage import Meter


def cost(bench, start, user, hosts, other_csrs, host_options=None):
    """start(names) starts the contender, once every host's first CSR is pending. The lab must be empty."""
    lab = bench.lab
    bench.file_other_csrs(other_csrs)
    joined = [lab.join(f"worker-{number}", **options) for number, options in enumerate(host_options or [{}] * hosts)]
    for host in joined:
        host.wait_for("client_csr_filed")
    mark = lab.audit_mark()
    run, used = Meter(start([host.name for host in joined])).finish()
    late = succeeded(run).events[-1]["time"] - max(host.wait_for("usable", timeout=5) for host in joined)
    requests = traffic.figures(lab.requests(mark, user))
    return {"hosts": hosts, "other_CSRs": other_csrs, **used, "late_s": late, **requests}
