# SPDX-License-Identifier: GPL-3.0-or-later
"""One line of a log: who wrote it, when, how grave it is, and what it says without its prefixes."""

from __future__ import annotations

import re
from datetime import datetime, timezone
from enum import IntEnum
from typing import NamedTuple

from .._model.objects import parse_time
from .._model.shorten import both_ends

LONGEST_LINE = 4000
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_SYSLOG_TIME = rf"(?:{'|'.join(_MONTHS)}) [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?"
# The time that the journal or the kubelet puts first, and the journal's "host program[pid]: ".
_PREFIX = re.compile(
    rf"(?P<time>{_ISO_TIME}|{_SYSLOG_TIME}) (?:\S+ (?:(?P<program>[^\s\[]+)\[(?P<id>\d+)\]|kernel): )?"
)
_ZONE = re.compile(r"([+-]\d\d):?(\d\d)$")
_KLOG_TIME = re.compile(r"[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d)")
_AUDIT_TIME = re.compile(r"\baudit\((\d{9,10})\.")
_NO_YEAR = 2000  # a leap year, so it has every date
_LAST_LINES = 200
_KLOG_HEADER = re.compile(r"(?:.{0,100}?: )??([IWEF])\d{4} [\d:.]+ +\d+ [^\]]{1,80}\] ")
_OWN_TIME = re.compile(rf'time="[^"]*" |(?:time|ts)=\S+ |{_ISO_TIME} ')
_LEVEL_NAMES = "trace|debug|dbg|info|notice|warn|warning|err|error|crit|critical|emer|fatal|panic"
# As logrus, slog, JSON, zap, Calico, CoreDNS, NetworkManager and Open vSwitch write a level.
_LEVEL = re.compile(rf'(?i)(?:level=|"(?:level|severity)": ?"|[\[<|\t])({_LEVEL_NAMES})(?:["\]>|\s]|$)')
_NONE = r"""\\?"?[:=] ?(?:\\?"?(?:<nil>|null\b|nil\b|none\b|false\b|0(?![\w.:]))|\\?"\\?"(?!\w))"""  # as in error:<nil>
_FAILURE_WORDS = re.compile(
    rf"\b(?<![a-z]-)(?:(?:errors?|fail(?:ed|ure|ing|s)?)(?!{_NONE})"
    r"|cannot|can't|could ?n[o']t|unable|denied|refused|forbidden|unauthorized"
    r"|invalid|illegal|unsupported|unreachable|unrecognized|unknown (?:flag|option|field)|missing|mismatch|conflicts?"
    r"|corrupt(?:ed)?|exhausted|exceeded|timed out|timeout (?:waiting|while|after)|no such|no space|no route"
    r"|not (?:enough|ready|found|permitted|supported|allowed|available|installed|valid|exist|set)"
    r"|too (?:small|large|many|old|long)"
    r"|does ?n[o']t exist|file exists|resource busy|must (?:be|specify)|is required|rejected|malformed|incompatible"
    r"|already in use|read-only file|out of memory|segmentation fault|segfault|refusing|is down"
    r"|killed process|general protection|invalid opcode"
    r"|exit status [1-9]\d*|signal: killed|is a directory|not a directory|already exists|not running)\b(?!-\w)"
    r'|stderr[:=] ?\\?"\w'
)
_SHELL_TRACE = re.compile(r'(?:level=\w+ msg=")?\++ ')
_FATAL_WORDS = re.compile(r'^(?:panic: |fatal\b|fata\[|"command failed")|\bfatal(?: error)?:')


class Level(IntEnum):
    """The gravest is the lowest."""

    FATAL = 0
    ERROR = 1
    WARNING = 2
    REMARK = 3  # not marked as grave, but it speaks of a failure
    PLAIN = 4


_KLOG_LEVELS = {"F": Level.FATAL, "E": Level.ERROR, "W": Level.WARNING, "I": Level.PLAIN}
_NAMED_LEVELS = {
    **dict.fromkeys(("crit", "critical", "emer", "fatal", "panic"), Level.FATAL),
    **dict.fromkeys(("err", "error"), Level.ERROR),
    **dict.fromkeys(("warn", "warning"), Level.WARNING),
}


