# SPDX-License-Identifier: GPL-3.0-or-later
# Written by `make generate` from data/known_failures/*.yml. Do not edit.
"""The built-in known failures as JSON, in which a line break stands for a space."""

from __future__ import annotations

PACKED = r"""[
{"code": "api-name-unresolved", "meaning": "DNS on the host does not resolve the API server's name", "advice": "On the
host, check the name servers in /etc/resolv.conf, and that they hold the record (api-int on OpenShift).", "patterns":
["/api*lookup *no such host", "failed to connect to apiserver*no such host", "could not resolve host: api", "unable to
write event*lookup *no such host"], "where": 151, "stops": "registration", "depth": 0, "permanent": false, "unless":
["proxyconnect", "/v2/", "lookup localhost"], "healed_by": ["successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "dns-server-missing", "meaning": "the host has no DNS server: /etc/resolv.conf is empty or missing, so
look-ups go to localhost", "advice": "Give the host a name server through DHCP or NetworkManager, and check
systemd-resolved.", "patterns": ["lookup * on [::1]:53", "lookup * on 127.0.0.1:53*connection refused"], "where": 247,
"stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was
previously registered", "node * was previously registered"], "must_last": true},
{"code": "dns-server-failing", "meaning": "the host's DNS server does not answer, or cannot resolve the name",
"advice": "On the host, check the name servers in /etc/resolv.conf, and that port 53 is open to them.", "patterns":
["lookup * on *:53: read udp", "lookup * on *:53: dial udp", "lookup * on *:53: write udp", "lookup *server
misbehaving", "dial tcp: lookup *i/o timeout", "lookup *temporary failure in name resolution", "dial tcp: lookup *: try
again"], "where": 231, "stops": "any", "depth": 0, "permanent": false, "unless": ["on [::1]:53", "on
127.0.0.1:53*connection refused"], "healed_by": ["successfully registered node", "node was previously registered",
"node * was previously registered"], "must_last": true},
{"code": "proxy-failing", "meaning": "the request goes to an HTTP proxy that fails: the proxy setting is wrong, or
NO_PROXY lacks this address", "advice": "Check HTTPS_PROXY and NO_PROXY in the unit's environment. NO_PROXY must hold
the API server and the cluster's networks.", "patterns": ["proxyconnect tcp", "proxy authentication required", "from
proxy after CONNECT", "CONNECT tunnel failed", "could not resolve proxy"], "where": 247, "stops": "any", "depth": 0,
"permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node
* was previously registered"], "must_last": true},
{"code": "proxy-refuses-api", "meaning": "an HTTP proxy, and not the API server, answers the request: NO_PROXY lacks
the API server's address", "advice": "Add the API server's name and the service network to NO_PROXY, for the kubelet
and the container runtime.", "patterns": ["https://*/api*0: forbidden", "https://*/api*s: forbidden",
"https://*/api*/nodes*: service unavailable", "https://*/api*signingrequests: service unavailable", "https://*/api*0:
service unavailable", "https://*/api*: forbidden port", "https://*/api*: cannotconnect", "https://*/api*: bad gateway",
"https://*/api*: gateway time", "https://*/api*: tunnel or ssl forbidden"], "where": 247, "stops": "any", "depth": 0,
"permanent": false, "unless": ["is forbidden", "probe"], "healed_by": ["successfully registered node", "node was
previously registered", "node * was previously registered"], "must_last": true},
{"code": "api-connection-refused", "meaning": "the API server's address refuses the host's connection: a wrong address
or port, or a load balancer that is down", "advice": "Check the server in the kubelet's kubeconfig, and the load
balancer or local proxy behind it.", "patterns": ["/api*dial tcp*connection refused", "failed to connect to
apiserver*connection refused"], "where": 135, "stops": "registration", "depth": 1, "permanent": false, "unless":
["probe", "proxyconnect", "lookup", ":22623", "10.96.0.1:443:", "ClusterInformation", "multus"], "healed_by":
["successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
true},
{"code": "api-no-route", "meaning": "the host has no route to the API server, or a firewall rejects the connection",
"advice": "On the host: ip route get ADDRESS. Open the API's port in the firewall of the control plane and the load
balancer.", "patterns": ["/api*no route to host", "/api*network is unreachable", "failed to connect to apiserver*no
route to host"], "where": 135, "stops": "registration", "depth": 1, "permanent": false, "unless": ["probe",
"proxyconnect", "lookup", ":22623", ".0.1:443:", "ClusterInformation", "multus"], "healed_by": ["successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": true},
{"code": "api-timeout", "meaning": "connections from the host to the API server time out: a firewall, security group or
route drops them", "advice": "Open the API's port to the host, and check its route and the load balancer.", "patterns":
["/api*dial tcp*i/o timeout", "/api*connect: connection timed out", "failed to connect to apiserver*i/o timeout",
"/api*request canceled while waiting for connection"], "where": 135, "stops": "registration", "depth": 1, "permanent":
false, "unless": ["probe", "proxyconnect", "lookup", "/v2/", ":22623", ".0.1:443:", "ClusterInformation", "multus"],
"healed_by": ["successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": true},
{"code": "api-handshake-stalls", "meaning": "the TLS handshake with the API server times out: large packets are lost
(MTU), or a proxy or the server is slow", "advice": "On the host: ping -M do -s 1472 ADDRESS. Compare the interface's
MTU with the path's.", "patterns": ["/api*TLS handshake timeout"], "where": 135, "stops": "registration", "depth": 1,
"permanent": false, "unless": ["probe", "/v2/"], "healed_by": ["successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "api-connection-dropped", "meaning": "the connection to the API server is dropped: the load balancer has no
healthy backend, or a firewall resets it", "advice": "Check the load balancer's backends for the API's port.",
"patterns": ["https://*/api*: EOF", "https://*/api*connection reset by peer", "https://*/api*server gave HTTP response
to HTTPS client", "https://*/api*first record does not look like a TLS handshake"], "where": 135, "stops":
"registration", "depth": 1, "permanent": false, "unless": ["probe", "proxyconnect", "/v2/", ":22623"], "healed_by":
["successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
true},
{"code": "api-connection-stale", "meaning": "the kubelet's connection to the API server is dead or too slow, so its
heartbeats fail", "advice": "Restart the kubelet, and check the load balancer's idle timeout and the host's load.",
"patterns": ["error updating node status*use of closed network connection", "failed to ensure lease exists*use of
closed network connection", "/api*http2: client connection lost", "error updating node status*Client.Timeout exceeded",
"error updating node status*context deadline exceeded"], "where": 1, "stops": "registration", "depth": 2, "permanent":
false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": true},
{"code": "bgp-not-established", "meaning": "Calico has no BGP session with its peers: it detected the wrong interface
or IP address, or a firewall blocks port 179", "advice": "Check IP_AUTODETECTION_METHOD against the host's interfaces,
and open TCP port 179 between the nodes.", "patterns": ["BGP not established with"], "where": 49, "stops": "network",
"depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "calico-address-conflict", "meaning": "another Calico node already uses this IP address: a stale node, or the
wrong interface was detected", "advice": "Delete the stale node, or set IP_AUTODETECTION_METHOD.", "patterns": ["is
already using the IPv4 address", "is already using the IPv6 address"], "where": 16, "stops": "network", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "calico-address-undetected", "meaning": "Calico's IP autodetection finds no address on the host's interfaces",
"advice": "Set IP_AUTODETECTION_METHOD to an interface that this host has.", "patterns": ["couldn't autodetect an IPv4
address", "unable to auto-detect an IPv4 address", "couldn't autodetect an IPv6 address"], "where": 16, "stops":
"network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "calico-typha-unreachable", "meaning": "Calico's Felix cannot reach Typha", "advice": "Open TCP port 5473
between the nodes, and check that a Typha pod is ready.", "patterns": ["failed to connect to Typha", "didn't find any
ready Typha instances"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by":
["connected to typha"], "must_last": true},
{"code": "calico-datastore-unreachable", "meaning": "Calico cannot reach its datastore, the API server or etcd",
"advice": "Check kube-proxy on the node, and the datastore's address in Calico's config.", "patterns": ["hit error
connecting to datastore", "connection to the datastore is unauthorized", "unable to access datastore to query node
configuration"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by":
["datastore connection verified", "connected to apiserver"], "must_last": true},
{"code": "calico-ipset-incompatible", "meaning": "ipset does not work for Calico: the kernel lacks its modules, or has
a newer ipset revision", "advice": "Load ip_set and xt_set, or upgrade Calico to a version that knows this kernel.",
"patterns": ["kernel and userspace incompatible", "ipset v*: kernel error received", "failed to update IP sets after
multiple retries"], "where": 16, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "calico-rp-filter", "meaning": "the host's reverse path filter (rp_filter) is loose, which Calico's Felix
refuses", "advice": "Set net.ipv4.conf.all.rp_filter=1.", "patterns": ["RPF check is set to loose"], "where": 16,
"stops": "network", "depth": 0, "permanent": false, "unless": ["IgnoreLooseRPF set to true"], "healed_by": [],
"must_last": false},
{"code": "calico-not-started", "meaning": "Calico's CNI file is on the host, and calico-node has not started there or
was removed", "advice": "Read the log of calico-node. If Calico is gone, remove its files from /etc/cni/net.d.",
"patterns": ["/var/lib/calico/nodename: no such file or directory"], "where": 231, "stops": "pods", "depth": 2,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "calico-felix-restarting", "meaning": "Calico's Felix keeps restarting, as it finds its configuration changed
each time", "advice": "Look for what keeps changing the FelixConfiguration, the Node's addresses or the host's MTU.",
"patterns": ["Felix is shutting down reason=config changed"], "where": 16, "stops": "network", "depth": 2, "permanent":
false, "unless": [], "healed_by": [], "must_last": true},
{"code": "cluster-ca-missing", "meaning": "the kubelet cannot load the cluster's CA certificate file", "advice": "Run
the join or the install again: it writes the CA file that the line names.", "patterns": ["unable to load client CA
file", "unable to read certificate-authority"], "where": 135, "stops": "start", "depth": 1, "permanent": false,
"unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "cluster-ca-untrusted", "meaning": "the host does not trust the API server's certificate: its CA is stale or
another cluster's, or a proxy intercepts TLS", "advice": "Compare the CA in the host's kubeconfig with the cluster's.
Remove what an earlier join left, and let TLS pass through.", "patterns": ["/api*certificate signed by unknown
authority", "failed to connect to apiserver*certificate signed by unknown authority", "/api*certificate is not
trusted"], "where": 135, "stops": "registration", "depth": 0, "permanent": false, "unless": ["pinging container
registry", "/v2/", ":22623"], "healed_by": ["successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": true},
{"code": "cluster-ca-untrusted", "meaning": "the CA certificate hash given to kubeadm join is not this cluster's",
"advice": "Take the hash from kubeadm token create --print-join-command.", "patterns": ["cluster CA found in*is
invalid", "none of the public keys*are pinned"], "where": 135, "stops": "registration", "depth": 0, "permanent": true,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "api-certificate-wrong-name", "meaning": "the API server's certificate is not valid for the name or address
that the host uses (no such SAN)", "advice": "Use a name that the certificate holds, or add this one to its SANs. Check
the load balancer's backend.", "patterns": ["/api*x509: certificate is valid for", "/api*contain any IP SANs", "failed
to connect to apiserver*x509: certificate is valid for"], "where": 151, "stops": "registration", "depth": 0,
"permanent": false, "unless": ["/v2/"], "healed_by": ["successfully registered node", "node was previously registered",
"node * was previously registered"], "must_last": true},
{"code": "certificate-not-yet-valid", "meaning": "a certificate is not yet valid by the host's clock, so the clock is
behind (time skew)", "advice": "On the host: chronyc tracking. Set the time, and let it sync with NTP.", "patterns":
["not yet valid: current time * is before", "certificate is not yet valid"], "where": 255, "stops": "any", "depth": 0,
"permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node
* was previously registered"], "must_last": false},
{"code": "certificate-expired", "meaning": "a certificate has expired or is not yet valid: the host's clock is wrong,
or the certificate is too old", "advice": "Check the host's clock with chronyc tracking, then the dates of the
certificate. Ignition files older than 24 hours hold expired ones.", "patterns": ["certificate has expired or is not
yet valid", "remote error: tls: expired certificate"], "where": 255, "stops": "any", "depth": 1, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": true},
{"code": "token-time-invalid", "meaning": "a signed request or token is refused for its time, so the host's clock is
off (time skew)", "advice": "On the host: chronyc tracking. Set the time, and let it sync with NTP.", "patterns":
["signature expired: * is now earlier than", "signature not yet current", "RequestExpired: Request has expired",
"RequestTimeTooSkewed", "token is not valid yet", "token used before issued"], "where": 255, "stops": "any", "depth":
0, "permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered",
"node * was previously registered"], "must_last": true},
{"code": "serving-certificate-missing", "meaning": "the kubelet has no serving certificate, since its serving CSR is
not approved", "advice": "Approve the node's kubelet-serving CSR, or read why it was refused.", "patterns": ["no
serving certificate available for the kubelet"], "where": 1, "stops": "serving", "depth": 2, "permanent": false,
"unless": [], "healed_by": [], "must_last": true},
{"code": "cilium-device-undetected", "meaning": "Cilium cannot tell which of the host's interfaces (devices) to use",
"advice": "Set devices or direct-routing-device in Cilium's config.", "patterns": ["unable to determine direct routing
device", "failed to detect devices"], "where": 16, "stops": "network", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": true},
{"code": "cilium-api-unreachable", "meaning": "Cilium cannot reach the API server: without kube-proxy, it needs
k8sServiceHost", "advice": "Set k8sServiceHost and k8sServicePort to an address that this host reaches.", "patterns":
["unable to contact k8s api-server"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [],
"healed_by": ["datastore connection verified", "connected to apiserver"], "must_last": true},
{"code": "cilium-pool-empty", "meaning": "Cilium's operator has given the node no IP addresses", "advice": "Read the
log of cilium-operator, and check its cloud permissions and the subnet's free addresses.", "patterns": ["waiting for
IPs to become available in CRD-backed allocation pool"], "where": 16, "stops": "network", "depth": 1, "permanent":
false, "unless": [], "healed_by": ["received own node information from API server", "all required IPs are available",
"successfully copied CNI plugin binary and config file"], "must_last": true},
{"code": "bpf-program-too-large", "meaning": "the kernel's verifier rejects the network plugin's BPF program as too
large for this kernel version", "advice": "Use a kernel and a Cilium version that go together, or turn off features of
the datapath.", "patterns": ["BPF program is too large", "prog section * rejected: argument list too long", "load
program: argument list too long"], "where": 48, "stops": "network", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": false},
{"code": "bpf-not-permitted", "meaning": "the network plugin may not load BPF programs: it lacks the privilege, or the
kernel lacks BPF", "advice": "Check the agent's capabilities, RLIMIT_MEMLOCK, the kernel's lockdown mode and
CONFIG_BPF_SYSCALL.", "patterns": ["couldn't load trivial BPF program", "failed to set memlock rlimit"], "where": 16,
"stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "bpf-load-failing", "meaning": "the kernel or its verifier rejects the network plugin's eBPF program",
"advice": "Compare the host's kernel version and options with a healthy node's, and with the plugin's needs.",
"patterns": ["libbpf: load bpf program failed", "prog section * rejected:", "verifier error: program", "error loading
eBPF collection into the kernel"], "where": 48, "stops": "network", "depth": 1, "permanent": false, "unless": [],
"healed_by": [], "must_last": false},
{"code": "cloud-route-failing", "meaning": "the cloud's route for the node's pods cannot be created, as when the route
table is full", "advice": "Read the cloud controller manager's log, and check its permissions and the quota of
routes.", "patterns": ["could not create route", "FailedToCreateRoute"], "where": 96, "stops": "network", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "cloud-instance-not-found", "meaning": "the cloud provider finds no instance or VM under this node's name",
"advice": "Make the hostname the instance's name in the cloud, and check the region, the cluster's tag and the VM's
UUID.", "patterns": ["ID from cloud provider*instance not found", "ID from cloud provider*failed to find object",
"unable to construct v1.Node object*instance not found", "no VM found", "unable to find VM by", "because it does not
exist in the cloud provider"], "where": 231, "stops": "registration", "depth": 0, "permanent": false, "unless": [],
"healed_by": ["successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": true},
{"code": "cloud-credentials-failing", "meaning": "the cloud refuses the node's credentials: its IAM role or identity is
missing, or lacks a permission", "advice": "Attach the right role or identity to the instance, and grant the action
that the line names.", "patterns": ["NoCredentialProviders", "UnauthorizedOperation", "no EC2 IMDS role found", "is not
authorized to perform:", "AuthFailure: AWS was not able to validate", "AADSTS7000", "Cannot complete login due to an
incorrect user name or password", "AuthorizationFailed*does not have authorization to perform action"], "where": 247,
"stops": "any", "depth": 0, "permanent": false, "unless": ["aws_credentials.go"], "healed_by": ["successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": true},
{"code": "cloud-cluster-tag-missing", "meaning": "the instance lacks the cluster's tag (kubernetes.io/cluster/NAME), so
the AWS cloud provider finds no ClusterID", "advice": "Tag the instance with kubernetes.io/cluster/NAME.", "patterns":
["AWS cloud failed to find ClusterID", "Tag * not found; Kubernetes may behave unexpectedly"], "where": 135, "stops":
"start", "depth": 0, "permanent": false, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "cloud-provider-failing", "meaning": "the kubelet's cloud provider does not start", "advice": "Check
--cloud-provider and the cloud config file. Newer kubelets take only \"external\".", "patterns": ["could not init cloud
provider", "unknown cloud provider", "cloud provider * was specified, but built-in cloud providers are disabled"],
"where": 135, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": ["server.go:*] started
kubelet", "successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": false},
{"code": "cloud-metadata-unreachable", "meaning": "the cloud's instance metadata service (IMDS) does not answer",
"advice": "Check the route to it, NO_PROXY, and on AWS the IMDSv2 hop limit.", "patterns": ["169.254.169.254*timeout",
"169.254.169.254*context deadline exceeded", "169.254.169.254*no route to host", "169.254.169.254*network is
unreachable", "169.254.169.254*connection refused", "EC2MetadataError", "afterburn*failed to fetch", "afterburn*maximum
number of retries"], "where": 151, "stops": "any", "depth": 1, "permanent": false, "unless": [], "healed_by":
["successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
true},
{"code": "cloud-provider-silent", "meaning": "the cloud provider does not give the kubelet the node's addresses or
instance ID", "advice": "Check that the host reaches the cloud's API and metadata service, and its credentials.",
"patterns": ["failed to get node address from cloud provider", "failed to get * ID from cloud provider"], "where": 1,
"stops": "registration", "depth": 1, "permanent": false, "unless": ["that matches ip"], "healed_by": ["successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": true},
{"code": "cloud-region-missing", "meaning": "the host's set-up does not know its cloud region", "advice": "Set the
region in the bootstrap script's environment, and check the metadata service.", "patterns": ["you must specify a
region", "MissingRegion: could not find region"], "where": 135, "stops": "start", "depth": 0, "permanent": false,
"unless": [], "healed_by": [], "must_last": false},
{"code": "azure-token-failing", "meaning": "Azure gives the node no token: its service principal's secret is wrong or
expired, or its managed identity is not assigned", "advice": "Check the credentials in azure.json, and the identity of
the VM or scale set.", "patterns": ["adal: Refresh request failed"], "where": 247, "stops": "any", "depth": 0,
"permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node
* was previously registered"], "must_last": true},
{"code": "azure-throttled", "meaning": "Azure's API throttles the subscription (rate limit, HTTP 429)", "advice": "Turn
on useInstanceMetadata and the back-off in azure.json, and add fewer nodes at a time.", "patterns":
["autorest/azure*Status=429", "too many requests have been received for this subscription"], "where": 247, "stops":
"any", "depth": 0, "permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "azure-vm-type-wrong", "meaning": "the Azure cloud provider looks for the host in a scale set (vmType: vmss),
and it is in none", "advice": "Set vmType in azure.json to fit the host, or use a version that handles both kinds.",
"patterns": ["cloud provider: not a vmss instance"], "where": 231, "stops": "registration", "depth": 0, "permanent":
false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": true},
{"code": "gcp-permission-missing", "meaning": "Google Cloud refuses the request: the instance's service account lacks a
permission or a scope", "advice": "Give the instance a service account with the compute scope and the role that the
line names.", "patterns": ["googleapi: Error 403: Insufficient Permission", "googleapi: Error 403: Required *
permission"], "where": 247, "stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": ["successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": true},
{"code": "gcp-service-account-missing", "meaning": "Google Cloud's metadata server knows no service account for the
instance", "advice": "Attach a service account to the instance.", "patterns":
["computeMetadata/v1/instance/service-accounts/*status code: 404"], "where": 135, "stops": "registration", "depth": 1,
"permanent": false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node
* was previously registered"], "must_last": true},
{"code": "openstack-metadata-missing", "meaning": "OpenStack's metadata service does not give the instance's metadata",
"advice": "Check Neutron's metadata agent and the route to it, or boot the instance with a config drive.", "patterns":
["unexpected status code when reading metadata from"], "where": 151, "stops": "any", "depth": 0, "permanent": false,
"unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "openstack-compute-unavailable", "meaning": "the cloud provider cannot use the compute API, as when OpenStack
has no endpoint in that region", "advice": "Check the region and the credentials in the cloud config file.",
"patterns": ["failed to get instances from cloud provider"], "where": 135, "stops": "start", "depth": 1, "permanent":
false, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": false},
{"code": "cloud-config-invalid", "meaning": "the cloud provider's config file (cloud.conf, vsphere.conf) is missing or
malformed", "advice": "Compare the file that --cloud-config names with a healthy node's.", "patterns": ["cloud
provider*expected section header", "couldn't open cloud provider configuration"], "where": 135, "stops": "start",
"depth": 0, "permanent": false, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered
node", "node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "vsphere-uuid-unreadable", "meaning": "the vSphere cloud provider cannot read the VM's UUID", "advice": "Check
that the host is a vSphere VM, and that /sys/class/dmi/id/product_serial is readable.", "patterns": ["error retrieving
vm uuid", "failed to get VM UUID"], "where": 151, "stops": "any", "depth": 0, "permanent": false, "unless": [],
"healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": true},
{"code": "cni-directory-removed", "meaning": "/etc/cni/net.d was removed under a running containerd, which no longer
sees new CNI files", "advice": "Restart containerd.", "patterns": ["failed to reload cni
configuration*remove*/etc/cni/net.d)", "cni conf dir is removed"], "where": 2, "stops": "network", "depth": 0,
"permanent": false, "unless": [], "healed_by": ["containerd successfully booted", "started container runtime interface
for OCI"], "must_last": false},
{"code": "cni-plugin-missing", "meaning": "a CNI plugin's binary is not in the directory where the runtime looks",
"advice": "Install the CNI plugins in /opt/cni/bin, or point the runtime's bin_dir at them.", "patterns": ["failed to
find plugin * in path"], "where": 231, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by":
[], "must_last": true},
{"code": "cni-config-invalid", "meaning": "a CNI config file is invalid, or its cniVersion does not fit the plugins",
"advice": "Correct or remove the file in /etc/cni/net.d, or update the CNI plugins.", "patterns": ["incompatible CNI
versions", "does not support config version", "failed to load CNI config list file", "error loading CNI config",
"unsupported CNI result version", "error parsing configuration*unexpected end of JSON input", "cannot convert
version"], "where": 231, "stops": "network", "depth": 0, "permanent": false, "unless": ["fs change event*unexpected end
of JSON input"], "healed_by": [], "must_last": true},
{"code": "api-service-unreachable", "meaning": "the node's pods cannot reach the API server at its Service address:
kube-proxy, a firewall or a route is at fault", "advice": "Read the log of kube-proxy on the node, and check the host's
firewall and default route.", "patterns": [".0.1:443: i/o timeout", ".0.1:443: connect: no route to host", ".0.1:443:
connect: network is unreachable", ".0.1:443: connect: connection timed out", "10.96.0.1:443: connect: connection
refused", "10.43.0.1:443: connect: connection refused", "10.233.0.1:443: connect: connection refused"], "where": 113,
"stops": "network", "depth": 1, "permanent": false, "unless": ["127.0.0.1:443", "reflector.go", "provider.go"],
"healed_by": ["datastore connection verified", "connected to apiserver"], "must_last": true},
{"code": "overlay-unsupported", "meaning": "the kernel cannot make the network's device: the vxlan, veth, wireguard or
ipip module is missing", "advice": "Install the kernel's extra modules (linux-modules-extra), and reboot.", "patterns":
["error registering network: operation not supported", "failed to register flannel network: operation not supported",
"vxlan*: operation not supported", "failed to make veth pair*operation not supported", "could not add cni0: operation
not supported"], "where": 247, "stops": "network", "depth": 0, "permanent": false, "unless": ["level=warning",
"[WARNING]"], "healed_by": [], "must_last": false},
{"code": "overlay-device-conflict", "meaning": "the overlay's device or port is taken by what another network plugin
left on the host", "advice": "Delete the old vxlan device (ip -d link), or reboot the host.", "patterns":
["vxlan*address already in use", "flannel.1*address already in use", "has incompatible addresses. Remove additional
addresses"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by": [],
"must_last": true},
{"code": "cni-unauthorized", "meaning": "the CNI plugin's token for the API server has expired or is refused
(Unauthorized)", "advice": "Restart the network plugin's pod on the node, which writes a new token, and check the
host's clock.", "patterns": ["error getting ClusterInformation: connection is unauthorized", "multus*error getting pod:
unauthorized", "multus*error waiting for pod: unauthorized"], "where": 231, "stops": "pods", "depth": 0, "permanent":
false, "unless": [], "healed_by": [], "must_last": true},
{"code": "network-pod-forbidden", "meaning": "RBAC forbids the pod's service account a request that it needs",
"advice": "Apply the plugin's ClusterRole and binding of the same version as its image.", "patterns": ["is forbidden:
User system:serviceaccount:kube-system:", "is forbidden: User system:serviceaccount:kube-flannel:", "is forbidden: User
system:serviceaccount:calico-system:", "error retrieving pod spec*does not allow access to the requested resource",
"failed to acquire lease*does not allow access to the requested resource"], "where": 16, "stops": "network", "depth":
1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "dns-loop", "meaning": "CoreDNS forwards to itself: the host's resolv.conf names a local stub such as
127.0.0.53", "advice": "Set the kubelet's resolvConf to /run/systemd/resolve/resolv.conf.", "patterns": ["plugin/loop:
Loop * detected"], "where": 16, "stops": "pods", "depth": 0, "permanent": true, "unless": [], "healed_by": [],
"must_last": false},
{"code": "network-pod-unauthorized", "meaning": "the API server rejects the network pod's service account token
(Unauthorized)", "advice": "Check the clocks of the host and the control plane, and delete the pod so that it gets a
new token.", "patterns": ["error retrieving pod spec*: unauthorized", "error retrieving pod spec*asked for the client
to provide credentials"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by":
[], "must_last": true},
{"code": "cni-api-unreachable", "meaning": "the CNI plugin cannot reach the API server at the address in its
kubeconfig", "advice": "Check the server in the plugin's kubeconfig in /etc/cni/net.d, and kube-proxy or the local load
balancer.", "patterns": ["error getting ClusterInformation*dial tcp", "multus*error getting pod*dial tcp"], "where":
231, "stops": "pods", "depth": 1, "permanent": false, "unless": [".0.1:443:"], "healed_by": [], "must_last": true},
{"code": "cni-agent-down", "meaning": "the network plugin's agent does not answer its CNI plugin: it is not running, or
was removed", "advice": "Read the log of the plugin's pod on the node. If the plugin is gone, remove its file from
/etc/cni/net.d.", "patterns": ["127.0.0.1:6784: connect: connection refused", "127.0.0.1:10090: connect: connection
refused", "unable to connect to Cilium daemon", "unable to connect to Cilium agent"], "where": 231, "stops": "pods",
"depth": 2, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "network-state-stale", "meaning": "a route, rule or interface that the network plugin must add exists already,
left by an earlier run or another plugin", "advice": "Remove it, or reboot the host.", "patterns": ["RTNETLINK answers:
File exists"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by": [],
"must_last": true},
{"code": "cni-binary-busy", "meaning": "the network pod cannot replace a CNI plugin's binary, because the runtime is
running it", "advice": "On the host, remove the file that the line names. The pod then writes it anew.", "patterns":
["cni/bin/*text file busy"], "where": 16, "stops": "network", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": false},
{"code": "bootstrap-token-rejected", "meaning": "the API server rejects the kubelet's bootstrap token (Unauthorized):
it has expired, was deleted or is another cluster's", "advice": "Give the host a fresh bootstrap kubeconfig (from the
config server, or kubeadm token create), and restart the kubelet.", "patterns": ["cannot create certificate signing
request: unauthorized", "cannot create certificate signing request*asked for the client to provide credentials",
"failed to connect to apiserver*asked for the client to provide credentials"], "where": 135, "stops": "registration",
"depth": 0, "permanent": true, "unless": [], "healed_by": ["successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": false},
{"code": "bootstrap-token-rejected", "meaning": "the cluster does not know the bootstrap token of kubeadm join: it has
expired or is mistyped", "advice": "Make a new one with kubeadm token create --print-join-command.", "patterns": ["is
invalid for this cluster or it has expired", "could not find a JWS signature in the cluster-info", "failed to verify
JWS signature of received cluster info"], "where": 135, "stops": "registration", "depth": 0, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "bootstrap-forbidden", "meaning": "RBAC forbids the bootstrap user to file a CSR: its token is missing, or
lacks the node-bootstrapper role", "advice": "Check the token in the bootstrap kubeconfig, and that its group is bound
to the ClusterRole system:node-bootstrapper.", "patterns": ["cannot create certificate signing request*is forbidden",
"cannot create certificatesigningrequests"], "where": 135, "stops": "registration", "depth": 0, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "kubelet-unauthorized", "meaning": "the API server rejects the kubelet's credentials (Unauthorized): a stale
client certificate, or an unmapped IAM role", "advice": "Remove the old kubeconfig and /var/lib/kubelet/pki so that the
kubelet bootstraps again. On EKS, map the node's IAM role.", "patterns": ["unable to register node*unauthorized",
"failed to list *: unauthorized", "lease*unauthorized", "unable to register node*asked for the client to provide
credentials"], "where": 1, "stops": "registration", "depth": 1, "permanent": false, "unless": [], "healed_by":
["successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
true},
{"code": "kubelet-credential-plugin-failing", "meaning": "the exec plugin that gives the kubelet its credentials fails,
so it cannot authenticate", "advice": "Run the kubeconfig's exec command on the host, and check the instance's IAM role
or identity.", "patterns": ["getting credentials: exec"], "where": 1, "stops": "registration", "depth": 0, "permanent":
false, "unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": true},
{"code": "kubelet-certificate-expired", "meaning": "the kubelet's client certificate has expired", "advice": "Give the
host a fresh bootstrap kubeconfig, remove /var/lib/kubelet/pki, and restart the kubelet.", "patterns": ["part of the
existing bootstrap client certificate*is expired", "the currently active client certificate has expired"], "where":
135, "stops": "registration", "depth": 0, "permanent": false, "unless": [], "healed_by": ["use the bootstrap
credentials to request a cert", "successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": false},
{"code": "bootstrap-kubeconfig-missing", "meaning": "the kubelet has no usable bootstrap kubeconfig, so it has no
credentials to join with", "advice": "Run the join or the install again, and read why it did not write the file that
the line names.", "patterns": ["unable to load bootstrap kubeconfig", "failed to run kubelet*invalid kubeconfig",
"failed to run kubelet*no client provided, cannot use webhook", "failed to run kubelet*invalid configuration: no"],
"where": 135, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": ["server.go:*] started
kubelet", "successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": true},
{"code": "kubelet-certificate-unreadable", "meaning": "the kubelet's certificate or key file is empty or damaged",
"advice": "Remove the damaged files in /var/lib/kubelet/pki, and restart the kubelet.", "patterns": ["could not convert
data from*into cert/key pair", "failed to initialize client certificate manager", "failed to find any PEM data in"],
"where": 135, "stops": "start", "depth": 0, "permanent": false, "unless": [], "healed_by": ["server.go:*] started
kubelet", "successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": false},
{"code": "kubelet-standalone", "meaning": "the kubelet runs standalone, without --kubeconfig and
--bootstrap-kubeconfig, so it never asks to join", "advice": "On the host: systemctl cat kubelet. Restore the drop-in
that gives it these flags (10-kubeadm.conf).", "patterns": ["no API server defined - no node status update will be
sent", "kubelet is running in standalone mode", "standalone mode, no API client"], "where": 1, "stops": "registration",
"depth": 0, "permanent": false, "unless": [], "healed_by": ["adding apiserver pod source", "watching apiserver",
"successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
true},
{"code": "iptables-unusable", "meaning": "iptables does not work on the host: a kernel module is missing, or the legacy
and nftables modes are mixed", "advice": "Load ip_tables, iptable_nat and the xt_ modules, or use the iptables mode
(nft or legacy) that the kernel has.", "patterns": ["can't initialize iptables table", "table * is incompatible, use
nft tool", "could not fetch rule set generation id", "iptables*failed to initialize nft", "iptables*couldn't load
match", "iptables*not supported, missing kernel module", "iptables*unknown option --", "iptables is not available on
this host", "iptables is not supported for primary IP family", "no iptables support for primary IP family"], "where":
247, "stops": "network", "depth": 0, "permanent": false, "unless": ["ip6tables"], "healed_by": [], "must_last": true},
{"code": "conntrack-sysctl-denied", "meaning": "kube-proxy may not set the kernel's conntrack size, as on a node that
is a container", "advice": "Set conntrack.maxPerCore to 0 in kube-proxy's config.", "patterns": ["nf_conntrack_max:
permission denied", "nf_conntrack/parameters/hashsize:"], "where": 16, "stops": "network", "depth": 0, "permanent":
true, "unless": [], "healed_by": [], "must_last": false},
{"code": "ipv6-disabled", "meaning": "IPv6 is disabled on the host, and the network plugin needs it", "advice": "Take
ipv6.disable=1 off the kernel's command line, or turn IPv6 off in the plugin.", "patterns": ["socket: address family
not supported by protocol", "ip6tables*address family not supported by protocol", "/proc/sys/net/ipv6/*no such file or
directory"], "where": 247, "stops": "pods", "depth": 1, "permanent": false, "unless": ["level=warning"], "healed_by":
[], "must_last": true},
{"code": "ipvs-unusable", "meaning": "kube-proxy cannot use IPVS: the ip_vs kernel modules or ipset are missing",
"advice": "Load ip_vs, ip_vs_rr and nf_conntrack, or use the iptables mode.", "patterns": ["can't use the IPVS
proxier", "IPVS proxier will not be used because"], "where": 16, "stops": "network", "depth": 0, "permanent": false,
"unless": [], "healed_by": [], "must_last": false},
{"code": "bridge-netfilter-missing", "meaning": "the kernel module br_netfilter is not loaded, so bridged traffic
bypasses iptables", "advice": "Run modprobe br_netfilter, add it to /etc/modules-load.d, and set
net.bridge.bridge-nf-call-iptables=1.", "patterns": ["failed to check br_netfilter",
"FileContent--proc-sys-net-bridge-bridge-nf-call-iptables]: *"], "where": 151, "stops": "network", "depth": 0,
"permanent": true, "unless": ["[WARNING"], "healed_by": [], "must_last": false},
{"code": "ip-forwarding-off", "meaning": "IP forwarding is off on the host (net.ipv4.ip_forward)", "advice": "Set
net.ipv4.ip_forward=1 in /etc/sysctl.d, and run sysctl --system.", "patterns": ["ip_forward contents are not set to 1",
"net/ipv4/ip_forward=0, it must be set to 1", "cannot enable IP Forwarding via sysctl"], "where": 151, "stops":
"network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "conntrack-full", "meaning": "the kernel's conntrack table is full, so packets are dropped", "advice": "Raise
net.netfilter.nf_conntrack_max.", "patterns": ["nf_conntrack: table full"], "where": 8, "stops": "traffic", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "firewall-rejects-pods", "meaning": "the host's firewall (firewalld or ufw) rejects traffic of the pod network
or its overlay", "advice": "Trust the pod network's interfaces, and open the overlay's UDP port (4789, 8472 or 6081).",
"patterns": ["_REJECT: IN=flannel", "_REJECT: IN=cni", "_REJECT: IN=cali", "_REJECT: IN=vxlan", "_REJECT: IN=tun",
"_REJECT: IN=ovn", "_REJECT: *DPT=4789", "_REJECT: *DPT=8472", "_REJECT: *DPT=6081", "[UFW BLOCK] IN=flannel", "[UFW
BLOCK] IN=cni", "[UFW BLOCK] IN=cali", "[UFW BLOCK] *DPT=4789", "[UFW BLOCK] *DPT=8472"], "where": 8, "stops":
"traffic", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "firewall-rejects-kubelet", "meaning": "the host's firewall rejects connections to the kubelet's port 10250",
"advice": "Open TCP port 10250 to the control plane.", "patterns": ["_REJECT: *DPT=10250", "[UFW BLOCK] *DPT=10250"],
"where": 8, "stops": "serving", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "port-in-use", "meaning": "another process already listens on a port that is needed", "advice": "On the host:
ss -ltnp. Stop the other program, such as a second kubelet, k3s or microk8s.", "patterns": ["bind: address already in
use", "[ERROR Port-"], "where": 151, "stops": "any", "depth": 0, "permanent": false, "unless": ["can't open port",
"skipping this nodePort"], "healed_by": [], "must_last": true},
{"code": "localhost-unresolved", "meaning": "the host cannot resolve the name localhost: /etc/hosts lacks it",
"advice": "Add \"127.0.0.1 localhost\" to /etc/hosts.", "patterns": ["lookup localhost*no such host"], "where": 151,
"stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "dhcp-failing", "meaning": "an interface of the host gets no address from DHCP", "advice": "Check the DHCP
server and the VLAN, or give the interface a static address.", "patterns": ["IP configuration could not be reserved"],
"where": 4, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "address-duplicate", "meaning": "another machine already uses the host's IP address (duplicate address)",
"advice": "Give each machine an address of its own.", "patterns": ["cannot be configured because it is already in use
in the network by host", "IPv6 duplicate address * detected"], "where": 140, "stops": "any", "depth": 0, "permanent":
false, "unless": ["eth0: IPv6 duplicate address fe80"], "healed_by": [], "must_last": false},
{"code": "registry-unauthorized", "meaning": "the registry refuses the pull: the pull secret or credentials are
missing, wrong or expired", "advice": "Check the pull secret in /var/lib/kubelet/config.json, or the node's cloud role,
with crictl pull on the host.", "patterns": ["unauthorized: authentication required", "unauthorized: access to the
requested resource is not authorized", "invalid username/password", "unable to retrieve auth token", "no basic auth
credentials", "pull access denied", "requested access to the resource is denied", "failed to authorize: failed to
fetch", "pull*401 Unauthorized", "pull*403 Forbidden", "pull*403 (Forbidden)", "reading manifest*unauthorized"],
"where": 247, "stops": "images", "depth": 0, "permanent": false, "unless": ["dial tcp", "x509:", "error authorizing
context", "toomanyrequests"], "healed_by": [], "must_last": false},
{"code": "registry-untrusted", "meaning": "the host does not trust the registry's TLS certificate: a mirror's or
proxy's CA is missing, or its name is wrong", "advice": "Add the CA to the host's trust store (additionalTrustBundle on
OpenShift), and restart the runtime.", "patterns": ["/v2/*x509: certificate signed by unknown authority", "/v2/*x509:
certificate is valid for", "/v2/*x509: certificate relies on legacy Common Name", "/v2/*x509: cannot validate
certificate", "pull*image*x509: certificate signed by unknown authority"], "where": 247, "stops": "images", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "registry-not-tls", "meaning": "the registry speaks plain HTTP, and the runtime is not told that it is
insecure", "advice": "Give the registry a certificate, or mark it insecure in registries.conf or hosts.toml.",
"patterns": ["/v2/*server gave HTTP response to HTTPS client"], "where": 247, "stops": "images", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "registry-name-unresolved", "meaning": "DNS on the host does not resolve the registry's name", "advice":
"Check /etc/resolv.conf on the host. Without internet access, set a mirror or a proxy.", "patterns": ["/v2/*lookup *no
such host", "pull*image*lookup *no such host"], "where": 247, "stops": "images", "depth": 0, "permanent": false,
"unless": ["proxyconnect"], "healed_by": [], "must_last": true},
{"code": "registry-unreachable", "meaning": "the host cannot reach the image registry: it lacks a route, a proxy or a
mirror, or a firewall blocks it", "advice": "On the host: curl -v https://REGISTRY/v2/. Give the runtime its proxy
settings or a mirror.", "patterns": ["/v2/*i/o timeout", "/v2/*connect: connection refused", "/v2/*connect: connection
timed out", "/v2/*no route to host", "/v2/*network is unreachable", "/v2/*TLS handshake timeout", "/v2/*connection
reset by peer", "/v2/*request canceled while waiting for connection", "pull*image*dial tcp"], "where": 247, "stops":
"images", "depth": 1, "permanent": false, "unless": ["lookup", "proxyconnect"], "healed_by": [], "must_last": true},
{"code": "registry-rate-limited", "meaning": "the registry's rate limit refuses the pull (429 Too Many Requests)",
"advice": "Log in to the registry, or pull through a mirror.", "patterns": ["toomanyrequests:", "pull*429 Too Many
Requests"], "where": 247, "stops": "images", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "registry-failing", "meaning": "the image registry answers with a server error", "advice": "Check the registry
or the mirror, and any proxy before it.", "patterns": ["pull*500 Internal Server Error", "pull*502 Bad Gateway",
"pull*503 Service Unavailable", "pull*504 Gateway Time"], "where": 231, "stops": "images", "depth": 1, "permanent":
false, "unless": [], "healed_by": [], "must_last": true},
{"code": "image-not-found", "meaning": "the registry or mirror does not hold the image: its tag or digest is wrong, was
removed or was never mirrored", "advice": "Mirror the image, or correct its name.", "patterns": ["manifest unknown",
"failed to resolve reference *: not found", "manifest for * not found", "name unknown:"], "where": 247, "stops":
"images", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "image-signature-rejected", "meaning": "the host's signature policy (policy.json) rejects the image",
"advice": "Check /etc/containers/policy.json and its keys, and the cluster's allowed registries.", "patterns": ["source
image rejected", "is rejected by policy", "SignatureValidationFailed"], "where": 247, "stops": "images", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "image-name-ambiguous", "meaning": "the image has a short name, and the runtime does not know which registry
it means", "advice": "Give the image's full name, or set unqualified-search-registries in registries.conf.",
"patterns": ["did not resolve to an alias", "short name mode is enforcing", "short-name resolution enforced"], "where":
231, "stops": "images", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "sandbox-image-failing", "meaning": "the runtime cannot pull the sandbox (pause) image, so no pod can start",
"advice": "Set sandbox_image or pause_image to an image that the host can pull.", "patterns": ["failed to get sandbox
image", "failed pulling image *pause", "error creating pod sandbox*initializing source docker://"], "where": 231,
"stops": "images", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "image-damaged", "meaning": "an image's layer arrives damaged or cannot be unpacked", "advice": "Remove the
image and pull it again. Check the mirror and any caching proxy.", "patterns": ["unexpected commit digest", "digest did
not match, expected", "failed to extract layer", "error processing tar file"], "where": 231, "stops": "images",
"depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "wrong-architecture", "meaning": "the image is not built for the host's CPU architecture", "advice": "Use an
image, or a release payload, that has the host's architecture.", "patterns": ["no matching manifest for", "no match for
platform in manifest", "no image found in * for architecture"], "where": 247, "stops": "images", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "signature-policy-missing", "meaning": "the host has no signature policy, without which CRI-O pulls no image",
"advice": "Install the package containers-common, which has /etc/containers/policy.json.", "patterns":
["/etc/containers/policy.json: no such file"], "where": 231, "stops": "images", "depth": 0, "permanent": false,
"unless": [], "healed_by": [], "must_last": false},
{"code": "config-server-untrusted", "meaning": "the host does not trust the machine config server's certificate (port
22623): its Ignition file is stale or another cluster's", "advice": "Take a fresh worker.ign from the secret
worker-user-data in openshift-machine-api.", "patterns": [":22623/config*x509:"], "where": 143, "stops": "start",
"depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "config-server-unreachable", "meaning": "the host cannot fetch its Ignition config from the machine config
server (port 22623)", "advice": "Check DNS for api-int, and that the load balancer and the firewall pass port 22623.",
"patterns": [":22623/config*dial tcp", ":22623/config*EOF", "port 22623*connection refused", "port 22623*timed out"],
"where": 143, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "config-server-failing", "meaning": "the machine config server answers Ignition with an error: the pool has no
rendered config, or the Ignition version is wrong", "advice": "Read the log of a machine-config-server pod, and check
the pool's status.", "patterns": ["ignition*GET result: Internal Server Error", "ignition*unsupported config version"],
"where": 143, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "ignition-config-invalid", "meaning": "the Ignition config cannot be parsed: its version does not fit the
host's image, or it is damaged", "advice": "Use a boot image and an Ignition version that go with the cluster's
release.", "patterns": ["parsing Ignition config failed", "failed to parse Ignition config", "failed to fetch config:
config is not valid"], "where": 220, "stops": "start", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "package-install-failing", "meaning": "the host's package manager cannot find or install the node's packages",
"advice": "Enable the repositories of the cluster's version, and check the host's subscription.", "patterns": ["no
package *cri-o* available", "no package *openshift-* available", "nothing provides * needed by", "failed to download
metadata for repo", "unable to locate package kube", "could not get lock /var/lib/dpkg"], "where": 132, "stops":
"start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "version-skew", "meaning": "the kubelet's or the plugin's version does not fit the API server's (version
skew)", "advice": "Install the cluster's own Kubernetes version on the host.", "patterns": ["failed to list
*v1.CSIDriver: the server could not find the requested resource", "failed to list *v1beta1.CSIDriver: the server could
not find the requested resource", "failed to list *v1.RuntimeClass: the server could not find the requested resource",
"failed to list *v1beta1.RuntimeClass: the server could not find the requested resource", "CSINode annotation*the
server could not find the requested resource", "cannot create certificate signing request: the server could not find
the requested resource", "this version of kubeadm only supports deploying clusters", "configmaps kubelet-config-1.* is
forbidden", "the kubelet version is higher than the control plane version"], "where": 247, "stops": "any", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "join-leftovers", "meaning": "files of an earlier join are still on the host, so kubeadm stops", "advice":
"Run kubeadm reset on the host, then join again.", "patterns": ["[ERROR FileAvailable-", "[ERROR DirAvailable-"],
"where": 135, "stops": "start", "depth": 0, "permanent": false, "unless": [], "healed_by": ["successfully registered
node", "node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "join-preflight-failed", "meaning": "a preflight check of kubeadm join failed", "advice": "Mend what the line
names, and join again.", "patterns": ["[ERROR *]:"], "where": 132, "stops": "start", "depth": 1, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "join-failed", "meaning": "kubeadm join failed", "advice": "Mend what the line names, run kubeadm reset, and
join again.", "patterns": ["error execution phase"], "where": 132, "stops": "start", "depth": 1, "permanent": false,
"unless": ["some fatal errors occurred"], "healed_by": ["successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": false},
{"code": "cgroup-driver-mismatch", "meaning": "the kubelet and the container runtime use different cgroup drivers
(systemd and cgroupfs)", "advice": "Set both to systemd: cgroupDriver in the kubelet's config, and SystemdCgroup or
cgroup_manager in the runtime's.", "patterns": ["cgroup driver: * is different from", "expected cgroupsPath to be of
format", "did not receive slice as parent", "cgroupfs manager conmon cgroup", "cgroup-parent for systemd cgroup should
be a valid slice", "cri-o configured with cgroupfs cgroup manager, but received systemd slice"], "where": 231, "stops":
"any", "depth": 0, "permanent": true, "unless": [], "healed_by": [], "must_last": false},
{"code": "cgroup-version-unsupported", "meaning": "the host's cgroup version (v1 or v2) is not the one that this
kubelet needs", "advice": "Boot with the right systemd.unified_cgroup_hierarchy. Kubernetes 1.35 needs cgroup v2, or
failCgroupV1: false.", "patterns": ["kubelet is configured to not run on a host using cgroup v1", "failed to run
kubelet*mountpoint for cpu not found", "cgroups: cgroup mountpoint does not exist", "cgroups: cannot found cgroup mount
destination"], "where": 135, "stops": "start", "depth": 0, "permanent": true, "unless": [], "healed_by": ["server.go:*]
started kubelet", "successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "cgroup-controller-missing", "meaning": "a cgroup controller that the kubelet needs (memory, cpu, cpuset or
pids) is not enabled in the kernel", "advice": "Enable it on the kernel's command line, such as cgroup_enable=memory,
and reboot.", "patterns": ["following Cgroup subsystem not mounted", "failed to find memory cgroup", "failed to find
cpuset cgroup", "missing required cgroups", "CGROUPS_MEMORY: missing", "failed to start ContainerManager*missing
controllers", "failed to find subsystem mount for required subsystem"], "where": 231, "stops": "any", "depth": 0,
"permanent": true, "unless": ["level=warning"], "healed_by": [], "must_last": false},
{"code": "cgroup-setup-failing", "meaning": "the kubelet cannot set up the pods' cgroups", "advice": "Check the cgroup
driver, the reserved cgroups in the kubelet's config, and systemd's version.", "patterns": ["failed to start
ContainerManager*cgroup", "failed to initialize top level QOS containers", "failed to start ContainerManager*cannot set
property", "invalid configuration: cgroup-root", "failed to initialise top level QOS containers"], "where": 97,
"stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "selinux-denial", "meaning": "SELinux denies the kubelet, the runtime or the network an action", "advice": "On
the host: ausearch -m avc -ts boot. Update container-selinux, and run restorecon on the path.", "patterns": ["avc: *
denied * comm=kubelet* permissive=0", "avc: * denied * name=kubelet* permissive=0", "avc: * denied * name=hyperkube*
permissive=0", "avc: * denied * name=kubens* permissive=0", "avc: * denied * comm=crio* permissive=0", "avc: * denied *
comm=runc* permissive=0", "avc: * denied * comm=crun* permissive=0", "avc: * denied * comm=containerd* permissive=0",
"avc: * denied * comm=conmon* permissive=0", "avc: * denied * comm=ovs* permissive=0", "avc: * denied *
comm=NetworkManager* permissive=0", "avc: * denied * comm=nm-dispatcher* permissive=0"], "where": 140, "stops": "any",
"depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "selinux-policy-stale", "meaning": "the host's SELinux policy lacks a type that the kubelet or the containers
are labelled with", "advice": "Update container-selinux and rebuild the policy with semodule -B. Local changes can keep
an old policy in use.", "patterns": ["SELinux: *context *kubelet_exec_t* is not valid", "SELinux: *context
*container_runtime_exec_t* is not valid", "/proc/self/attr/keycreate: invalid argument", "/proc/self/attr/keycreate:
permission denied", "/proc/thread-self/attr/exec: invalid argument"], "where": 239, "stops": "any", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "apparmor-failing", "meaning": "AppArmor is on, and its parser or a profile is missing or fails", "advice":
"Install the apparmor package on the host, and restart the runtime.", "patterns": ["apparmor_parser*executable file not
found", "apparmor failed to apply profile", "apparmor profile not found", "cannot enforce AppArmor"], "where": 231,
"stops": "pods", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "kernel-module-missing", "meaning": "a kernel module that is needed is not installed, or not built for the
running kernel", "advice": "Install the kernel's extra modules, and reboot into the kernel that they are for.",
"patterns": ["modprobe: FATAL: Module * not found", "modprobe: ERROR: could not insert", "generic netlink family
ovs_datapath does not exist"], "where": 151, "stops": "any", "depth": 1, "permanent": false, "unless":
["nf_conntrack_ipv4", "module configs", "module aufs", "module ip_vs"], "healed_by": [], "must_last": true},
{"code": "kernel-unsupported", "meaning": "the host's kernel is too old, or lacks a feature that is needed", "advice":
"Boot a newer kernel.", "patterns": ["kernel version: NOT OK", "minimal supported kernel version is", "requirements
failed*require support for", "BPF system config check: NOT OK", "FATAL: kernel too old", "[ERROR SystemVerification]:
unsupported kernel release"], "where": 151, "stops": "any", "depth": 0, "permanent": true, "unless": ["level=warning"],
"healed_by": [], "must_last": false},
{"code": "swap-enabled", "meaning": "swap is on, and the kubelet refuses to run with it", "advice": "Run swapoff -a,
and take swap out of /etc/fstab and zram. Or set failSwapOn: false.", "patterns": ["running with swap on is not
supported"], "where": 135, "stops": "start", "depth": 0, "permanent": true, "unless": [], "healed_by": ["server.go:*]
started kubelet", "successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "kubelet-flag-unknown", "meaning": "the kubelet is given a flag that its version does not know or accept",
"advice": "Take the flag out of the unit's drop-ins and kubeadm-flags.env, or install the kubelet version that the
cluster expects.", "patterns": ["failed to parse kubelet flag", "unknown flag: --", "invalid argument * for --* flag",
"flag provided but not defined"], "where": 1, "stops": "start", "depth": 0, "permanent": true, "unless": ["probe"],
"healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": false},
{"code": "kubelet-feature-gate-unknown", "meaning": "a feature gate is unknown to this version, or can no longer be
changed", "advice": "Remove the feature gate from the config, or install the version that the cluster expects.",
"patterns": ["unrecognized feature gate", "cannot set feature gate*locked to"], "where": 17, "stops": "start", "depth":
0, "permanent": true, "unless": ["feature_gate.go:", "] unrecognized feature gate"], "healed_by": ["server.go:*]
started kubelet", "successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "kubelet-config-missing", "meaning": "the kubelet's config file is missing: kubeadm join or the install did
not get as far as writing it", "advice": "Read the output of the join or the install on the host.", "patterns":
["failed to load kubelet config file*no such file or directory"], "where": 1, "stops": "start", "depth": 1,
"permanent": false, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node
was previously registered", "node * was previously registered"], "must_last": true},
{"code": "kubelet-config-invalid", "meaning": "the kubelet's configuration is invalid", "advice": "Correct the field
that the line names, in the config file or in the KubeletConfig that it comes from.", "patterns": ["failed to validate
kubelet configuration", "failed to load kubelet config file*failed to decode", "failed to load kubelet config file*was
empty", "failed to merge kubelet configs", "-reserved value failed to parse", "is not a subset of online-cpus", "failed
to run kubelet*unsupported eviction signal", "failed to run kubelet*invalid eviction threshold", "failed to construct
kubelet dependencies: cipher suite", "failed to construct kubelet dependencies: unknown tls version"], "where": 1,
"stops": "start", "depth": 0, "permanent": true, "unless": [], "healed_by": ["server.go:*] started kubelet",
"successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
false},
{"code": "kubelet-reserves-too-much", "meaning": "the kubelet is told to reserve more memory, CPU or disk than the host
has", "advice": "Lower systemReserved, kubeReserved and the eviction thresholds, or use a larger host.", "patterns":
["invalid Node Allocatable configuration", "is not equal to the value * determined by Node Allocatable"], "where": 1,
"stops": "start", "depth": 0, "permanent": true, "unless": [], "healed_by": [], "must_last": false},
{"code": "kubelet-checkpoint-stale", "meaning": "the CPU or memory manager's state file (checkpoint) is of another
policy or other hardware", "advice": "Remove /var/lib/kubelet/cpu_manager_state and memory_manager_state, and restart
the kubelet.", "patterns": ["could not restore state from checkpoint", "doesn't match with CPUs in state", "the
expected machine state is different from the real one", "please drain node and remove policy state file"], "where": 1,
"stops": "start", "depth": 0, "permanent": true, "unless": [], "healed_by": [], "must_last": false},
{"code": "kernel-defaults-differ", "meaning": "the kubelet has protectKernelDefaults, and a sysctl of the host has
another value than it needs", "advice": "Set the sysctl that the line names in /etc/sysctl.d, and run sysctl
--system.", "patterns": ["invalid kernel flag"], "where": 1, "stops": "start", "depth": 0, "permanent": true, "unless":
[], "healed_by": [], "must_last": false},
{"code": "credential-provider-missing", "meaning": "the kubelet's image credential provider, or its config, is not on
the host", "advice": "Install the provider's package, such as ecr-credential-provider, or remove the
--image-credential-provider flags.", "patterns": ["failed to register CRI auth plugins", "plugin binary directory * did
not exist", "plugin binary executable * did not exist"], "where": 1, "stops": "start", "depth": 0, "permanent": true,
"unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": false},
{"code": "resolv-conf-missing", "meaning": "the DNS file (resolv.conf) that the kubelet is set to use does not exist,
as when systemd-resolved is off", "advice": "Start systemd-resolved, or set resolvConf in the kubelet's config to
/etc/resolv.conf.", "patterns": ["open /*resolv.conf: no such file or directory"], "where": 231, "stops": "any",
"depth": 0, "permanent": false, "unless": ["/var/lib/docker/containers/", "/sandboxes/"], "healed_by": [], "must_last":
true},
{"code": "wrong-architecture", "meaning": "a program is built for another CPU architecture or level, or is damaged",
"advice": "Use the build for the host's architecture. In a VM, pass the host's CPU model through.", "patterns": ["exec
format error", "cannot execute binary file", "CPU does not support x86-64-v", "can only be run on AMD64 processors with
v"], "where": 255, "stops": "any", "depth": 0, "permanent": false, "unless": ["modprobe", "insmod"], "healed_by": [],
"must_last": true},
{"code": "kubelet-filesystem-unknown", "meaning": "the kubelet cannot find the device or filesystem of its root
directory, as on btrfs, ZFS, tmpfs or overlay", "advice": "Put /var/lib/kubelet on ext4 or xfs.", "patterns": ["failed
to get rootfs info"], "where": 1, "stops": "start", "depth": 1, "permanent": false, "unless": ["unable to find data"],
"healed_by": [], "must_last": true},
{"code": "kubelet-in-container", "meaning": "the kubelet is denied /dev/kmsg or /proc/sys, as in an LXC or other
unprivileged container", "advice": "Give the container /dev/kmsg and a writable /proc/sys, or use the feature gate
KubeletInUserNamespace.", "patterns": ["failed to run kubelet*open /dev/kmsg", "failed to start OOM watcher", "failed
to start ContainerManager*open /proc/sys/"], "where": 1, "stops": "start", "depth": 0, "permanent": true, "unless": [],
"healed_by": [], "must_last": false},
{"code": "kubelet-metrics-failing", "meaning": "the kubelet's cAdvisor cannot read the host's cgroups or filesystems,
so the kubelet does not become ready", "advice": "Check that the kubelet's version knows this kernel and its cgroup
version.", "patterns": ["failed to start cAdvisor", "failed to get rootfs info: unable to find data"], "where": 1,
"stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "rendered-config-missing", "meaning": "the rendered MachineConfig that the node refers to is not found in the
cluster", "advice": "Set the node's currentConfig and desiredConfig annotations to the pool's config, and touch
/run/machine-config-daemon-force on the host.", "patterns": ["machineconfig* rendered-* not found", "missing
MachineConfig rendered-"], "where": 116, "stops": "machine_config", "depth": 0, "permanent": false, "unless":
["render_controller", "node_controller", "status.go"], "healed_by": ["validated on-disk state", "in desired config",
"completing update to target"], "must_last": true},
{"code": "machine-config-drift", "meaning": "a file on the host differs from its MachineConfig (config drift)",
"advice": "Restore the file that the line names, or touch /run/machine-config-daemon-force on the host.", "patterns":
["content mismatch for file", "mode mismatch for file", "unexpected on-disk state validating against"], "where": 116,
"stops": "machine_config", "depth": 0, "permanent": false, "unless": ["expected target osImageURL"], "healed_by":
["validated on-disk state", "in desired config", "completing update to target"], "must_last": false},
{"code": "os-image-mismatch", "meaning": "the host runs another OS image than its MachineConfig names (osImageURL): the
OS update did not apply, or was rolled back", "advice": "On the host: rpm-ostree status; journalctl -b -1 -u
ostree-finalize-staged", "patterns": ["expected target osImageURL"], "where": 116, "stops": "machine_config", "depth":
0, "permanent": false, "unless": [], "healed_by": ["validated on-disk state", "in desired config", "completing update
to target"], "must_last": false},
{"code": "os-update-failing", "meaning": "the host cannot fetch or apply its OS image or kernel arguments with
rpm-ostree", "advice": "On the host: journalctl -u machine-config-daemon-firstboot -u rpm-ostreed. Check the pull
secret, the proxy and the boot image's age.", "patterns": ["failed to update OS to", "error running rpm-ostree", "error
running*rpm-ostree rebase", "failed to run command oc*image extract", "failed to extract*os image",
"ostree-finalize-staged*error", "ostree-finalize-staged.service failed"], "where": 116, "stops": "any", "depth": 1,
"permanent": false, "unless": [], "healed_by": ["validated on-disk state", "in desired config", "completing update to
target"], "must_last": false},
{"code": "os-packages-conflict", "meaning": "rpm-ostree cannot resolve the packages or extensions that it must
install", "advice": "Disable the host's extra yum repositories, and remove layered packages that conflict.",
"patterns": ["could not depsolve transaction", "error: packages not found", "error: updating rpm-md repo"], "where":
116, "stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": ["validated on-disk state", "in desired
config", "completing update to target"], "must_last": false},
{"code": "node-annotations-missing", "meaning": "the machine config daemon finds no initial config: the Node was made
again, or not set up from the config server", "advice": "Set the node's currentConfig, desiredConfig and state
annotations, or install the host again.", "patterns": ["node-annotations.json: no such file or directory"], "where":
84, "stops": "machine_config", "depth": 0, "permanent": false, "unless": [], "healed_by": ["validated on-disk state",
"in desired config", "completing update to target"], "must_last": false},
{"code": "machine-config-unreconcilable", "meaning": "the MachineConfig changes something that the daemon cannot change
on a running host", "advice": "Undo that change in the MachineConfig, or install the host again.", "patterns": ["can't
reconcile config"], "where": 116, "stops": "machine_config", "depth": 0, "permanent": false, "unless": [], "healed_by":
["validated on-disk state", "in desired config", "completing update to target"], "must_last": false},
{"code": "machine-config-unit-failing", "meaning": "the machine config daemon cannot enable a systemd unit, as when its
package is not installed", "advice": "Install the unit that the line names, or take it out of the MachineConfig.",
"patterns": ["error enabling unit", "failed to enable unit: unit file * does not exist"], "where": 116, "stops": "any",
"depth": 0, "permanent": false, "unless": [], "healed_by": ["validated on-disk state", "in desired config", "completing
update to target"], "must_last": false},
{"code": "ovs-no-default-route", "meaning": "ovs-configuration finds no interface with a default route (gateway), so it
cannot build br-ex", "advice": "Give the host a default gateway, and restart ovs-configuration.", "patterns": ["ERROR:
Unable to find default gateway interface"], "where": 4, "stops": "start", "depth": 0, "permanent": false, "unless": [],
"healed_by": ["finished configures OVS", "started configures OVS", "ovs-configuration.service: succeeded"],
"must_last": true},
{"code": "ovs-connection-failing", "meaning": "ovs-configuration cannot move the host's interface to br-ex:
NetworkManager lacks its connection, or cannot bring it up", "advice": "On the host: nmcli connection; journalctl -u
NetworkManager. Check DHCP, bonds and VLANs on that interface.", "patterns": ["ERROR: Cannot bring up connection",
"ERROR: cannot find connection for interface", "ERROR: Cannot bring up any slave interface", "ERROR: unable to
determine vlan", "ERROR: Failed to activate ovs-if-br-ex", "conn file after cloning from"], "where": 4, "stops":
"start", "depth": 0, "permanent": false, "unless": ["+ echo"], "healed_by": ["finished configures OVS", "started
configures OVS", "ovs-configuration.service: succeeded"], "must_last": false},
{"code": "ovs-configuration-failed", "meaning": "ovs-configuration failed, so the bridge br-ex is missing and the
kubelet does not start", "advice": "On the host: journalctl -u ovs-configuration", "patterns": ["configure-ovs exited
with error", "ovs-configuration.service: Failed with result"], "where": 4, "stops": "start", "depth": 2, "permanent":
false, "unless": [], "healed_by": ["finished configures OVS", "started configures OVS", "ovs-configuration.service:
succeeded"], "must_last": false},
{"code": "ovs-plugin-missing", "meaning": "NetworkManager lacks its Open vSwitch plugin (NetworkManager-ovs), or is not
running", "advice": "Install NetworkManager-ovs, and restart NetworkManager.", "patterns": ["NetworkManager plugin for
ovs-* unavailable", "Error: NetworkManager is not running"], "where": 4, "stops": "start", "depth": 0, "permanent":
false, "unless": [], "healed_by": [], "must_last": false},
{"code": "ovs-not-running", "meaning": "Open vSwitch (ovsdb-server or ovs-vswitchd) is not running on the host",
"advice": "On the host: systemctl status openvswitch ovsdb-server ovs-vswitchd", "patterns": ["openvswitch/db.sock:
database connection failed", "openvswitch/db.sock: connect: no such file", "openvswitch/db.sock: connect: connection
refused", "ovsdb-server.service: Failed with result", "ovs-vswitchd.service: Failed with result"], "where": 151,
"stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "ovs-permission-denied", "meaning": "Open vSwitch cannot use its own files: their owner or its user is wrong",
"advice": "Give /etc/openvswitch and /var/run/openvswitch to the user openvswitch, and restart it.", "patterns":
["/etc/openvswitch/*permission denied", "chown: invalid user: openvswitch", "chown: invalid group: openvswitch",
"invalid --user option openvswitch", "/run/openvswitch/*permission denied"], "where": 151, "stops": "network", "depth":
0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "mtu-too-small", "meaning": "the MTU of the host's interface is too small for the cluster's overlay MTU",
"advice": "Raise the interface's MTU to that of the other nodes.", "patterns": ["is too small for specified overlay
MTU"], "where": 112, "stops": "network", "depth": 0, "permanent": true, "unless": [], "healed_by": [], "must_last":
false},
{"code": "ovn-gateway-missing", "meaning": "OVN finds no gateway bridge br-ex, default route or address on the host:
ovs-configuration did not finish", "advice": "On the host: journalctl -u ovs-configuration; ip route", "patterns":
["error looking up gw interface", "unable to find default gateway and none provided", "failed to get default gateway
interface", "failed to find IPv4 address on interface", "failed to find IPv6 address on interface", "br-ex*link not
found", "no bridge named br-ex", "multiple gateway interfaces detected"], "where": 16, "stops": "network", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "ovn-subnet-missing", "meaning": "OVN's control plane has given the node no subnet
(k8s.ovn.org/node-subnets)", "advice": "Read the log of ovnkube-control-plane or ovnkube-master, and check that the
cluster network has room.", "patterns": ["timed out waiting for node's: * logical switch"], "where": 16, "stops":
"network", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "ovn-database-unreachable", "meaning": "the node cannot reach OVN's southbound database", "advice": "Open TCP
ports 9641 and 9642 to the control plane, and read the log of the sbdb container.", "patterns": [":9642: connection
attempt failed", ":9642: connection attempt timed out", ":9642*database connection failed", "failed to get the zone
name from the OVN Southbound db server", "timed out waiting for the node zone"], "where": 16, "stops": "network",
"depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "ovn-chassis-conflict", "meaning": "OVN knows this node under another chassis ID: the host was cloned, or
joined before", "advice": "Remove /etc/openvswitch/system-id.conf on a clone, delete the stale chassis or the Node, and
reboot.", "patterns": ["identical values*for index on columns type and ip", "k8s.ovn.org/node-chassis-id cannot be
changed once set"], "where": 48, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": true},
{"code": "ovn-certificate-pending", "meaning": "the OVN or Multus pod gets no client certificate: its own CSR is not
approved", "advice": "Read the log of network-node-identity, which approves the CSRs of system:ovn-node and
system:multus.", "patterns": ["failed to start the node certificate manager", "failed to start the certificate
manager"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last":
true},
{"code": "ovn-webhook-failing", "meaning": "the webhook network-node-identity refuses the node's annotations, or does
not answer", "advice": "Check the pods in openshift-network-node-identity.", "patterns": ["webhook
node.network-node-identity.openshift.io"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless":
[], "healed_by": [], "must_last": true},
{"code": "ovn-port-binding-timeout", "meaning": "ovn-controller does not set up the pod's port in time", "advice":
"Read the log of ovn-controller on the node, and check its connection to the southbound database.", "patterns": ["timed
out waiting for OVS port binding", "timed out waiting for pod flows", "timed out waiting for OVS flows"], "where": 231,
"stops": "pods", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "sdn-subnet-missing", "meaning": "the SDN controller has given the node no HostSubnet", "advice": "Run oc get
hostsubnet, and read the log of sdn-controller. The cluster network may have no room left.", "patterns": ["failed to
get subnet for this host"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by":
[], "must_last": true},
{"code": "sdn-node-ip-wrong", "meaning": "the node's IP is not an address of the host, so the SDN cannot use it",
"advice": "Correct the kubelet's --node-ip, or the host's name in DNS.", "patterns": ["is not a local/private
address"], "where": 16, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last":
false},
{"code": "default-network-not-ready", "meaning": "Multus waits for the default network plugin (OVN or SDN), which has
not written its CNI file", "advice": "Read the log of ovnkube-node or sdn on the node.", "patterns": ["have you checked
that your default network is ready", "timed out waiting for the readiness indicator"], "where": 49, "stops": "network",
"depth": 2, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "sdn-tunnel-failing", "meaning": "Open vSwitch cannot create the SDN's VXLAN port, as when IPv6 is disabled in
the kernel", "advice": "Read the journal of ovs-vswitchd. Take ipv6.disable=1 off the kernel's command line.",
"patterns": ["allocated ofport (-1) did not match request (1)"], "where": 16, "stops": "network", "depth": 1,
"permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "cni-install-denied", "meaning": "the pod may not write its CNI binary or config on the host: the directory's
owner, SELinux or a read-only mount", "advice": "Give /opt/cni/bin and /etc/cni/net.d to root, and check their SELinux
labels.", "patterns": ["cannot create regular file /host*permission denied", "/opt/cni/bin*permission denied",
"/etc/cni/net.d*permission denied", "found no writeable directory", "/opt/cni/bin*read-only file system"], "where": 16,
"stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "flannel-cidr-mismatch", "meaning": "flannel's network does not contain the node's pod CIDR", "advice": "Make
Network in the ConfigMap kube-flannel-cfg the cluster's pod network.", "patterns": ["specified in the flannel net
config doesn't contain"], "where": 16, "stops": "network", "depth": 0, "permanent": true, "unless": [], "healed_by":
[], "must_last": false},
{"code": "flannel-interface-missing", "meaning": "flannel finds no interface to use: the host has no default route, or
lacks the one that --iface names", "advice": "Give the host a default route, or set --iface to an interface that it
has.", "patterns": ["failed to get default interface", "failed to find any valid interface to use", "could not find
valid interface matching", "failed to find interface to use that matches"], "where": 16, "stops": "network", "depth":
0, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "flannel-not-started", "meaning": "flannel has not written /run/flannel/subnet.env: its pod has not started on
the node, or was removed", "advice": "Read the log of kube-flannel. If flannel is gone, remove its file from
/etc/cni/net.d.", "patterns": ["/run/flannel/subnet.env: no such file or directory"], "where": 231, "stops": "pods",
"depth": 2, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "vpc-cni-not-started", "meaning": "the VPC CNI's ipamd does not start: it often lacks IAM permissions, or
cannot reach the API server or EC2", "advice": "Read /var/log/aws-routed-eni/ipamd.log on the host, and check
AmazonEKS_CNI_Policy and kube-proxy.", "patterns": ["failed to connect service :50051", "timed out waiting for IPAM
daemon to start", "127.0.0.1:50051: connect: connection refused", "retrying waiting for IPAM-D"], "where": 247,
"stops": "network", "depth": 2, "permanent": false, "unless": [], "healed_by": ["received own node information from API
server", "all required IPs are available", "successfully copied CNI plugin binary and config file"], "must_last": true},
{"code": "vpc-cni-misconfigured", "meaning": "the VPC CNI lacks an IAM permission, an ENIConfig, or knowledge of this
instance type", "advice": "Attach AmazonEKS_CNI_Policy, make an ENIConfig for the node's zone, or update the VPC CNI.",
"patterns": ["MissingIAMPermissions", "unauthorized operation: failed to call", "eniconfig* not found", "unknown
instance type"], "where": 48, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": true},
{"code": "cni-bridge-stale", "meaning": "the CNI bridge still has the subnet of an earlier join, or of another CNI
config", "advice": "Delete the bridge (ip link delete cni0) and any stray file in /etc/cni/net.d, or reboot the host.",
"patterns": ["already has an IP address different from"], "where": 231, "stops": "pods", "depth": 0, "permanent": true,
"unless": [], "healed_by": [], "must_last": false},
{"code": "pod-addresses-exhausted", "meaning": "the node's pod range has no free IP address: it is exhausted, or IPAM
holds leaked leases", "advice": "Remove stale leases in /var/lib/cni/networks, or enlarge the pool.", "patterns": ["no
IP addresses available in range set", "no IP addresses available in network", "range is full", "AllocateIPConfig
failed: not enough IPs available", "assigned 0 out of * requested", "no more free affine blocks", "no IPs available in
pools", "all CIDR ranges are exhausted", "No more IPs available"], "where": 231, "stops": "pods", "depth": 0,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "pod-cidr-exhausted", "meaning": "the cluster's pod network has no subnet (pod CIDR) left for this node: its
range is exhausted", "advice": "Enlarge the cluster network, or delete Nodes that are gone.", "patterns":
["CIDRNotAvailable", "there are no remaining CIDRs left", "no subnets available", "error allocating network for node"],
"where": 112, "stops": "network", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "pod-cidr-missing", "meaning": "the node has no pod CIDR (PodCIDR): the cluster's range is exhausted, or the
controller manager allocates none", "advice": "Check --allocate-node-cidrs and --cluster-cidr of
kube-controller-manager, and that the range has room for another node.", "patterns": ["pod cidr not assigned",
"required IPv4 PodCIDR not available", "required IPv6 PodCIDR not available", "no podCidr for node", "kubenet does not
have netConfig", "pod CIDR not present in node resource"], "where": 113, "stops": "network", "depth": 0, "permanent":
false, "unless": [], "healed_by": ["received own node information from API server", "all required IPs are available",
"successfully copied CNI plugin binary and config file"], "must_last": true},
{"code": "network-ranges-overlap", "meaning": "the host's own network overlaps the cluster's pod or service CIDR",
"advice": "Move the host to another network, or remove the interface or route that conflicts.", "patterns": ["conflicts
with host network", "node IP * conflicts with cluster network", "node IP * conflicts with service network", "overlaps
with existing route"], "where": 16, "stops": "network", "depth": 1, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "vpc-addresses-exhausted", "meaning": "the VPC CNI has no IP address for the pod: the subnet is exhausted, or
the instance is at its ENI limit", "advice": "Check the subnet's free addresses and the instance type's limits, and
read ipamd.log on the host.", "patterns": ["failed to assign an IP address to container",
"InsufficientFreeAddressesInSubnet", "InsufficientCidrBlocks"], "where": 247, "stops": "pods", "depth": 0, "permanent":
false, "unless": [], "healed_by": [], "must_last": true},
{"code": "host-tool-missing", "meaning": "a tool that the node needs is not installed on the host", "advice": "Install
the package that holds the program that the line names.", "patterns": ["exec: iptables: executable file not found",
"exec: conntrack: executable file not found", "exec: ipset: executable file not found", "exec: mount: executable file
not found", "exec: nft: executable file not found", "[ERROR FileExisting-"], "where": 247, "stops": "any", "depth": 0,
"permanent": false, "unless": ["level=warning"], "healed_by": [], "must_last": true},
{"code": "program-denied", "meaning": "systemd is denied running the program: by SELinux, its file mode or a noexec
mount", "advice": "On the host: ausearch -m avc, and ls -lZ on the program. Mend its label with restorecon.",
"patterns": ["failed at step EXEC spawning*permission denied", "failed to locate executable*permission denied", "failed
to execute *: permission denied"], "where": 135, "stops": "start", "depth": 0, "permanent": true, "unless": [],
"healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": false},
{"code": "program-missing", "meaning": "the program (binary) that the unit runs is not installed, or not at that path",
"advice": "Install its package, or correct ExecStart.", "patterns": ["failed at step EXEC spawning*no such file or
directory", "failed to locate executable*no such file or directory", "kubelet: command not found", "bin/kubelet: no
such file or directory"], "where": 135, "stops": "start", "depth": 0, "permanent": false, "unless": ["failed at step
CHDIR"], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "library-missing", "meaning": "a program needs a shared library, or a version of it, that the host lacks",
"advice": "Update the library that the line names, such as glibc or libseccomp, or use a build for this OS.",
"patterns": ["error while loading shared libraries", "version GLIBC_* not found", "symbol lookup error", "undefined
symbol: seccomp"], "where": 151, "stops": "any", "depth": 0, "permanent": true, "unless": [], "healed_by":
["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": false},
{"code": "environment-file-missing", "meaning": "an environment file that the unit needs is missing, so an earlier step
of the host's set-up did not run", "advice": "On the host: systemctl cat UNIT, and find which step writes its
EnvironmentFile.", "patterns": ["failed to load environment files"], "where": 135, "stops": "start", "depth": 1,
"permanent": false, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node
was previously registered", "node * was previously registered"], "must_last": true},
{"code": "unit-masked", "meaning": "a unit that the node needs is masked or not installed", "advice": "Install or
unmask the unit that the line names.", "patterns": ["unit kubelet.service is masked", "unit kubelet.service not found",
"unit crio.service not found", "unit crio.service is masked", "unit containerd.service not found", "unit
containerd.service is masked", "unit docker.service not found", "unit openvswitch.service not found"], "where": 135,
"stops": "start", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "fips-mismatch", "meaning": "the host's FIPS mode does not fit the cluster or the program", "advice": "Install
the host in the same FIPS mode as the cluster.", "patterns": ["detected change to FIPS flag", "FIPS mode is enabled,
but", "FIPS mode requested * but not available"], "where": 255, "stops": "any", "depth": 0, "permanent": true,
"unless": [], "healed_by": [], "must_last": false},
{"code": "unit-file-invalid", "meaning": "systemd refuses a unit's file or drop-in, which has a bad setting", "advice":
"On the host: systemd-analyze verify UNIT. Correct the file, or the MachineConfig that writes it.", "patterns":
[".service: Service has *. Refusing.", "has a bad unit file setting", "unit configuration has fatal error",
".service:*executable path is not absolute:"], "where": 135, "stops": "start", "depth": 0, "permanent": false,
"unless": [], "healed_by": ["systemd[1]: Started", "systemd[1]: Finished"], "must_last": true},
{"code": "program-cannot-run", "meaning": "systemd cannot run the unit's program: it is not installed at that path, or
may not be executed", "advice": "Compare the unit's ExecStart with where the program is, and check its mode and SELinux
label.", "patterns": ["code=exited, status=203/EXEC"], "where": 135, "stops": "start", "depth": 2, "permanent": false,
"unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously
registered", "node * was previously registered"], "must_last": true},
{"code": "working-directory-missing", "meaning": "the unit's working directory does not exist", "advice": "Create the
folder that WorkingDirectory names in the unit, which is often /var/lib/kubelet.", "patterns": ["failed at step CHDIR",
"code=exited, status=200/CHDIR"], "where": 135, "stops": "start", "depth": 0, "permanent": false, "unless": [],
"healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": true},
{"code": "node-name-not-in-certificate", "meaning": "the kubelet registers under another node name than the one in its
certificate (hostname mismatch)", "advice": "Make the hostname, --hostname-override and the cloud provider's name
agree, remove /var/lib/kubelet/pki, and restart the kubelet.", "patterns": ["is forbidden: node * cannot modify node",
"is not allowed to modify node"], "where": 1, "stops": "registration", "depth": 0, "permanent": true, "unless": [],
"healed_by": ["successfully registered node", "node was previously registered", "node * was previously registered"],
"must_last": false},
{"code": "node-name-not-in-certificate", "meaning": "the kubelet's node name is not the one in its certificate: the
hostname has changed", "advice": "Restore the hostname, or remove /var/lib/kubelet/pki and let the kubelet bootstrap
again.", "patterns": ["can only access node lease with the same name as the requesting node", "can only access CSINode
with the same name as the requesting node"], "where": 1, "stops": "registration", "depth": 1, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": true},
{"code": "node-name-rejected", "meaning": "the hostname is not a valid node name", "advice": "Give the host a
lower-case DNS name of at most 63 characters, or set --hostname-override.", "patterns": ["unable to register node*is
invalid: metadata.name", "unable to register node*must be no more than 63", "nodeRegistration.name: invalid value"],
"where": 135, "stops": "registration", "depth": 0, "permanent": true, "unless": [], "healed_by": ["successfully
registered node", "node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "hostname-is-localhost", "meaning": "the hostname is localhost: DHCP or reverse DNS gave the host no name",
"advice": "Set the name with hostnamectl set-hostname, or add the host to DHCP and reverse DNS.", "patterns": ["node
localhost not found", "node localhost.localdomain not found", "attempting to register node node=localhost", "attempting
to register node localhost", "node-valid-hostname.service*failed", "node-valid-hostname.service*timed out", "waiting
for non-localhost hostname"], "where": 135, "stops": "registration", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": true},
{"code": "node-name-taken", "meaning": "a Node with this name already exists in the cluster (duplicate hostname)",
"advice": "Delete the old Node, or give this host a name of its own.", "patterns": ["a Node with name * already exists
in the cluster"], "where": 135, "stops": "registration", "depth": 0, "permanent": false, "unless": [], "healed_by":
["successfully registered node", "node was previously registered", "node * was previously registered"], "must_last":
false},
{"code": "node-label-forbidden", "meaning": "the kubelet may not set a label that --node-labels gives it", "advice":
"Take the kubernetes.io label out of --node-labels, and set it with kubectl label after the join.", "patterns":
["labels specified with --node-labels", "invalid node labels"], "where": 135, "stops": "registration", "depth": 0,
"permanent": true, "unless": [], "healed_by": ["server.go:*] started kubelet", "successfully registered node", "node
was previously registered", "node * was previously registered"], "must_last": false},
{"code": "node-label-forbidden", "meaning": "NodeRestriction forbids a label or taint that the kubelet sets on its
Node", "advice": "Take it out of the kubelet's flags, and set it with kubectl after the join.", "patterns": ["is not
allowed to set the following labels", "is not allowed to modify labels", "is not allowed to modify taints"], "where":
1, "stops": "registration", "depth": 0, "permanent": true, "unless": [], "healed_by": ["successfully registered node",
"node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "node-refused-by-webhook", "meaning": "an admission webhook or policy refuses the node's request, or does not
answer", "advice": "Mend the webhook that the line names, or exempt nodes and CSRs from it.", "patterns": ["unable to
register node*webhook", "unable to register node*ValidatingAdmissionPolicy", "cannot create certificate signing
request*webhook", "lease*failed calling webhook"], "where": 1, "stops": "registration", "depth": 0, "permanent": false,
"unless": [], "healed_by": ["successfully registered node", "node was previously registered", "node * was previously
registered"], "must_last": false},
{"code": "node-forbidden", "meaning": "RBAC or the Node authorizer forbids the kubelet's user to create or read its
Node", "advice": "The user must be system:node:NAME in the group system:nodes. On EKS, check the role's mapping in
aws-auth.", "patterns": ["nodes is forbidden: user * cannot create", "could not determine node from user", "unknown
node for user", "nodes is forbidden: user system:node:* cannot list nodes at"], "where": 1, "stops": "registration",
"depth": 1, "permanent": false, "unless": ["system:anonymous"], "healed_by": ["successfully registered node", "node was
previously registered", "node * was previously registered"], "must_last": true},
{"code": "node-rejected", "meaning": "the API server refuses the Node object as invalid", "advice": "Correct the
kubelet's flag for the field that the line names.", "patterns": ["unable to register node* is invalid:"], "where": 1,
"stops": "registration", "depth": 1, "permanent": false, "unless": [], "healed_by": ["successfully registered node",
"node was previously registered", "node * was previously registered"], "must_last": false},
{"code": "node-ip-wrong", "meaning": "the kubelet's node IP (--node-ip) is not an address of this host", "advice":
"Correct --node-ip. On OpenShift, see nodeip-configuration.service and NODEIP_HINT.", "patterns": ["not found in the
host's network interfaces", "failed to validate nodeIP", "bad --node-ip", "failed to get node address from cloud
provider that matches ip"], "where": 135, "stops": "registration", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": true},
{"code": "node-ip-missing", "meaning": "the host has no default route, or no address that can be the node IP",
"advice": "Give the host a default gateway, or name the address with --node-ip.", "patterns": ["can't get ip address of
node", "no default routes found", "unable to select an IP from default routes", "failed to find node IP", "no suitable
node IP", "failed to select a host interface"], "where": 151, "stops": "any", "depth": 0, "permanent": false, "unless":
[], "healed_by": [], "must_last": true},
{"code": "inotify-exhausted", "meaning": "the host has run out of inotify watches or instances", "advice": "Raise
fs.inotify.max_user_instances and fs.inotify.max_user_watches in /etc/sysctl.d.", "patterns": ["inotify*too many open
files", "inotify_add_watch*no space left on device", "watcher*too many open files", "fsnotify*no space left on device",
"failed to allocate directory watch: too many open files", "failed complete: too many open files"], "where": 247,
"stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "open-files-exhausted", "meaning": "a process has reached its limit of open files or inotify instances",
"advice": "Raise LimitNOFILE for the unit, fs.file-max and fs.inotify.max_user_instances.", "patterns": ["too many open
files"], "where": 247, "stops": "any", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last":
true},
{"code": "processes-exhausted", "meaning": "the host or a cgroup has run out of processes or threads (PID limit)",
"advice": "Find what leaks processes, and raise kernel.pid_max, TasksMax or podPidsLimit.", "patterns": ["fork/exec
*resource temporarily unavailable", "failed to create new OS thread", "pthread_create failed: Resource temporarily
unavailable", "fork rejected by pids controller"], "where": 255, "stops": "any", "depth": 1, "permanent": false,
"unless": [], "healed_by": [], "must_last": true},
{"code": "disk-full", "meaning": "a disk of the host is full, or out of inodes", "advice": "On the host: df -h; df -i.
Free or grow /var.", "patterns": ["no space left on device", "disk quota exceeded"], "where": 255, "stops": "any",
"depth": 0, "permanent": false, "unless": ["inotify", "fsnotify", "watch", "/sys/fs/cgroup", "keyring", "session key",
"bpf"], "healed_by": [], "must_last": false},
{"code": "disk-low", "meaning": "the disk for images and pods is nearly full (disk pressure), and the kubelet cannot
free enough", "advice": "On the host: df -h /var/lib/containers /var/lib/kubelet. Grow the disk.", "patterns": ["failed
to garbage collect required amount of images", "attempting to reclaim ephemeral-storage", "must evict pod(s) to
reclaim*ephemeral-storage", "the node was low on resource: ephemeral-storage", "insufficient free disk space on the
node"], "where": 33, "stops": "ready", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last":
true},
{"code": "disk-failing", "meaning": "a disk or filesystem of the host has I/O errors, or is corrupt", "advice": "Read
dmesg on the host, and repair or replace the disk.", "patterns": ["EXT4-fs error", "remounting filesystem read-only",
"XFS *corruption", "XFS *shutting down filesystem", "/var/lib/*: input/output error", "structure needs cleaning"],
"where": 239, "stops": "any", "depth": 0, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "filesystem-read-only", "meaning": "a directory that must be written is on a read-only filesystem", "advice":
"Check the mount of that path. On CoreOS and Flatcar, /usr is read-only.", "patterns": ["mkdir /*: read-only file
system", "open /var/*: read-only file system", "open /etc/*: read-only file system"], "where": 231, "stops": "any",
"depth": 0, "permanent": false, "unless": ["driver directory", "dynamic plugin prober", "flexvolume"], "healed_by": [],
"must_last": true},
{"code": "out-of-memory", "meaning": "the host ran out of memory, and the kernel's OOM killer ended a process",
"advice": "Use a host with more memory, or reserve more for the system.", "patterns": ["out of memory: kill", "system
OOM encountered", "killed by the OOM killer", "runtime: out of memory"], "where": 41, "stops": "any", "depth": 1,
"permanent": false, "unless": ["memory cgroup out of memory"], "healed_by": [], "must_last": true},
{"code": "kernel-stalled", "meaning": "the kernel reports a hung task or a locked-up CPU: slow storage, an overloaded
hypervisor or a kernel bug", "advice": "Read dmesg on the host, and check its disk latency.", "patterns": ["blocked for
more than * seconds", "soft lockup - CPU", "unregister_netdevice: waiting for"], "where": 8, "stops": "any", "depth":
1, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "pod-not-admitted", "meaning": "the node is too small for the platform's pods: it lacks CPU, memory or pod
slots", "advice": "Use a larger host, or raise maxPods and lower the reserved resources.", "patterns": ["node didn't
have enough resource"], "where": 97, "stops": "pods", "depth": 1, "permanent": false, "unless": [], "healed_by": [],
"must_last": true},
{"code": "oci-runtime-missing", "meaning": "the container runtime lacks a program that it is set to use: runc, crun,
conmon or its shim is not installed", "advice": "Install the package that the line names, and restart the runtime.",
"patterns": ["runtime validation*not found in $PATH", "invalid runtime_path for runtime", "exec: runc: executable file
not found", "exec: crun: executable file not found", "exec: conmon: executable file not found", "exec: pinns:
executable file not found", "binary not installed containerd-shim", "monitor fields translation", "conmon validation"],
"where": 231, "stops": "any", "depth": 0, "permanent": true, "unless": ["level=warning", "is being ignored due to"],
"healed_by": [], "must_last": false},
{"code": "runtime-config-invalid", "meaning": "the container runtime's config file is invalid, so CRI-O or containerd
does not start", "advice": "Correct the file that the line names, under /etc/crio or /etc/containerd.", "patterns":
["level=fatal*validating * config", "level=fatal*invalid hooks_dir", "runroot must be set", "unable to decode
configuration", "failed to load TOML", "invalid plugin config", "containerd: *invalid disabled plugin URI",
"containerd: *invalid plugin key URI", "failed to unmarshal TOML"], "where": 134, "stops": "start", "depth": 1,
"permanent": false, "unless": [], "healed_by": ["containerd successfully booted", "started container runtime interface
for OCI"], "must_last": false},
{"code": "registries-config-invalid", "meaning": "the host's registry and mirror configuration (registries.conf or
hosts.toml) is invalid", "advice": "Correct /etc/containers/registries.conf, or the mirror rules that it is made
from.", "patterns": ["error loading registries", "loading registries configuration", "mixing sysregistry v1/v2 is not
supported", "invalid registries:", "mirrors cannot be set when config_path is provided"], "where": 231, "stops": "any",
"depth": 0, "permanent": true, "unless": [], "healed_by": [], "must_last": false},
{"code": "cri-api-unavailable", "meaning": "the container runtime does not serve this kubelet's CRI API: containerd's
cri plugin is off, or its version is too old", "advice": "Take cri out of disabled_plugins in
/etc/containerd/config.toml, or upgrade the runtime. Then restart it.", "patterns": ["unknown service runtime.v1", "CRI
v1 runtime API is not implemented"], "where": 135, "stops": "start", "depth": 0, "permanent": false, "unless": [],
"healed_by": ["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node *
was previously registered"], "must_last": false},
{"code": "cri-plugin-failed", "meaning": "containerd's cri plugin failed to load", "advice": "Mend what the line names,
and restart containerd.", "patterns": ["failed to load plugin*io.containerd.grpc.v1.cri", "failed to run CRI service"],
"where": 2, "stops": "start", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last": false},
{"code": "runtime-socket-unreachable", "meaning": "the kubelet cannot reach the container runtime's socket: the runtime
is not running, or the endpoint is wrong", "advice": "On the host: systemctl status crio containerd. Check the
kubelet's containerRuntimeEndpoint.", "patterns": ["dial unix *.sock: connect: no such file or directory", "dial unix
*.sock: connect: connection refused", "dial unix: missing address", "cannot connect to the Docker daemon", "the
container runtime endpoint address was not specified", "[ERROR CRI]: container runtime is not running", "get remote
runtime typed version failed*context deadline exceeded"], "where": 197, "stops": "start", "depth": 1, "permanent":
false, "unless": ["factory", "plugins", "csi.sock", "multus.sock", "cilium.sock", "ovn-cni-server"], "healed_by":
["server.go:*] started kubelet", "successfully registered node", "node was previously registered", "node * was
previously registered"], "must_last": true},
{"code": "storage-driver-unsupported", "meaning": "the runtime's overlay storage does not work on this filesystem or
kernel", "advice": "Put the runtime's directory on ext4, or on xfs with ftype=1, and load the overlay module.",
"patterns": ["level=fatal*is not supported over", "kernel does not support overlay fs", "does not support d_type",
"failed to mount rootfs component*fstype: overlay*invalid argument", "snapshotter cannot be enabled for", "failed to
start daemon: error initializing graphdriver"], "where": 231, "stops": "any", "depth": 0, "permanent": true, "unless":
["skip"], "healed_by": [], "must_last": false},
{"code": "runtime-storage-corrupt", "meaning": "the container runtime's image storage is corrupt, as after a power
loss", "advice": "Stop the kubelet and the runtime, wipe the storage (crio wipe -f, or /var/lib/containerd), and start
them again.", "patterns": ["readlink /var/lib/containers/storage/overlay*invalid argument", "readlink
/var/lib/containers/storage/overlay*no such file or directory", "error creating read-write layer*no such file or
directory", "creat*: layer not known", "error creating pod sandbox*: image not known", "failed to recover state",
"parent snapshot * does not exist", "failed to get reader from content store*not found", "panic: *invalid freelist
page", "blob not found: not found"], "where": 231, "stops": "any", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": false},
{"code": "runtime-handler-missing", "meaning": "the container runtime has no handler, or no program, for the pod's
RuntimeClass or default runtime", "advice": "Add the handler to the runtime's config, or correct
default_runtime_name.", "patterns": ["no runtime for * is configured", "failed to find runtime handler", "no
corresponding runtime configured", "nvidia-container-runtime: no such file or directory", "nvidia-container-runtime:
executable file not found"], "where": 231, "stops": "pods", "depth": 0, "permanent": false, "unless":
["level=warning"], "healed_by": [], "must_last": false},
{"code": "oci-runtime-incompatible", "meaning": "runc or crun does not fit the container runtime or the kernel: a
version, seccomp or cgroup mismatch", "advice": "Update runc, crun and libseccomp to the versions that go with the
runtime.", "patterns": ["unknown version specified", "error loading seccomp filter", "error adding seccomp filter
rule", "seccomp is not supported", "seccomp: config provided but seccomp not supported",
"bpf_prog_query(BPF_CGROUP_DEVICE) failed", "unsupported shim version", "can't get final child's PID from pipe",
"devices.allow: operation not permitted", "apply caps: operation not permitted", "open /dev/stderr: no such device or
address", "unable to apply caps"], "where": 231, "stops": "pods", "depth": 0, "permanent": false, "unless": [],
"healed_by": [], "must_last": false},
{"code": "systemd-unresponsive", "meaning": "systemd or D-Bus on the host does not answer, so no container gets its
cgroup", "advice": "On the host: systemctl daemon-reexec, or reboot.", "patterns": ["unable to apply cgroup
configuration*timeout waiting for systemd", "failed to activate service org.freedesktop.systemd1", "dbus: connection
closed by user", "maximum number of active connections for UID"], "where": 231, "stops": "pods", "depth": 1,
"permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "runtime-stalled", "meaning": "the container runtime (CRI-O, containerd or Docker) hangs or is overloaded, so
the kubelet's PLEG is not healthy", "advice": "On the host: time crictl ps. Read the runtime's journal, and check the
disk's latency.", "patterns": ["PLEG is not healthy: pleg was last seen active"], "where": 97, "stops": "ready",
"depth": 2, "permanent": false, "unless": ["active 2562047h"], "healed_by": [], "must_last": true},
{"code": "runtime-program-moved", "meaning": "the running container runtime no longer finds conmon, runc or crun: an
update has moved or removed it", "advice": "Restart the runtime, and check the paths in its config.", "patterns":
["fork/exec *conmon: no such file or directory", "fork/exec *runc: no such file or directory", "fork/exec *crun: no
such file or directory"], "where": 231, "stops": "pods", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "csi-node-uninitialized", "meaning": "the kubelet cannot create its CSINode object, and stays not ready",
"advice": "Check that the kubelet's name is its certificate's, and that it is not newer than the API server.",
"patterns": ["failed to initialize CSINode after retrying", "failed to initialize CSINodeInfo"], "where": 65, "stops":
"ready", "depth": 2, "permanent": false, "unless": [], "healed_by": [], "must_last": true},
{"code": "mount-not-shared", "meaning": "a host path is not on a shared mount, which the pod's mount propagation
needs", "advice": "On the host: mount --make-rshared /", "patterns": ["but it is not a shared mount", "but it is not a
shared or slave mount"], "where": 231, "stops": "pods", "depth": 0, "permanent": false, "unless": [], "healed_by": [],
"must_last": false},
{"code": "host-path-missing", "meaning": "a path that the pod mounts from the host is missing there, or is of another
type", "advice": "Create the path on the host, or install what provides it.", "patterns": ["hostPath type check
failed"], "where": 33, "stops": "pods", "depth": 1, "permanent": false, "unless": [], "healed_by": [], "must_last":
true},
{"code": "csi-registration-failing", "meaning": "a CSI driver cannot register the node", "advice": "Read the log of the
driver's node pod. On vSphere, check the VM's UUID and disk.EnableUUID.", "patterns": ["RegisterPlugin error",
"registration process failed with error"], "where": 17, "stops": "pods", "depth": 1, "permanent": false, "unless": [],
"healed_by": [], "must_last": true}
]"""
