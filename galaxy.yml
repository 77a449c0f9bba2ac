---
namespace: nodegate
name: scaleup
version: 2.0.0
readme: README.md
authors:
  - nodegate.scaleup maintainers
description: Approves a joining node's CSRs, waits until it is really usable, and says why when it is not.
license:
  - GPL-3.0-or-later
tags: [cloud, infrastructure, kubernetes, openshift]
dependencies: {}
# A placeholder. Galaxy demands a repository, and there is no public one yet.
repository: https://example.com/nodegate/scaleup
build_ignore:
  - tests
  - tools
  - ".*"
  - "*.tar.gz"
  - "*.pyc"
  - "*__pycache__"
  - Makefile
  - pyproject.toml
  - requirements-dev.txt
  - nodegate-reports
  - changelogs/.*
  - changelogs/fragments
