"""`python quick_start.py FOLDER PROGRAM ARGS...` runs one of Ansible's programs with less work at its start.

Ansible compiles a collection's source anew in every process. Here the processes of a test session share the compiled
code, in FOLDER. The tests of packaging and the benchmark start Ansible in the ordinary way.
"""

import gc
import hashlib
import marshal
import os
import runpy
import sys
from pathlib import Path


def compile_once(folder):
    def cached(source, filename, *args, **options):
        path = folder / hashlib.sha256(repr((filename, source)).encode()).hexdigest()
        if path.exists():
            return marshal.loads(path.read_bytes())
        code, draft = compile(source, filename, *args, **options), path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(marshal.dumps(code))
        draft.replace(path)
        return code

    return cached


if __name__ == "__main__":
    _, compiled, *sys.argv = sys.argv
    sys.path[0] = os.path.dirname(sys.argv[0])  # this folder has an ansible.py of its own
    gc.set_threshold(100_000)
    from ansible.utils.collection_loader import _collection_finder

    _collection_finder.compile = compile_once(Path(compiled))
    runpy.run_path(sys.argv[0], run_name="__main__")
