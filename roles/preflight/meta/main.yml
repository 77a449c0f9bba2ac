---
galaxy_info:
  author: nodegate.scaleup maintainers
  description: Fail in seconds on what would fail a scaleup
  license: GPL-3.0-or-later
  min_ansible_version: "2.15"
dependencies: []
