# SPDX-License-Identifier: GPL-3.0-or-later
"""Where reports go, who may read them, and which JUnit cases they hold."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._model.errors import InputError
from .._model.text import Named, one_line

OWNER_ONLY = 0o600
_SHIFTS = {"u": 6, "g": 3, "o": 0}
_BITS = {"r": 4, "w": 2, "x": 1, "X": 0}  # X is for folders, which can be entered anyway


class Cases(Named):
    CHECKS = "checks"
    NODES = "nodes"


class Settings(NamedTuple):
    root: Path
    mode: int | None = None
    artifact_dir: Path | None = None
    cases: tuple[Cases, ...] = tuple(Cases)

    def mode_in(self, place: Path) -> int:
        """Another user uploads a CI job's artifacts."""
        if self.mode is not None:
            return self.mode
        if self.artifact_dir and Path(os.path.realpath(place)).is_relative_to(os.path.realpath(self.artifact_dir)):
            return 0o666 & ~umask()
        return OWNER_ONLY


def settings_of(options: Mapping[str, Any], environ: Mapping[str, str]) -> Settings:
    return _places(options, environ)._replace(
        mode=parse_mode(options.get("report_mode")), cases=parse_cases(options.get("junit_cases"))
    )


def usable_settings(options: Mapping[str, Any], environ: Mapping[str, str]) -> Settings:
    """With the default for each option that is wrong, since the report of just that mistake must be written too."""
    usable = {}
    for name in ("report_dir", "report_mode", "junit_cases"):
        try:
            settings_of({name: options.get(name)}, environ)
        except InputError:
            continue
        usable[name] = options.get(name)
    return settings_of(usable, environ)


def report_root(given: str | None, environ: Mapping[str, str]) -> Path:
    """ansible-runner, and so AWX, names the folder of a job's artifacts in AWX_ISOLATED_DATA_DIR."""
    otherwise = os.path.join(environ.get("AWX_ISOLATED_DATA_DIR", ""), "nodegate-reports")
    return _absolute(given or environ.get("ARTIFACT_DIR") or otherwise)


def umask() -> int:
    mask = os.umask(0o077)  # the only way to read it
    os.umask(mask)
    return mask


def parse_mode(given: Any) -> int | None:
    if given is None or given == "":
        return None
    mode = _as_chmod_reads(_digits(given) if type(given) is int else str(given).strip())
    if mode is None or not mode & 0o400 or any(mode >> shift & 6 == 2 for shift in _SHIFTS.values()):
        raise InputError(
            f"report_mode: {one_line(repr(given), 60)} is no mode under which the reports can be read; "
            'give one such as "0644" or "u=rw,g=r", in quotes'
        )
    return mode


def parse_cases(given: Any) -> tuple[Cases, ...]:
    if given is None:
        return tuple(Cases)
    words = [str(each).strip() for each in (given if isinstance(given, (list, tuple)) else str(given).split(","))]
    if not words or not set(words) <= {each.value for each in Cases}:
        raise InputError(f"junit_cases takes checks, nodes or both, not {one_line(repr(given), 60)}")
    return tuple(each for each in Cases if each.value in words)


def _places(options: Mapping[str, Any], environ: Mapping[str, str]) -> Settings:
    given, artifacts = options.get("report_dir"), environ.get("ARTIFACT_DIR")
    root = report_root(os.path.expandvars(str(given)) if given else None, environ)
    return Settings(root, artifact_dir=_absolute(artifacts) if artifacts else None)


def _absolute(path: str) -> Path:
    try:
        return Path(os.path.abspath(os.path.expanduser(path)))
    except (OSError, ValueError):  # such as a working folder that has been removed; the fallback takes over
        return Path(path)


def _digits(number: int) -> str:
    """YAML reads 0644 as the number 420, and 644 as 644. Both mean the same mode."""
    return str(number) if number > 0o777 or number in (400, 440, 444) else f"{number:03o}"


def _as_chmod_reads(written: str) -> int | None:
    if octal := re.fullmatch(r"(?:0o|0*)([0-7]{3})", written):
        return int(octal[1], 8)
    mode = OWNER_ONLY
    for clause in written.split(","):
        if not (parts := re.fullmatch(r"([ugoa]*)([-+=])([rwxX]*)", clause.strip())):
            return None
        who, sign, what = parts.groups()
        wanted = sum(_BITS[letter] for letter in set(what))
        for shift in (shift for letter, shift in _SHIFTS.items() if not who or letter in who or "a" in who):
            if sign == "=":
                mode &= ~(7 << shift)
            mode = mode & ~(wanted << shift) if sign == "-" else mode | wanted << shift
    return mode
