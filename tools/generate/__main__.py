"""Run as `make generate`, or as `python -m tools.generate`."""

from tests.collection import CHECKOUT

from . import stale

for path, text in stale().items():
    path.write_text(text)
    print(f"wrote {path.relative_to(CHECKOUT)}")
