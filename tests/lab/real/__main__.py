"""`python -m tests.lab.real [ovn]` installs what real nodes need, where this machine can run them."""

import sys

from . import images, machine, ovn, programs

if not machine.obstacle():
    programs.install()
    images.build()
    if sys.argv[1:] == ["ovn"]:
        programs.unpack("OVN", ovn.PACKAGES)
