---
galaxy_info:
  author: nodegate.scaleup maintainers
  description: Audit which nodes are really ready
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
