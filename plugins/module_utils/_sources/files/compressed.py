# SPDX-License-Identifier: GPL-3.0-or-later
"""Undoes gzip, bzip2, xz and zstd. Each library tells whether the bytes are its own, whatever the file is called."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

_OPENERS: list[Callable[[Any], Any]] = [gzip.open, bz2.open, partial(lzma.open, format=lzma.FORMAT_XZ)]
_ZstdError: type[Exception] = OSError
try:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
except ImportError:
    HAS_ZSTD = False
else:
    HAS_ZSTD = True
    _OPENERS.append(zstd.open)
    _ZstdError = zstd.ZstdError

ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, _ZstdError)
_LAYERS = 2  # a web server may gzip a .tar.gz once more
_SAMPLE = 16  # as long as any of these formats needs to show itself


def decompressed(file: Any) -> Any:
    """The same file where it is not compressed. Nothing is read twice, which in an archive would mean starting anew."""
    for _ in range(_LAYERS):
        sample = file.peek(_SAMPLE)[:_SAMPLE]
        opener = next((each for each in _OPENERS if len(sample) == _SAMPLE and _accepts(each, sample)), None)
        if opener is None:
            break
        file = opener(file)
    return file


def _accepts(opener: Callable[[Any], Any], sample: bytes) -> bool:
    try:
        opener(io.BytesIO(sample)).read(1)
    except EOFError:  # it wants more of the same
        return True
    except ERRORS:
        return False
    return True
