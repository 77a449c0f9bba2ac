"""How a pod behaves on a simulated host: its status, its events and its logs."""

from .waiting import timestamp

ORDINARY_LOG = ("Starting up", "Reading the configuration", "Waiting for caches to sync")


def _waiting(reason, message=None):
    return {"ready": False, "started": False, "state": {"waiting": {"reason": reason, "message": message}}}


def _terminated(code, reason):
    return {"terminated": {"exitCode": code, "reason": reason, "startedAt": timestamp(), "finishedAt": timestamp()}}


def _running(ready=True):
    return {"ready": ready, "started": True, "state": {"running": {"startedAt": timestamp()}}}


class Healthy:
    """The base of all behaviours. Others name one container, the culprit, and say what is wrong with it."""

    ready = True
    terminates = True
    repeats_every = None  # Seconds between new statuses.

    def culprit(self, pod):
        return None

    def culprit_status(self, pod, container, repeats):
        raise NotImplementedError

    def events(self, pod):
        """(type, reason, message, container) of each event at the start."""
        first = all_containers(pod)[0]
        return [
            ("Normal", "Pulling", f'Pulling image "{first["image"]}"', first["name"]),
            ("Normal", "Pulled", f'Successfully pulled image "{first["image"]}" in 1.2s', first["name"]),
        ]

    def log(self, pod, container, previous):
        """Lines, or None where there is no such log."""
        return None if previous else [*ORDINARY_LOG, "Running"]

    def container_statuses(self, pod, repeats):
        statuses, blocked = [], False
        for container in all_containers(pod):
            is_init = container in pod["spec"].get("initContainers", [])
            if container["name"] == self.culprit(pod):
                status, blocked = self.culprit_status(pod, container, repeats), is_init
            elif blocked:
                status = _waiting("PodInitializing")
            else:
                status = {"ready": True, "state": _terminated(0, "Completed")} if is_init else _running()
            statuses.append(status)
        return statuses

    def status(self, pod, address, repeats=0):
        statuses = []
        for container, state in zip(all_containers(pod), self.container_statuses(pod, repeats)):
            pulled = "waiting" not in state["state"] or "lastState" in state
            image_id = f"{container['image']}@sha256:{'0' * 64}" if pulled else ""
            statuses.append(
                {
                    "name": container["name"],
                    "image": container["image"],
                    "imageID": image_id,
                    "restartCount": 0,
                    **state,
                }
            )
        count = len(pod["spec"].get("initContainers", []))
        init, main = statuses[:count], statuses[count:]
        ready = all(status["ready"] for status in main)
        holds = {
            "Initialized": all(s["ready"] for s in init),
            "Ready": ready,
            "ContainersReady": ready,
            "PodScheduled": True,
        }
        return {
            "phase": "Running" if all(status["imageID"] for status in main) else "Pending",
            "conditions": [
                {"type": kind, "status": str(value), "lastTransitionTime": timestamp()} for kind, value in holds.items()
            ],
            "hostIP": address,
            "startTime": pod["metadata"]["creationTimestamp"],
            "initContainerStatuses": init,
            "containerStatuses": main,
        }


class Starting(Healthy):
    """Before the host's `pods_after`."""

    ready = False

    def container_statuses(self, pod, repeats):
        reason = "PodInitializing" if pod["spec"].get("initContainers") else "ContainerCreating"
        return [_waiting(reason) for _ in all_containers(pod)]

    def events(self, pod):
        return []


class CrashLoop(Healthy):
    ready = False
    repeats_every = 2

    def __init__(self, line, container, init):
        self._line, self._container, self._init = line, container, init

    def culprit(self, pod):
        return self._container or pod["spec"]["initContainers" if self._init else "containers"][0]["name"]

    def culprit_status(self, pod, container, repeats):
        message = f"back-off 40s restarting failed container={container['name']} pod={pod['metadata']['name']}"
        return {
            **_waiting("CrashLoopBackOff", message),
            "restartCount": 3 + repeats,
            "lastState": _terminated(1, "Error"),
        }

    def events(self, pod):
        return [*super().events(pod), ("Warning", "BackOff", "Back-off restarting failed container", self.culprit(pod))]

    def log(self, pod, container, previous):
        if container != self.culprit(pod):
            return super().log(pod, container, previous)
        return [*ORDINARY_LOG, self._line, "Shutting down"]


class ImagePullFailure(Healthy):
    ready = False

    def __init__(self, error):
        self._error = error

    def culprit(self, pod):
        return all_containers(pod)[0]["name"]

    def culprit_status(self, pod, container, repeats):
        return _waiting("ImagePullBackOff", f'Back-off pulling image "{container["image"]}"')

    def events(self, pod):
        image, name = all_containers(pod)[0]["image"], self.culprit(pod)
        return [
            ("Normal", "Pulling", f'Pulling image "{image}"', name),
            ("Warning", "Failed", f'Failed to pull image "{image}": {self._error}', name),
            ("Warning", "Failed", "Error: ErrImagePull", name),
            ("Normal", "BackOff", f'Back-off pulling image "{image}"', name),
            ("Warning", "Failed", "Error: ImagePullBackOff", name),
        ]


class NeverReady(Healthy):
    ready = False

    def __init__(self, container):
        self._container = container

    def culprit(self, pod):
        return self._container or pod["spec"]["containers"][0]["name"]

    def culprit_status(self, pod, container, repeats):
        return _running(ready=False)

    def events(self, pod):
        return [
            *super().events(pod),
            ("Warning", "Unhealthy", "Readiness probe failed: exit status 1", self.culprit(pod)),
        ]


class IgnoresTermination(Healthy):
    terminates = False


HEALTHY, STARTING = Healthy(), Starting()


def all_containers(pod):
    return [*pod["spec"].get("initContainers", []), *pod["spec"]["containers"]]


def crash_loop(log, container=None, init=False):
    return CrashLoop(log, container, init)


def image_pull_failure(error):
    """The pod's first container, an init container where it has one, cannot be pulled."""
    return ImagePullFailure(error)


def never_ready(container=None):
    return NeverReady(container)


def ignores_termination():
    return IgnoresTermination()
