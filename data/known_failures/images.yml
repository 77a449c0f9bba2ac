---
# Pulling images: registries, mirrors and pull secrets.

- code: registry-unauthorized
  meaning: 'the registry refuses the pull: the pull secret or credentials are missing, wrong or expired'
  advice: Check the pull secret in /var/lib/kubelet/config.json, or the node's cloud role, with crictl pull on
    the host.
  pattern:
    - 'unauthorized: authentication required'
    - 'unauthorized: access to the requested resource is not authorized'
    - invalid username/password
    - unable to retrieve auth token
    - no basic auth credentials
    - pull access denied
    - requested access to the resource is denied
    - 'failed to authorize: failed to fetch'
    - pull*401 Unauthorized
    - pull*403 Forbidden
    - pull*403 (Forbidden)
    - reading manifest*unauthorized
  unless:
    - dial tcp
    - 'x509:'
    - error authorizing context
    - toomanyrequests
  sample: 'Failed to pull image "quay.io/example/sdn:4": reading manifest 4 in quay.io/example/sdn: unauthorized:
    access to the requested resource is not authorized'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/errors.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: registry-untrusted
  meaning: 'the host does not trust the registry''s TLS certificate: a mirror''s or proxy''s CA is missing, or
    its name is wrong'
  advice: Add the CA to the host's trust store (additionalTrustBundle on OpenShift), and restart the runtime.
  pattern:
    - '/v2/*x509: certificate signed by unknown authority'
    - '/v2/*x509: certificate is valid for'
    - '/v2/*x509: certificate relies on legacy Common Name'
    - '/v2/*x509: cannot validate certificate'
    - 'pull*image*x509: certificate signed by unknown authority'
  sample: 'pinging container registry mirror.example.test:5000: Get "https://mirror.example.test:5000/v2/": x509:
    certificate signed by unknown authority'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/docker_client.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: registry-not-tls
  meaning: the registry speaks plain HTTP, and the runtime is not told that it is insecure
  advice: Give the registry a certificate, or mark it insecure in registries.conf or hosts.toml.
  pattern: /v2/*server gave HTTP response to HTTPS client
  sample: 'Get "https://mirror.example.test:5000/v2/": http: server gave HTTP response to HTTPS client'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/docker_client.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: registry-name-unresolved
  meaning: DNS on the host does not resolve the registry's name
  advice: Check /etc/resolv.conf on the host. Without internet access, set a mirror or a proxy.
  pattern:
    - /v2/*lookup *no such host
    - pull*image*lookup *no such host
  unless: proxyconnect
  sample: 'Get "https://quay.io/v2/": dial tcp: lookup quay.io on 192.0.2.53:53: no such host'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/docker_client.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images
  must_last: true

- code: registry-unreachable
  meaning: 'the host cannot reach the image registry: it lacks a route, a proxy or a mirror, or a firewall blocks
    it'
  advice: 'On the host: curl -v https://REGISTRY/v2/. Give the runtime its proxy settings or a mirror.'
  pattern:
    - /v2/*i/o timeout
    - '/v2/*connect: connection refused'
    - '/v2/*connect: connection timed out'
    - /v2/*no route to host
    - /v2/*network is unreachable
    - /v2/*TLS handshake timeout
    - /v2/*connection reset by peer
    - /v2/*request canceled while waiting for connection
    - pull*image*dial tcp
  unless:
    - lookup
    - proxyconnect
  sample: 'Head "https://registry.k8s.io/v2/kube-proxy/manifests/v1.29.0": dial tcp 192.0.2.80:443: i/o timeout'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/docker_client.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images
  depth: link
  must_last: true

- code: registry-rate-limited
  meaning: the registry's rate limit refuses the pull (429 Too Many Requests)
  advice: Log in to the registry, or pull through a mirror.
  pattern:
    - 'toomanyrequests: '
    - pull*429 Too Many Requests
  sample: 'toomanyrequests: You have reached your pull rate limit.'
  source: 'containerd/containerd: core/remotes/docker/errdesc.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: registry-failing
  meaning: the image registry answers with a server error
  advice: Check the registry or the mirror, and any proxy before it.
  pattern:
    - pull*500 Internal Server Error
    - pull*502 Bad Gateway
    - pull*503 Service Unavailable
    - pull*504 Gateway Time
  sample: 'Failed to pull image "quay.io/example/sdn:4": received unexpected HTTP status: 502 Bad Gateway'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/docker/distribution_error.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: images
  depth: link
  must_last: true

- code: image-not-found
  meaning: 'the registry or mirror does not hold the image: its tag or digest is wrong, was removed or was never
    mirrored'
  advice: Mirror the image, or correct its name.
  pattern:
    - manifest unknown
    - 'failed to resolve reference *: not found'
    - manifest for * not found
    - 'name unknown: '
  sample: 'reading manifest sha256:0a1b in mirror.example.test/ocp/release: manifest unknown'
  source: 'openshift/machine-config-operator: pkg/daemon/pinned_image_set.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: image-signature-rejected
  meaning: the host's signature policy (policy.json) rejects the image
  advice: Check /etc/containers/policy.json and its keys, and the cluster's allowed registries.
  pattern:
    - source image rejected
    - is rejected by policy
    - SignatureValidationFailed
  sample: 'Source image rejected: A signature was required, but no signature exists'
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/copy/single.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: image-name-ambiguous
  meaning: the image has a short name, and the runtime does not know which registry it means
  advice: Give the image's full name, or set unqualified-search-registries in registries.conf.
  pattern:
    - did not resolve to an alias
    - short name mode is enforcing
    - short-name resolution enforced
  sample: short-name "calico/node:v3" did not resolve to an alias and no unqualified-search registries are defined
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/pkg/shortnames/shortnames.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: images

- code: sandbox-image-failing
  meaning: the runtime cannot pull the sandbox (pause) image, so no pod can start
  advice: Set sandbox_image or pause_image to an image that the host can pull.
  pattern:
    - failed to get sandbox image
    - failed pulling image *pause
    - error creating pod sandbox*initializing source docker://
  sample: 'failed to get sandbox image "registry.k8s.io/pause:3.8": failed to pull image "registry.k8s.io/pause:3.8":
    context deadline exceeded'
  source: 'containerd/containerd: internal/cri/server/podsandbox/sandbox_run.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: images
  depth: link

- code: image-damaged
  meaning: an image's layer arrives damaged or cannot be unpacked
  advice: Remove the image and pull it again. Check the mirror and any caching proxy.
  pattern:
    - unexpected commit digest
    - digest did not match, expected
    - failed to extract layer
    - error processing tar file
  sample: 'failed to pull and unpack image "example.test/cni:1": failed to extract layer sha256:0a1b: unexpected
    EOF'
  source: 'containerd/containerd: plugins/content/local/writer.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: images
  depth: link
  must_last: true

- code: wrong-architecture
  meaning: the image is not built for the host's CPU architecture
  advice: Use an image, or a release payload, that has the host's architecture.
  pattern:
    - no matching manifest for
    - no match for platform in manifest
    - no image found in * for architecture
  sample: no image found in manifest list for architecture "arm64", variant "v8", OS "linux"
  source: 'cri-o/cri-o: vendor/go.podman.io/image/v5/internal/manifest/docker_schema2_list.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: images

- code: signature-policy-missing
  meaning: the host has no signature policy, without which CRI-O pulls no image
  advice: Install the package containers-common, which has /etc/containers/policy.json.
  pattern: '/etc/containers/policy.json: no such file'
  sample: 'open /etc/containers/policy.json: no such file or directory'
  source: clearlinux/distribution#160
  where: [kubelet, runtime, unit, event, node, command]
  stops: images
