---
galaxy_info:
  author: nodegate.scaleup maintainers
  description: Approve the hosts' CSRs and wait until their nodes are really usable
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
