---
# Azure, Google Cloud, OpenStack and vSphere.

- code: azure-token-failing
  meaning: 'Azure gives the node no token: its service principal''s secret is wrong or expired, or its managed
    identity is not assigned'
  advice: Check the credentials in azure.json, and the identity of the VM or scale set.
  pattern: 'adal: Refresh request failed'
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'failed to get external ID from cloud provider: azure.BearerAuthorizer#WithAuthorization: Failed to
    refresh the Token: adal: Refresh request failed. Status Code = ''400'''
  source: microsoft/openshift-origin#62
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: azure-throttled
  meaning: Azure's API throttles the subscription (rate limit, HTTP 429)
  advice: Turn on useInstanceMetadata and the back-off in azure.json, and add fewer nodes at a time.
  pattern:
    - autorest/azure*Status=429
    - too many requests have been received for this subscription
  healed_by: *registered
  sample: 'Kubelet failed to get node info: autorest/azure: Service returned an error. Status=429'
  source: kubernetes/kubernetes#48971
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: azure-vm-type-wrong
  meaning: 'the Azure cloud provider looks for the host in a scale set (vmType: vmss), and it is in none'
  advice: Set vmType in azure.json to fit the host, or use a version that handles both kinds.
  pattern: 'cloud provider: not a vmss instance'
  healed_by: *registered
  sample: 'failed to get external ID from cloud provider: not a vmss instance'
  source: kubernetes/kubernetes#60622
  where: [kubelet, runtime, unit, event, node, command]
  stops: registration
  must_last: true

- code: gcp-permission-missing
  meaning: 'Google Cloud refuses the request: the instance''s service account lacks a permission or a scope'
  advice: Give the instance a service account with the compute scope and the role that the line names.
  pattern:
    - 'googleapi: Error 403: Insufficient Permission'
    - 'googleapi: Error 403: Required * permission'
  healed_by: *registered
  sample: 'failed to get external ID from cloud provider: googleapi: Error 403: Insufficient Permission'
  source: kubernetes-retired/bootkube#571
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: gcp-service-account-missing
  meaning: Google Cloud's metadata server knows no service account for the instance
  advice: Attach a service account to the instance.
  pattern: 'computeMetadata/v1/instance/service-accounts/*status code: 404'
  healed_by: *registered
  sample: 'failed to Get "http://metadata.google.internal./computeMetadata/v1/instance/service-accounts/default/scopes?alt=json":
    http status code: 404'
  source: kubernetes/kubernetes#28871
  where: [kubelet, runtime, unit, command]
  stops: registration
  depth: link
  must_last: true

- code: openstack-metadata-missing
  meaning: OpenStack's metadata service does not give the instance's metadata
  advice: Check Neutron's metadata agent and the route to it, or boot the instance with a config drive.
  pattern: unexpected status code when reading metadata from
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'could not init cloud provider "openstack": got unexpected status code when reading metadata from
    http://169.254.169.254/openstack/2012-08-10/meta_data.json:
    404 Not Found'
  source: kubernetes/kubernetes#27528
  where: [kubelet, runtime, unit, container, command]
  must_last: true

- code: openstack-compute-unavailable
  meaning: the cloud provider cannot use the compute API, as when OpenStack has no endpoint in that region
  advice: Check the region and the credentials in the cloud config file.
  pattern: failed to get instances from cloud provider
  healed_by: *kubelet-started
  sample: 'error: failed to run Kubelet: failed to get instances from cloud provider'
  source: kubernetes/cloud-provider-openstack#169
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: link

- code: cloud-config-invalid
  meaning: the cloud provider's config file (cloud.conf, vsphere.conf) is missing or malformed
  advice: Compare the file that --cloud-config names with a healthy node's.
  pattern:
    - cloud provider*expected section header
    - couldn't open cloud provider configuration
  healed_by: *kubelet-started
  sample: 'could not init cloud provider "openstack": 1:1: expected section header'
  source: kubernetes/cloud-provider-openstack#214
  where: [kubelet, runtime, unit, command]
  stops: start

- code: vsphere-uuid-unreadable
  meaning: the vSphere cloud provider cannot read the VM's UUID
  advice: Check that the host is a vSphere VM, and that /sys/class/dmi/id/product_serial is readable.
  pattern:
    - error retrieving vm uuid
    - failed to get VM UUID
  healed_by: *kubelet-started
  sample: 'could not init cloud provider "vsphere": error retrieving vm uuid: open /sys/class/dmi/id/product_serial:
    permission denied'
  source: cloudfoundry-incubator/kubo-release#161
  where: [kubelet, runtime, unit, container, command]
  must_last: true
