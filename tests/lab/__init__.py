"""A real Kubernetes control plane with simulated hosts and OpenShift operators, for tests and the demo."""

from .api import LabApiError
from .lab import Lab

__all__ = ["Lab", "LabApiError"]