class Line(NamedTuple):
    program: str  # as the journal names it
    text: str
    level: Level

    @property
    def is_systemds(self) -> bool:
        return self.program == "systemd"

    @property
    def speaks_of_failure(self) -> bool:
        return self.level <= Level.WARNING or _FAILURE_WORDS.search(self.text.lower()) is not None

    @property
    def is_shell_trace(self) -> bool:
        return _SHELL_TRACE.match(self.text) is not None


def read_line(raw: str) -> Line:
    raw = both_ends(raw, LONGEST_LINE)
    program, text = "", raw
    if prefix := _PREFIX.match(raw):
        program, text = prefix["program"] or "", raw[prefix.end() :]
    marked: Level | None = None
    if header := _KLOG_HEADER.match(text):
        marked, text = _KLOG_LEVELS[header[1]], text[header.end() :]
    elif text.startswith("Trace["):  # the further lines of an entry that klog marked as information
        marked = Level.PLAIN
    else:
        if named := _LEVEL.search(text, 0, 120):
            marked = _NAMED_LEVELS.get(named[1].lower(), Level.PLAIN)
        if own_time := _OWN_TIME.match(text):
            text = text[own_time.end() :]
    text = text.strip()
    return Line(program, text, _level(marked, text.lower()))


def _level(marked: Level | None, words: str) -> Level:
    if marked is Level.FATAL or (marked in (None, Level.ERROR) and _FATAL_WORDS.search(words)):
        return Level.FATAL
    if marked is Level.ERROR:
        return marked
    # A shell that traces itself prints each command, whatever becomes of it.
    if _SHELL_TRACE.match(words):
        return Level.PLAIN
    if not _FAILURE_WORDS.search(words):
        return Level.REMARK if marked is Level.WARNING else Level.PLAIN
    if marked is Level.WARNING or words.startswith("warn"):
        return Level.WARNING
    return Level.ERROR if marked is None else Level.REMARK


def last_failure_word(text: str) -> int:
    """Its position, or -1."""
    return max((found.start() for found in _FAILURE_WORDS.finditer(text.lower())), default=-1)


def processes_in(journal: str) -> tuple[set[str], set[str]]:
    """The names and the IDs of the processes that wrote a journal's last lines."""
    prefixes = (_PREFIX.match(line) for line in journal.rsplit("\n", _LAST_LINES)[-_LAST_LINES:])
    found = {(prefix["program"], prefix["id"]) for prefix in prefixes if prefix and prefix["id"] not in (None, "1")}
    return {program.strip("()") for program, _ in found}, {process_id for _, process_id in found}


def time_of(raw: str) -> float | None:
    """In seconds. Compare two with `seconds_between`, since a line may lack the year."""
    if prefix := _PREFIX.match(raw):
        stamp = prefix["time"]
        if stamp[:3] in _MONTHS:
            month, day, clock = stamp.split()
            return parse_time(f"{_NO_YEAR}-{_MONTHS.index(month) + 1:02}-{day:0>2}T{clock[:8]}Z")
        zone = _ZONE.search(stamp, 19)
        return parse_time(f"{stamp[:10]}T{stamp[11:19]}{f'{zone[1]}:{zone[2]}' if zone else 'Z'}")
    if klog := _KLOG_TIME.match(raw):
        return parse_time(f"{_NO_YEAR}-{klog[1]}-{klog[2]}T{klog[3]}Z")
    audit = _AUDIT_TIME.search(raw, 0, 100)
    return float(audit[1]) if audit else None


def first_time_in(log: str) -> float | None:
    return next((time for line in log.split("\n", 20)[:20] if (time := time_of(line)) is not None), None)


def last_time_in(log: str) -> float | None:
    return first_time_in("\n".join(reversed(log.rstrip().rsplit("\n", 20)[-20:])))


def seconds_between(earlier: float | None, later: float | None) -> float | None:
    if earlier is None or later is None:
        return None
    first, second = (datetime.fromtimestamp(each, timezone.utc) for each in (earlier, later))
    if _NO_YEAR in (first.year, second.year):
        first, second = first.replace(year=_NO_YEAR), second.replace(year=_NO_YEAR)
    return (second - first).total_seconds()
