# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads from the cluster what a new host will have to reach and to match."""

from __future__ import annotations

import re
import time

from .._host.preflight import Requirements
from .._model.errors import ApiError
from .._model.no_proxy import without_login
from .._model.objects import Obj, dicts, number, text, texts
from .live.api import Api

_CONFIG = "/apis/config.openshift.io/v1"
_MIRROR_LISTS = {
    f"{_CONFIG}/imagedigestmirrorsets": "imageDigestMirrors",
    "/apis/operator.openshift.io/v1alpha1/imagecontentsourcepolicies": "repositoryDigestMirrors",
}
SECONDS = 5.0


class _Reader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.unread: list[str] = []

    def get(self, path: str, loss: str) -> Obj | None:
        """Empty where the cluster has no such object, and None where we cannot tell."""
        try:
            return self._api.get(path, seconds=SECONDS)
        except ApiError as error:
            if error.status == 404:
                return {}
            why = "no permission" if error.status == 403 else error.message
            self.unread.append(f"{path.split('/', 4)[4]} cannot be read ({why}), so {loss}")
            return None


def read_requirements(api: Api) -> tuple[Requirements, list[str]]:
    """And a notice for each thing that could not be read."""
    reader, server = _Reader(api), without_login(api.connection.server)
    offsets: list[float] = []
    listener, api.on_date = api.on_date, lambda date: offsets.append(date - time.time())
    try:
        versions = reader.get(f"{_CONFIG}/clusterversions", "the cluster is taken for plain Kubernetes")
    finally:
        api.on_date = listener
    offset = offsets[-1] if offsets else 0.0
    if not dicts(versions, "items"):
        return Requirements(api_url=server, clock_offset=offset), reader.unread
    infrastructure = reader.get(f"{_CONFIG}/infrastructures/cluster", "api-int is derived from the kubeconfig's server")
    proxy = reader.get(f"{_CONFIG}/proxies/cluster", "hosts are taken to need no proxy")
    network = reader.get(f"{_CONFIG}/networks/cluster", "the hosts' MTUs and subnets are not checked")
    internal = text(infrastructure, "status", "apiServerInternalURI")
    image = text(dicts(versions, "items")[0], "status", "desired", "image")
    pod_networks = [text(each, "cidr") for each in dicts(network, "status", "clusterNetwork")]
    requirements = Requirements(
        api_url=internal or re.sub(r"://api\.", "://api-int.", server, count=1),
        api_url_is_the_clusters=bool(internal),
        is_openshift=True,
        clock_offset=offset,
        # A proxy that asks for its password has answered, which is all that we need to know.
        proxy=without_login(text(proxy, "status", "httpsProxy")),
        no_proxy=text(proxy, "status", "noProxy"),
        proxy_is_known=proxy is not None,
        registry=_registry(reader, image) if image and proxy is not None else "",
        network_type=text(network, "status", "networkType"),
        pod_mtu=number(network, "status", "clusterNetworkMTU"),
        networks=[*pod_networks, *texts(network, "status", "serviceNetwork")],
    )
    return requirements, reader.unread


def _registry(reader: _Reader, image: str) -> str:
    """Where the release image is pulled from: its first mirror, if it has one."""
    for path, key in _MIRROR_LISTS.items():
        found = reader.get(path, "the release image's registry is not tried")
        if found is None:
            return ""
        for rule in (rule for item in dicts(found, "items") for rule in dicts(item, "spec", key)):
            if text(rule, "source") and image.startswith(text(rule, "source")) and texts(rule, "mirrors"):
                return texts(rule, "mirrors")[0].partition("/")[0]
    return image.partition("/")[0]
