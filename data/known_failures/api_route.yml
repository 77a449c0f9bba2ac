---
# The way from the host to the API server: DNS, proxies, routes and load balancers.

- code: api-name-unresolved
  meaning: DNS on the host does not resolve the API server's name
  advice: On the host, check the name servers in /etc/resolv.conf, and that they hold the record (api-int on OpenShift).
  pattern:
    - /api*lookup *no such host
    - failed to connect to apiserver*no such host
    - 'could not resolve host: api'
    - unable to write event*lookup *no such host
  unless:
    - proxyconnect
    - /v2/
    - lookup localhost
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'Get https://api-int.example.test:6443/api/v1/services?limit=500: dial tcp: lookup api-int.example.test
    on 192.0.2.53:53: no such host'
  source: okd-project/okd#168
  where: [kubelet, runtime, unit, container, command]
  stops: registration
  must_last: true

- code: dns-server-missing
  meaning: 'the host has no DNS server: /etc/resolv.conf is empty or missing, so look-ups go to localhost'
  advice: Give the host a name server through DHCP or NetworkManager, and check systemd-resolved.
  pattern:
    - lookup * on [::1]:53
    - lookup * on 127.0.0.1:53*connection refused
  healed_by: *registered
  sample: 'dial tcp: lookup api-int.example.test on [::1]:53: read udp [::1]:40512->[::1]:53: read: connection
    refused'
  source: 'golang/go: src/net/dnsconfig.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: dns-server-failing
  meaning: the host's DNS server does not answer, or cannot resolve the name
  advice: On the host, check the name servers in /etc/resolv.conf, and that port 53 is open to them.
  pattern:
    - 'lookup * on *:53: read udp'
    - 'lookup * on *:53: dial udp'
    - 'lookup * on *:53: write udp'
    - lookup *server misbehaving
    - 'dial tcp: lookup *i/o timeout'
    - lookup *temporary failure in name resolution
    - 'dial tcp: lookup *: try again'
  unless:
    - on [::1]:53
    - on 127.0.0.1:53*connection refused
  healed_by: *registered
  sample: 'dial tcp: lookup api-int.example.test on 192.0.2.53:53: read udp 192.0.2.21:41000->192.0.2.53:53: i/o
    timeout'
  source: 'golang/go: src/net/dnsclient_unix.go'
  where: [kubelet, runtime, unit, event, node, command]
  must_last: true

