---
# An image with this collection, for AWX, ansible-navigator and audit-cronjob.yml. In the checkout, run:
#   ansible-galaxy collection build
#   ansible-builder build --file deploy/execution-environment.yml --tag nodegate
version: 3

images:
  base_image:
    name: almalinux:9  # or any other image of the RHEL 9 family, such as UBI 9

dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core
  ansible_runner:
    package_pip: ansible-runner
  system:
    - openssh-clients  # to look at a host that failed
  # The collection names its own Python libraries, in meta/execution-environment.yml.
  galaxy:
    collections:
      - name: /tmp/nodegate-scaleup.tar.gz
        type: file

additional_build_files:
  - src: ../nodegate-scaleup-*.tar.gz
    dest: collection

additional_build_steps:
  prepend_galaxy:
    - COPY _build/collection/nodegate-scaleup-*.tar.gz /tmp/nodegate-scaleup.tar.gz
