---
# The kubelet's credentials.

- code: bootstrap-token-rejected
  meaning: 'the API server rejects the kubelet''s bootstrap token (Unauthorized): it has expired, was deleted
    or is another cluster''s'
  advice: Give the host a fresh bootstrap kubeconfig (from the config server, or kubeadm token create), and restart
    the kubelet.
  pattern:
    - 'cannot create certificate signing request: unauthorized'
    - cannot create certificate signing request*asked for the client to provide credentials
    - failed to connect to apiserver*asked for the client to provide credentials
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'Failed while requesting a signed certificate from the control plane: cannot create certificate signing
    request: Unauthorized'
  source: kubermatic/operating-system-manager#202
  where: [kubelet, runtime, unit, command]
  stops: registration
  permanent: true

- code: bootstrap-token-rejected
  meaning: 'the cluster does not know the bootstrap token of kubeadm join: it has expired or is mistyped'
  advice: Make a new one with kubeadm token create --print-join-command.
  pattern:
    - is invalid for this cluster or it has expired
    - could not find a JWS signature in the cluster-info
    - failed to verify JWS signature of received cluster info
  healed_by: *registered
  sample: 'couldn''t validate the identity of the API Server: could not find a JWS signature in the cluster-info
    ConfigMap for token ID "abcdef"'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/discovery/token/token.go'
  where: [kubelet, runtime, unit, command]
  stops: registration

- code: bootstrap-forbidden
  meaning: 'RBAC forbids the bootstrap user to file a CSR: its token is missing, or lacks the node-bootstrapper
    role'
  advice: Check the token in the bootstrap kubeconfig, and that its group is bound to the ClusterRole system:node-bootstrapper.
  pattern:
    - cannot create certificate signing request*is forbidden
    - cannot create certificatesigningrequests
  healed_by: *registered
  sample: 'cannot create certificate signing request: certificatesigningrequests.certificates.k8s.io is forbidden:
    User "kubelet-bootstrap" cannot create resource "certificatesigningrequests"'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/client-go/util/certificate/csr/csr.go'
  where: [kubelet, runtime, unit, command]
  stops: registration

- code: kubelet-unauthorized
  meaning: 'the API server rejects the kubelet''s credentials (Unauthorized): a stale client certificate, or an
    unmapped IAM role'
  advice: Remove the old kubeconfig and /var/lib/kubelet/pki so that the kubelet bootstraps again. On EKS, map
    the node's IAM role.
  pattern:
    - unable to register node*unauthorized
    - 'failed to list *: unauthorized'
    - lease*unauthorized
    - unable to register node*asked for the client to provide credentials
  healed_by: *registered
  sample: 'reflector.go:123] k8s.io/kubernetes/pkg/kubelet/kubelet.go:459: Failed to list *v1.Node: Unauthorized'
  source: opsnull/follow-me-install-kubernetes-cluster#543
  where: kubelet
  stops: registration
  depth: link
  must_last: true

- code: kubelet-credential-plugin-failing
  meaning: the exec plugin that gives the kubelet its credentials fails, so it cannot authenticate
  advice: Run the kubeconfig's exec command on the host, and check the instance's IAM role or identity.
  pattern: 'getting credentials: exec'
  healed_by: *registered
  sample: 'Unable to register node with API server: getting credentials: exec: executable /usr/bin/aws-iam-authenticator
    failed with exit code 1'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/client-go/plugin/pkg/client/auth/exec/exec.go'
  where: kubelet
  stops: registration
  must_last: true

- code: kubelet-certificate-expired
  meaning: the kubelet's client certificate has expired
  advice: Give the host a fresh bootstrap kubeconfig, remove /var/lib/kubelet/pki, and restart the kubelet.
  pattern:
    - part of the existing bootstrap client certificate*is expired
    - the currently active client certificate has expired
  healed_by:
    - use the bootstrap credentials to request a cert
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'part of the existing bootstrap client certificate in /etc/kubernetes/kubelet.conf is expired: 2023-04-01
    10:00:00 +0000 UTC'
  source: 'kubernetes/kubernetes: pkg/kubelet/certificate/bootstrap/bootstrap.go'
  where: [kubelet, runtime, unit, command]
  stops: registration

- code: bootstrap-kubeconfig-missing
  meaning: the kubelet has no usable bootstrap kubeconfig, so it has no credentials to join with
  advice: Run the join or the install again, and read why it did not write the file that the line names.
  pattern:
    - unable to load bootstrap kubeconfig
    - failed to run kubelet*invalid kubeconfig
    - failed to run kubelet*no client provided, cannot use webhook
    - 'failed to run kubelet*invalid configuration: no'
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'failed to run Kubelet: unable to load bootstrap kubeconfig: stat /etc/kubernetes/bootstrap-kubelet.conf:
    no such file or directory'
  source: 'kubernetes/kubernetes: pkg/kubelet/certificate/bootstrap/bootstrap.go'
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: link
  must_last: true

- code: kubelet-certificate-unreadable
  meaning: the kubelet's certificate or key file is empty or damaged
  advice: Remove the damaged files in /var/lib/kubelet/pki, and restart the kubelet.
  pattern:
    - could not convert data from*into cert/key pair
    - failed to initialize client certificate manager
    - failed to find any PEM data in
  healed_by: *kubelet-started
  sample: 'failed to initialize client certificate manager: could not convert data from "/var/lib/kubelet/pki/kubelet-client-current.pem"
    into cert/key pair: tls: failed to find any PEM data in certificate input'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/client-go/util/certificate/certificate_store.go'
  where: [kubelet, runtime, unit, command]
  stops: start

- code: kubelet-standalone
  meaning: the kubelet runs standalone, without --kubeconfig and --bootstrap-kubeconfig, so it never asks to join
  advice: 'On the host: systemctl cat kubelet. Restore the drop-in that gives it these flags (10-kubeadm.conf).'
  pattern:
    - no API server defined - no node status update will be sent
    - kubelet is running in standalone mode
    - standalone mode, no API client
  healed_by:
    - adding apiserver pod source
    - watching apiserver
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: '"No API server defined - no node status update will be sent"'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet.go'
  where: kubelet
  stops: registration
  must_last: true
