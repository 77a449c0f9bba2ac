"""Makes this checkout importable as ansible_collections.nodegate.scaleup, through a link in the user's cache."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def collections_path():
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nodegate"
    root = cache / "links" / hashlib.sha256(bytes(CHECKOUT)).hexdigest()[:12]
    link = root / "ansible_collections" / "nodegate" / "scaleup"
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(CHECKOUT)
    return root


if __name__ == "__main__":
    print(collections_path())
