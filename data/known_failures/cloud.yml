---
# Cloud providers.

- code: cloud-route-failing
  meaning: the cloud's route for the node's pods cannot be created, as when the route table is full
  advice: Read the cloud controller manager's log, and check its permissions and the quota of routes.
  pattern:
    - could not create route
    - FailedToCreateRoute
  sample: 'Could not create route 0a1b 10.244.51.0/24 for node w1 after 300ms: RouteLimitExceeded'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/cloud-provider/controllers/route/route_controller.go'
  where: [event, node]
  stops: network
  must_last: true

- code: cloud-instance-not-found
  meaning: the cloud provider finds no instance or VM under this node's name
  advice: Make the hostname the instance's name in the cloud, and check the region, the cluster's tag and the
    VM's UUID.
  pattern:
    - ID from cloud provider*instance not found
    - ID from cloud provider*failed to find object
    - unable to construct v1.Node object*instance not found
    - no VM found
    - unable to find VM by
    - because it does not exist in the cloud provider
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'Unable to construct v1.Node object for kubelet: failed to get instance ID from cloud provider: instance
    not found'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/cloud-provider/cloud.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: registration
  must_last: true

- code: cloud-credentials-failing
  meaning: 'the cloud refuses the node''s credentials: its IAM role or identity is missing, or lacks a permission'
  advice: Attach the right role or identity to the instance, and grant the action that the line names.
  pattern:
    - NoCredentialProviders
    - UnauthorizedOperation
    - no EC2 IMDS role found
    - 'is not authorized to perform: '
    - 'AuthFailure: AWS was not able to validate'
    - AADSTS7000
    - Cannot complete login due to an incorrect user name or password
    - AuthorizationFailed*does not have authorization to perform action
  unless: aws_credentials.go
  healed_by: *registered
  sample: 'error listing AWS instances: "NoCredentialProviders: no valid providers in chain. Deprecated."'
  source: 'kubernetes/cloud-provider-aws: pkg/providers/v1/topology.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: cloud-cluster-tag-missing
  meaning: the instance lacks the cluster's tag (kubernetes.io/cluster/NAME), so the AWS cloud provider finds
    no ClusterID
  advice: Tag the instance with kubernetes.io/cluster/NAME.
  pattern:
    - AWS cloud failed to find ClusterID
    - Tag * not found; Kubernetes may behave unexpectedly
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'could not init cloud provider "aws": AWS cloud failed to find ClusterID'
  source: 'kubernetes/cloud-provider-aws: pkg/providers/v1/tags.go'
  where: [kubelet, runtime, unit, command]
  stops: start

- code: cloud-provider-failing
  meaning: the kubelet's cloud provider does not start
  advice: Check --cloud-provider and the cloud config file. Newer kubelets take only "external".
  pattern:
    - could not init cloud provider
    - unknown cloud provider
    - cloud provider * was specified, but built-in cloud providers are disabled
  healed_by: *kubelet-started
  sample: 'failed to run Kubelet: could not init cloud provider "openstack": Authentication failed'
  source: 'kubernetes/kubernetes: staging/src/k8s.io/cloud-provider/plugins.go'
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: link

- code: cloud-metadata-unreachable
  meaning: the cloud's instance metadata service (IMDS) does not answer
  advice: Check the route to it, NO_PROXY, and on AWS the IMDSv2 hop limit.
  pattern:
    - 169.254.169.254*timeout
    - 169.254.169.254*context deadline exceeded
    - 169.254.169.254*no route to host
    - 169.254.169.254*network is unreachable
    - 169.254.169.254*connection refused
    - EC2MetadataError
    - afterburn*failed to fetch
    - afterburn*maximum number of retries
  healed_by: *registered
  sample: 'Get "http://169.254.169.254/latest/meta-data/instance-id": dial tcp 169.254.169.254:80: i/o timeout'
  source: 'kubernetes/cloud-provider-aws: pkg/providers/v1/aws.go'
  where: [kubelet, runtime, unit, container, command]
  depth: link
  must_last: true

- code: cloud-provider-silent
  meaning: the cloud provider does not give the kubelet the node's addresses or instance ID
  advice: Check that the host reaches the cloud's API and metadata service, and its credentials.
  pattern:
    - failed to get node address from cloud provider
    - failed to get * ID from cloud provider
  unless: that matches ip
  healed_by: *registered
  sample: 'Failed to set some node status fields: failed to get node address from cloud provider: Timeout after
    10s'
  source: awslabs/amazon-eks-ami#154
  where: kubelet
  stops: registration
  depth: link
  must_last: true

- code: cloud-region-missing
  meaning: the host's set-up does not know its cloud region
  advice: Set the region in the bootstrap script's environment, and check the metadata service.
  pattern:
    - you must specify a region
    - 'MissingRegion: could not find region'
  sample: 'pull-sandbox-image.sh[3557]: You must specify a region. You can also configure your region by running
    "aws configure".'
  source: awslabs/amazon-eks-ami#1629
  where: [kubelet, runtime, unit, command]
  stops: start
