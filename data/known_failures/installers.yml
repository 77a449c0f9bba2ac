---
# What sets a host up: Ignition and the config server, packages, and kubeadm.

- code: config-server-untrusted
  meaning: 'the host does not trust the machine config server''s certificate (port 22623): its Ignition file is
    stale or another cluster''s'
  advice: Take a fresh worker.ign from the secret worker-user-data in openshift-machine-api.
  pattern: ':22623/config*x509:'
  sample: 'ignition[712]: GET error: Get "https://api-int.example.test:22623/config/worker": x509: certificate
    signed by unknown authority'
  source: 'coreos/ignition: internal/resource/http.go'
  where: [kubelet, runtime, unit, kernel, command]
  stops: start
  must_last: true

- code: config-server-unreachable
  meaning: the host cannot fetch its Ignition config from the machine config server (port 22623)
  advice: Check DNS for api-int, and that the load balancer and the firewall pass port 22623.
  pattern:
    - :22623/config*dial tcp
    - :22623/config*EOF
    - port 22623*connection refused
    - port 22623*timed out
  sample: 'ignition[712]: GET error: Get "https://api-int.example.test:22623/config/worker": dial tcp 192.0.2.10:22623:
    i/o timeout'
  source: 'coreos/ignition: internal/resource/http.go'
  where: [kubelet, runtime, unit, kernel, command]
  stops: start
  depth: link
  must_last: true

- code: config-server-failing
  meaning: 'the machine config server answers Ignition with an error: the pool has no rendered config, or the
    Ignition version is wrong'
  advice: Read the log of a machine-config-server pod, and check the pool's status.
  pattern:
    - 'ignition*GET result: Internal Server Error'
    - ignition*unsupported config version
  sample: 'ignition[712]: GET result: Internal Server Error'
  source: 'coreos/ignition: internal/resource/http.go'
  where: [kubelet, runtime, unit, kernel, command]
  stops: start
  depth: link
  must_last: true

- code: ignition-config-invalid
  meaning: 'the Ignition config cannot be parsed: its version does not fit the host''s image, or it is damaged'
  advice: Use a boot image and an Ignition version that go with the cluster's release.
  pattern:
    - parsing Ignition config failed
    - failed to parse Ignition config
    - 'failed to fetch config: config is not valid'
  sample: 'parsing Ignition config failed: unknown version. Supported spec versions: 2.2, 3.0, 3.1, 3.2'
  source: 'openshift/machine-config-operator: pkg/server/bootstrap_server.go'
  where: [unit, kernel, container, node, command]
  stops: start

- code: package-install-failing
  meaning: the host's package manager cannot find or install the node's packages
  advice: Enable the repositories of the cluster's version, and check the host's subscription.
  pattern:
    - no package *cri-o* available
    - no package *openshift-* available
    - nothing provides * needed by
    - failed to download metadata for repo
    - unable to locate package kube
    - could not get lock /var/lib/dpkg
  sample: No package cri-o-1.27.* available.
  source: 'openshift/openshift-ansible: roles/openshift_node/tasks/install.yml'
  where: [unit, command]
  stops: start
  depth: link

- code: version-skew
  meaning: the kubelet's or the plugin's version does not fit the API server's (version skew)
  advice: Install the cluster's own Kubernetes version on the host.
  pattern:
    - 'failed to list *v1.CSIDriver: the server could not find the requested resource'
    - 'failed to list *v1beta1.CSIDriver: the server could not find the requested resource'
    - 'failed to list *v1.RuntimeClass: the server could not find the requested resource'
    - 'failed to list *v1beta1.RuntimeClass: the server could not find the requested resource'
    - CSINode annotation*the server could not find the requested resource
    - 'cannot create certificate signing request: the server could not find the requested resource'
    - this version of kubeadm only supports deploying clusters
    - configmaps kubelet-config-1.* is forbidden
    - the kubelet version is higher than the control plane version
  sample: 'this version of kubeadm only supports deploying clusters with the control plane version >= 1.27.0.
    Current version: v1.25.4'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/util/config/common.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: join-leftovers
  meaning: files of an earlier join are still on the host, so kubeadm stops
  advice: Run kubeadm reset on the host, then join again.
  pattern:
    - '[ERROR FileAvailable-'
    - '[ERROR DirAvailable-'
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: '[ERROR FileAvailable--etc-kubernetes-kubelet.conf]: /etc/kubernetes/kubelet.conf already exists'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/preflight/checks.go'
  where: [kubelet, runtime, unit, command]
  stops: start

- code: join-preflight-failed
  meaning: a preflight check of kubeadm join failed
  advice: Mend what the line names, and join again.
  pattern: '[ERROR *]: '
  healed_by: *registered
  sample: '[ERROR Mem]: the system RAM (976 MB) is less than the minimum 1700 MB'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/preflight/checks.go'
  where: [unit, command]
  stops: start
  depth: link

- code: join-failed
  meaning: kubeadm join failed
  advice: Mend what the line names, run kubeadm reset, and join again.
  pattern: error execution phase
  unless: some fatal errors occurred
  healed_by: *registered
  sample: 'error execution phase kubelet-start: error uploading crisocket: timed out waiting for the condition'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/cmd/phases/workflow/runner.go'
  where: [unit, command]
  stops: start
  depth: link
