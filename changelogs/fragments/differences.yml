---
minor_changes:
  - A node that failed is compared with the healthy nodes of its pool, by OS image, kernel, runtime, kubelet, devices, CSI
    drivers and labels (``nodes.NAME.differs``). An audit also names the odd node out, in a notice.
