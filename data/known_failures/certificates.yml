---
# The certificates that a host must trust, and its clock.

- code: cluster-ca-missing
  meaning: the kubelet cannot load the cluster's CA certificate file
  advice: 'Run the join or the install again: it writes the CA file that the line names.'
  pattern:
    - unable to load client CA file
    - unable to read certificate-authority
  healed_by:
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'failed to construct kubelet dependencies: unable to load client CA file /etc/kubernetes/pki/ca.crt:
    open /etc/kubernetes/pki/ca.crt: no such file or directory'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet.go'
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: link
  must_last: true

- code: cluster-ca-untrusted
  meaning: 'the host does not trust the API server''s certificate: its CA is stale or another cluster''s, or a
    proxy intercepts TLS'
  advice: Compare the CA in the host's kubeconfig with the cluster's. Remove what an earlier join left, and let
    TLS pass through.
  pattern:
    - /api*certificate signed by unknown authority
    - failed to connect to apiserver*certificate signed by unknown authority
    - /api*certificate is not trusted
  unless:
    - pinging container registry
    - /v2/
    - :22623
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'Post "https://api-int.example.test:6443/apis/certificates.k8s.io/v1/certificatesigningrequests": x509:
    certificate signed by unknown authority'
  source: kubernetes/kubernetes#48282
  where: [kubelet, runtime, unit, command]
  stops: registration
  must_last: true

- code: cluster-ca-untrusted
  meaning: the CA certificate hash given to kubeadm join is not this cluster's
  advice: Take the hash from kubeadm token create --print-join-command.
  pattern:
    - cluster CA found in*is invalid
    - none of the public keys*are pinned
  healed_by: *registered
  sample: 'cluster CA found in cluster-info ConfigMap is invalid: none of the public keys "sha256:0a1b" are pinned'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/discovery/token/token.go'
  where: [kubelet, runtime, unit, command]
  stops: registration
  permanent: true

- code: api-certificate-wrong-name
  meaning: the API server's certificate is not valid for the name or address that the host uses (no such SAN)
  advice: Use a name that the certificate holds, or add this one to its SANs. Check the load balancer's backend.
  pattern:
    - '/api*x509: certificate is valid for'
    - /api*contain any IP SANs
    - 'failed to connect to apiserver*x509: certificate is valid for'
  unless: /v2/
  healed_by: *registered
  sample: 'Get "https://192.0.2.10:6443/api/v1/nodes": x509: certificate is valid for 10.96.0.1, 192.0.2.11, not
    192.0.2.10'
  source: 'golang/go: src/crypto/x509/verify.go'
  where: [kubelet, runtime, unit, container, command]
  stops: registration
  must_last: true

- code: certificate-not-yet-valid
  meaning: a certificate is not yet valid by the host's clock, so the clock is behind (time skew)
  advice: 'On the host: chronyc tracking. Set the time, and let it sync with NTP.'
  pattern:
    - 'not yet valid: current time * is before'
    - certificate is not yet valid
  healed_by: *registered
  sample: 'x509: certificate has expired or is not yet valid: current time 2024-01-01T04:00:00Z is before 2024-01-01T09:55:00Z'
  source: 'golang/go: src/crypto/x509/verify.go'

- code: certificate-expired
  meaning: 'a certificate has expired or is not yet valid: the host''s clock is wrong, or the certificate is too
    old'
  advice: Check the host's clock with chronyc tracking, then the dates of the certificate. Ignition files older
    than 24 hours hold expired ones.
  pattern:
    - certificate has expired or is not yet valid
    - 'remote error: tls: expired certificate'
  healed_by: *registered
  sample: 'failed to check server version: Get https://192.0.2.10:6443/version: x509: certificate has expired
    or is not yet valid'
  source: kairen/kubeadm-ansible#4
  depth: link
  must_last: true

- code: token-time-invalid
  meaning: a signed request or token is refused for its time, so the host's clock is off (time skew)
  advice: 'On the host: chronyc tracking. Set the time, and let it sync with NTP.'
  pattern:
    - 'signature expired: * is now earlier than'
    - signature not yet current
    - 'RequestExpired: Request has expired'
    - RequestTimeTooSkewed
    - token is not valid yet
    - token used before issued
  healed_by: *registered
  sample: 'SignatureDoesNotMatch: Signature expired: 20240101T040000Z is now earlier than 20240101T094500Z'
  source: kubernetes/kubernetes#11371
  must_last: true

- code: serving-certificate-missing
  meaning: the kubelet has no serving certificate, since its serving CSR is not approved
  advice: Approve the node's kubelet-serving CSR, or read why it was refused.
  pattern: no serving certificate available for the kubelet
  sample: 'http: TLS handshake error from 192.0.2.10:51234: no serving certificate available for the kubelet'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet.go'
  where: kubelet
  stops: serving
  depth: symptom
  must_last: true
