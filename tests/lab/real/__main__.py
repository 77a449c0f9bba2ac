"""`python -m tests.lab.real` installs what real nodes need, where this machine can run them."""

from . import images, machine, programs

if not machine.obstacle():
    programs.install()
    images.build()