- code: proxy-failing
  meaning: 'the request goes to an HTTP proxy that fails: the proxy setting is wrong, or NO_PROXY lacks this address'
  advice: Check HTTPS_PROXY and NO_PROXY in the unit's environment. NO_PROXY must hold the API server and the
    cluster's networks.
  pattern:
    - proxyconnect tcp
    - proxy authentication required
    - from proxy after CONNECT
    - CONNECT tunnel failed
    - could not resolve proxy
  healed_by: *registered
  sample: 'Get "https://api-int.example.test:6443/api/v1/nodes": proxyconnect tcp: dial tcp 192.0.2.3:3128: connect:
    connection refused'
  source: 'golang/go: src/net/http/transport.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: proxy-refuses-api
  meaning: 'an HTTP proxy, and not the API server, answers the request: NO_PROXY lacks the API server''s address'
  advice: Add the API server's name and the service network to NO_PROXY, for the kubelet and the container runtime.
  pattern:
    - 'https://*/api*0: forbidden'
    - 'https://*/api*s: forbidden'
    - 'https://*/api*/nodes*: service unavailable'
    - 'https://*/api*signingrequests: service unavailable'
    - 'https://*/api*0: service unavailable'
    - 'https://*/api*: forbidden port'
    - 'https://*/api*: cannotconnect'
    - 'https://*/api*: bad gateway'
    - 'https://*/api*: gateway time'
    - 'https://*/api*: tunnel or ssl forbidden'
  unless:
    - is forbidden
    - probe
  healed_by: *registered
  sample: 'Post "https://192.0.2.10:6443/apis/certificates.k8s.io/v1/certificatesigningrequests": Forbidden'
  source: kubernetes/kubernetes#123596
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: api-connection-refused
  meaning: 'the API server''s address refuses the host''s connection: a wrong address or port, or a load balancer
    that is down'
  advice: Check the server in the kubelet's kubeconfig, and the load balancer or local proxy behind it.
  pattern:
    - /api*dial tcp*connection refused
    - failed to connect to apiserver*connection refused
  unless:
    - probe
    - proxyconnect
    - lookup
    - :22623
    - '10.96.0.1:443: '
    - ClusterInformation
    - multus
  healed_by: *registered
  sample: 'Post "https://192.0.2.10:6443/api/v1/nodes": dial tcp 192.0.2.10:6443: connect: connection refused'
  source: kubernetes/kubeadm#1082
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: api-no-route
  meaning: the host has no route to the API server, or a firewall rejects the connection
  advice: 'On the host: ip route get ADDRESS. Open the API''s port in the firewall of the control plane and the
    load balancer.'
  pattern:
    - /api*no route to host
    - /api*network is unreachable
    - failed to connect to apiserver*no route to host
  unless:
    - probe
    - proxyconnect
    - lookup
    - :22623
    - '.0.1:443: '
    - ClusterInformation
    - multus
  healed_by: *registered
  sample: 'Post "https://192.0.2.10:6443/api/v1/nodes": dial tcp 192.0.2.10:6443: connect: no route to host'
  source: 'awsdocs/amazon-eks-user-guide: latest/ug/nodes/hybrid-nodes-troubleshooting.adoc'
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: api-timeout
  meaning: 'connections from the host to the API server time out: a firewall, security group or route drops them'
  advice: Open the API's port to the host, and check its route and the load balancer.
  pattern:
    - /api*dial tcp*i/o timeout
    - '/api*connect: connection timed out'
    - failed to connect to apiserver*i/o timeout
    - /api*request canceled while waiting for connection
  unless:
    - probe
    - proxyconnect
    - lookup
    - /v2/
    - :22623
    - '.0.1:443: '
    - ClusterInformation
    - multus
  healed_by: *registered
  sample: 'Post "https://192.0.2.10:6443/api/v1/nodes": dial tcp 192.0.2.10:6443: i/o timeout'
  source: 'awsdocs/amazon-eks-user-guide: latest/ug/nodes/hybrid-nodes-troubleshooting.adoc'
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: api-handshake-stalls
  meaning: 'the TLS handshake with the API server times out: large packets are lost (MTU), or a proxy or the server
    is slow'
  advice: 'On the host: ping -M do -s 1472 ADDRESS. Compare the interface''s MTU with the path''s.'
  pattern: /api*TLS handshake timeout
  unless:
    - probe
    - /v2/
  healed_by: *registered
  sample: 'Get "https://192.0.2.10:6443/api/v1/nodes": net/http: TLS handshake timeout'
  source: kubernetes/kubernetes#13382
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: api-connection-dropped
  meaning: 'the connection to the API server is dropped: the load balancer has no healthy backend, or a firewall
    resets it'
  advice: Check the load balancer's backends for the API's port.
  pattern:
    - 'https://*/api*: EOF'
    - https://*/api*connection reset by peer
    - https://*/api*server gave HTTP response to HTTPS client
    - https://*/api*first record does not look like a TLS handshake
  unless:
    - probe
    - proxyconnect
    - /v2/
    - :22623
  healed_by: *registered
  sample: 'Get "https://api-int.example.test:6443/api/v1/nodes": EOF'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/apimachinery/pkg/util/net/http.go'
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: api-connection-stale
  meaning: the kubelet's connection to the API server is dead or too slow, so its heartbeats fail
  advice: Restart the kubelet, and check the load balancer's idle timeout and the host's load.
  pattern:
    # A healthy kubelet closes its connections when it gets a certificate, so only its heartbeats count.
    - error updating node status*use of closed network connection
    - failed to ensure lease exists*use of closed network connection
    - '/api*http2: client connection lost'
    - error updating node status*Client.Timeout exceeded
    - error updating node status*context deadline exceeded
  healed_by: *registered
  sample: 'Error updating node status, will retry: Get "https://192.0.2.10:6443/api/v1/nodes/w1": write tcp 192.0.2.21:4000->192.0.2.10:6443:
    use of closed network connection'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/apimachinery/pkg/util/net/http.go'
  where: kubelet
  stops: registration
  depth: symptom
  must_last: true
