# SPDX-License-Identifier: GPL-3.0-or-later
"""A small plot for each phase of the join: a dot for each run, by its date."""

from __future__ import annotations

from ..._model.objects import Obj, parse_time
from ..._model.text import span, timestamp
from .charts import BLACK, RED, round_step
from .markup import Markup, el

_WIDTH, _HEIGHT = 380, 150
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 370, 8, 126
_BLUE, _GRID = "#1a5fb4", "#e4e7eb"
_LEGEND = "A dot is the median of one run's joins. A ring is a lower bound, from joins that were given up on."


def plots(history: Obj, slowdowns: list[Obj]) -> list[Markup]:
    """All share one axis of dates. A single date makes no plot."""
    dates = sorted({_date(point["started_at"]) for points in history.values() for point in points})
    if len(dates) < 2:
        return []
    figures = [
        _Plot(points, dates[0], dates[-1]).render(phase, [each for each in slowdowns if each["phase"] == phase])
        for phase, points in history.items()
    ]
    return [el("p", _LEGEND, class_="muted"), el("div", figures, class_="plots")]


def _date(stamp: str) -> float:
    return parse_time(stamp) or 0.0


class _Plot:
    def __init__(self, points: list[Obj], first: float, last: float) -> None:
        self._points, self._first, self._last = points, first, last
        highest = max(point["seconds"] for point in points)
        self._step = round_step(highest, most_steps=4)
        self._lines = int(highest / self._step) + 2

    def render(self, phase: str, slowdowns: list[Obj]) -> Markup:
        name, steps = phase.replace("_", " "), sorted(slowdowns, key=lambda each: each["since"])
        dots = [
            self._dot(point, is_slow=bool(steps) and point["started_at"] >= steps[0]["since"]) for point in self._points
        ]
        shapes = [self._axes(), [self._step_up(each) for each in steps], dots]
        picture = el("svg", shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=f"{name} by date")
        growth = [el("span", f" {span(steps[0]['before'])} \u2192 {span(steps[-1]['after'])}")] if steps else []
        return el("figure", el("figcaption", name, growth), picture)

    def _axes(self) -> list[Markup]:
        shapes = []
        for seconds in (self._step * index for index in range(self._lines)):
            y = self._y(seconds)
            shapes.append(el("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke=_GRID))
            shapes.append(el("text", span(seconds), x=_LEFT - 8, y=y + 4, text_anchor="end"))
        is_short = self._last - self._first < 3 * 86400
        for share, anchor in ((0.0, "start"), (0.5, "middle"), (1.0, "end")):
            date = self._first + share * (self._last - self._first)
            label = timestamp(date)[5:16].replace("T", " ") if is_short else timestamp(date)[:10]
            shapes.append(el("text", label, x=self._x(date), y=_HEIGHT - 6, text_anchor=anchor))
        return shapes

    def _step_up(self, slowdown: Obj) -> Markup:
        x, tip = self._x(_date(slowdown["since"])), el("title", f"slower since {slowdown['since']}")
        return el("line", tip, x1=x, x2=x, y1=_TOP, y2=_BOTTOM, stroke=BLACK, stroke_dasharray="4 3")

    def _dot(self, point: Obj, is_slow: bool) -> Markup:
        colour, bound = RED if is_slow else _BLUE, "" if point["finished"] else "at least "
        tip = el("title", f"{point['started_at']}: {bound}{span(point['seconds'])} ({point['run']})")
        place = {"cx": self._x(_date(point["started_at"])), "cy": self._y(point["seconds"])}
        return el("circle", tip, r=2.5, stroke=colour, fill=colour if point["finished"] else "#fff", **place)

    def _x(self, date: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (date - self._first) / (self._last - self._first)

    def _y(self, seconds: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * seconds / (self._step * (self._lines - 1))
