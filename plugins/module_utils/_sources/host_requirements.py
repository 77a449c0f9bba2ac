# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads from the cluster what a new host will have to reach and to match."""

from __future__ import annotations

import re
import time

from .._model.errors import ApiError
from .._model.install import Install
from .._model.no_proxy import without_login
from .._model.nodes import internal_addresses
from .._model.objects import Obj, dicts, mapping, name_of, number, text, texts
from .live.api import Api

_CONFIG = "/apis/config.openshift.io/v1"
_POOLS = "/apis/machineconfiguration.openshift.io/v1/machineconfigpools"
_MIRROR_LISTS = {
    f"{_CONFIG}/imagedigestmirrorsets": "imageDigestMirrors",
    "/apis/operator.openshift.io/v1alpha1/imagecontentsourcepolicies": "repositoryDigestMirrors",
}
# What the installer and the machine config operator make. None of these sets an MTU, a time server or a resolver.
_GENERATED_CONFIG = re.compile(
    r"00-worker|01-worker-(container-runtime|kubelet)|99-worker-(ssh|fips)|9\d-.*-generated-.*"
)
SECONDS = 5.0
SAMPLE_OF_NODES = 10


class _Reader:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.unread: list[str] = []

    def get(self, path: str, loss: str, query: Obj | None = None) -> Obj | None:
        """Empty where the cluster has no such object, and None where we cannot tell."""
        try:
            return self._api.get(path, query, seconds=SECONDS)
        except ApiError as error:
            if error.status == 404:
                return {}
            why = "no permission" if error.status == 403 else error.message
            self.unread.append(f"{path.split('/', 4)[-1]} cannot be read ({why}), so {loss}")
            return None


def read_requirements(api: Api) -> tuple[Install, list[str]]:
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
        return Install(our_api_url=server, clock_offset=offset), reader.unread
    infrastructure = reader.get(f"{_CONFIG}/infrastructures/cluster", "api-int is derived from the kubeconfig's server")
    proxy = reader.get(f"{_CONFIG}/proxies/cluster", "hosts are taken to need no proxy")
    network = reader.get(f"{_CONFIG}/networks/cluster", "the hosts' MTUs and subnets are not checked")
    nodes = reader.get("/api/v1/nodes", "a host's default route tells its interface", {"limit": SAMPLE_OF_NODES})
    pools = reader.get(_POOLS, "a MachineConfig may yet set a host's MTU, clock or resolver")
    image = text(dicts(versions, "items")[0], "status", "desired", "image")
    pod_networks = [text(each, "cidr") for each in dicts(network, "status", "clusterNetwork")]
    proxy_url = text(proxy, "status", "httpsProxy")
    install = Install(
        our_api_url=server,
        internal_api_url=text(infrastructure, "status", "apiServerInternalURI"),
        api_addresses=_api_addresses(infrastructure),
        is_openshift=True,
        clock_offset=offset,
        proxy=without_login(proxy_url),
        proxy_has_login=without_login(proxy_url) != proxy_url,
        no_proxy=text(proxy, "status", "noProxy"),
        proxy_is_known=proxy is not None,
        registry=_registry(reader, image) if image and proxy is not None else "",
        network_type=text(network, "status", "networkType"),
        pod_mtu=number(network, "status", "clusterNetworkMTU"),
        networks=[*pod_networks, *texts(network, "status", "serviceNetwork")],
        node_addresses=[address for node in dicts(nodes, "items") for address in internal_addresses(node)],
        own_machine_configs=None if pools is None else _own_machine_configs(pools),
    )
    return install, reader.unread


def _api_addresses(infrastructure: Obj | None) -> list[str]:
    """A cluster's virtual addresses on premises, or the load balancers of one that does without its cloud's DNS."""
    found = []
    for platform in mapping(infrastructure, "status", "platformStatus").values():
        found += texts(platform, "apiServerInternalIPs") or [text(platform, "apiServerInternalIP")]  # up to 4.11
        found += texts(platform, "cloudLoadBalancerConfig", "clusterHosted", "apiIntLoadBalancerIPs")
    return list(filter(None, found))


def _own_machine_configs(pools: Obj) -> list[str]:
    of_workers = (pool for pool in dicts(pools, "items") if name_of(pool) not in ("master", "arbiter"))
    names = {text(each, "name") for pool in of_workers for each in dicts(pool, "status", "configuration", "source")}
    return sorted(name for name in names if not _GENERATED_CONFIG.fullmatch(name))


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
