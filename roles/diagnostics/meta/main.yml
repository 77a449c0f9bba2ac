---
galaxy_info:
  author: nodegate.scaleup maintainers
  description: Gather a bundle from the cluster and from the hosts
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
