"""ansible-test reads its exceptions from one file for each version of ansible-core."""

_VERSIONS = [f"2.{minor}" for minor in range(15, 24)]
_IGNORED = """\
plugins/module_utils/_sources/live/api.py replace-urlopen!skip # a method of urllib3's pool, not urllib's function
tools/benchmark/retry_loop/library/oc_csr_approve.py shebang!skip # a module, outside plugins/modules
tests/support/openshift_ansible/roles/openshift_node/library/oc_csr_approve.py shebang!skip # a module, likewise
"""


def ignore_files():
    for version in _VERSIONS:
        yield f"tests/sanity/ignore-{version}.txt", _IGNORED
