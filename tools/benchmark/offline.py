"""A measured audit of files."""

from .usage import Meter


def audit(bench, source):
    """The audit's result, and the figures of the whole playbook."""
    run, used = Meter(bench.ansible.start("nodegate.scaleup.audit", extra={"nodegate_source": source})).finish()
    return next(each["result"] for each in run.events if each["action"].endswith("readiness_info")), used
