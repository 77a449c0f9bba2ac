"""Machines, their sets and their hosts, with the whole messages of OpenShift's controllers. Needs no cluster."""

NAMESPACE = "openshift-machine-api"
IMAGE = "ami-0123456789abcdef0"
# AWS's provider takes any 4xx for an invalid configuration, which is final, and tries any other error again.
NO_QUOTA = (
    "error launching instance: You have requested more vCPU capacity than your current vCPU limit of 32 allows for the "
    "instance bucket that the specified instance type belongs to. Please visit "
    "http://aws.amazon.com/contact-us/ec2-request to request an adjustment to this limit."
)
NO_CAPACITY = (
    "error creating EC2 instance: InsufficientInstanceCapacity: We currently do not have sufficient m6i.xlarge "
    "capacity in the Availability Zone you requested (us-east-1a). Our system will be working on provisioning "
    "additional capacity. You can currently get m6i.xlarge capacity by not specifying an Availability Zone in your "
    "request or choosing us-east-1b, us-east-1c.\n\tstatus code: 500, request id: 00000000-0000-4000-8000-000000000000"
)
HOST_ERROR = "Image provisioning failed: Deploy step deploy.install_coreos failed: No suitable device was found"

_NOT_CREATED = {
    "type": "InstanceExists",
    "status": "False",
    "reason": "InstanceNotCreated",
    "severity": "Warning",
    "message": "Instance has not been created",
}
PROVISIONING = {"phase": "Provisioning", "conditions": [_NOT_CREATED]}


def _creation_failed(message):
    found = {"type": "MachineCreation", "status": "False", "reason": "MachineCreationFailed", "message": message}
    return {**PROVISIONING, "providerStatus": {"conditions": [found]}}


# A Machine's status, for each way in which it gets no instance.
STUCK = {
    "no-quota": {
        **_creation_failed(NO_QUOTA),
        "phase": "Failed",
        "errorReason": "InvalidConfiguration",
        "errorMessage": NO_QUOTA,
    },
    "no-capacity": _creation_failed(NO_CAPACITY),
    "no-host": {
        **PROVISIONING,
        "errorReason": "InsufficientResources",
        "errorMessage": "No available BareMetalHost found",
    },
    "on-a-host": PROVISIONING,
}


def provisioned(names, address, since):
    created = {"type": "MachineCreation", "status": "True", "reason": "MachineCreationSucceeded"}
    return {
        "phase": "Provisioned",
        "addresses": [
            {"type": "InternalIP", "address": address},
            *({"type": "InternalDNS", "address": each} for each in names),
        ],
        "conditions": [{"type": "InstanceExists", "status": "True", "lastTransitionTime": since}],
        "providerStatus": {"conditions": [{**created, "message": "Machine successfully created"}]},
    }


def running(status, node):
    return {**status, "phase": "Running", "nodeRef": {"kind": "Node", "name": node}}


def machineset(name, replicas, autoscaled=None):
    prefix = "machine.openshift.io/cluster-api-autoscaler-node-group-"
    annotations = {f"{prefix}{end}-size": str(size) for end, size in zip(("min", "max"), autoscaled or ())}
    return {
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "MachineSet",
        "metadata": {"name": name, "namespace": NAMESPACE, "annotations": annotations},
        "spec": {"replicas": replicas},
    }


def machine(name, owner):
    reference = {"apiVersion": owner["apiVersion"], "kind": "MachineSet", "name": owner["metadata"]["name"]}
    reference.update(uid=owner["metadata"].get("uid"), controller=True)
    provider = {
        "kind": "AWSMachineProviderConfig",
        "ami": {"id": IMAGE},
        "userDataSecret": {"name": "worker-user-data"},
    }
    return {
        "apiVersion": "machine.openshift.io/v1beta1",
        "kind": "Machine",
        "metadata": {"name": name, "namespace": NAMESPACE, "ownerReferences": [reference]},
        "spec": {"providerSpec": {"value": provider}},
    }


def bare_metal_host(name, state, consumer=None, error=""):
    used = {"consumerRef": {"kind": "Machine", "name": consumer, "namespace": NAMESPACE}} if consumer else {}
    broken = {"errorType": "provisioning error", "errorMessage": error} if error else {}
    return {
        "apiVersion": "metal3.io/v1alpha1",
        "kind": "BareMetalHost",
        "metadata": {"name": name, "namespace": NAMESPACE},
        "spec": {"online": True, **used},
        "status": {"provisioning": {"state": state}, **broken},
    }


def approvers_log(csr, node):
    """What cluster-machine-approver writes for a name that is no Machine's."""
    return (
        f"I0102 03:04:05.000001       1 controller.go:165] Reconciling CSR: {csr}\n"
        f"E0102 03:04:05.000002       1 csr_check.go:263] {csr}: failed to find machine with InternalDNS matching "
        f"{node}, cannot approve\n"
        f"I0102 03:04:05.000003       1 controller.go:284] {csr}: CSR not authorized\n"
        f'E0102 03:04:05.000004       1 controller.go:329] "Reconciler error" err="could not reconcile CSR: failed to '
        f'find machine for node {node}" controller="certificatesigningrequest" name="{csr}"\n'
    )
