# SPDX-License-Identifier: GPL-3.0-or-later
"""A chart of rows on a time axis. Widths are percentages, so it fits any window and its text keeps its size."""

from __future__ import annotations

from ..._model.objects import Obj
from ..._model.text import span
from .markup import Markup, el

TOP = 36
RED, BLACK = "#b02521", "#1c2430"
_STEPS = (0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400, 604800)


class Chart:
    def __init__(self, until: float) -> None:
        self.until = max(until, 0.5)
        self.bottom = float(TOP)  # of the rows so far
        self._shapes: list[Markup] = []
        self._labels: list[Markup] = []
        self._notes: list[Markup] = []

    def bar(self, start: float, end: float, top: float, height: float, colour: str, tip: str) -> None:
        width = f"{max(self._share(end) - self._share(start), 0.1):.2f}%"
        place = {"x": self._x(start), "y": f"{top:.2f}", "width": width, "height": f"{height:.2f}"}
        self._shapes.append(el("rect", el("title", tip), fill=colour, **place))

    def stroke(self, seconds: float, top: float, height: float) -> None:
        x = self._x(seconds)
        self._shapes.append(el("line", x1=x, x2=x, y1=top, y2=top + height, stroke=BLACK, stroke_width=3))

    def end_row(self, height: float, label: str, tip: str = "", note: str = "", is_bad: bool = False) -> None:
        """The label stands left of the row, and the note right of it."""
        style, mood = f"height:{height:.0f}px;line-height:{height:.0f}px", "bad" if is_bad else None
        self._labels.append(el("div", label, title=tip or None, style=style, class_=mood))
        self._notes.append(el("div", note, title=note or None, style=style, class_=mood))
        self.bottom += round(height)

    def limit(self, seconds: float, label: str) -> None:
        """Beyond the axis, an arrow stands for it."""
        x = self._x(seconds)
        if seconds <= self.until:
            line = el("line", x1=x, x2=x, y1=TOP - 4, y2=self.bottom, stroke=RED, stroke_dasharray="5 3")
            self._shapes.append(line)
        else:
            label += " \u2192"
        anchor = "end" if self._share(seconds) > 50 else "start"
        self._shapes.append(el("text", label, x=x, y=11, text_anchor=anchor, class_="bad"))

    def render(self, description: str) -> Markup:
        step = round_step(self.until, most_steps=8)
        grid = []
        for index in range(int(self.until / step) + 1):
            x, kind = self._x(index * step), "minor" if index % 3 else None
            grid.append(el("line", x1=x, x2=x, y1=TOP - 4, y2=self.bottom, stroke="#e4e7eb"))
            grid.append(el("text", span(index * step), x=x, y=TOP - 8, text_anchor="middle", class_=kind))
        picture = el("svg", grid, self._shapes, height=f"{self.bottom + 2:.0f}", role="img", aria_label=description)
        above = f"padding-top:{TOP}px"
        labels = el("div", self._labels, class_="labels", style=above)
        return el("div", labels, picture, el("div", self._notes, class_="notes", style=above), class_="chart")

    def _share(self, seconds: float) -> float:
        return 100 * min(seconds / self.until, 1)

    def _x(self, seconds: float) -> str:
        return f"{self._share(seconds):.2f}%"


def round_step(until: float, most_steps: int) -> float:
    """The seconds between the lines of an axis."""
    return next((each for each in _STEPS if until / each <= most_steps), until)


def legend(entries: list[tuple[str, str]]) -> Markup:
    keys = [el("span", el("i", style=f"background:{colour}"), label) for label, colour in entries]
    return el("p", keys, class_="legend muted")


def phases(stats: Obj) -> list[Markup]:
    bars = (("worst", "worst", "#cfe0f5"), ("p95", "95th percentile", "#7fb0e6"), ("median", "median", "#1a5fb4"))
    chart = Chart(max(each["worst"] for each in stats.values()))
    for phase, each in stats.items():
        for key, label, colour in bars:
            chart.bar(0, each[key], chart.bottom + 2, 19, colour, f"{label} {figure(each, key)}")
        chart.end_row(24, phase.replace("_", " "), note=figure(each, "worst"))
    return [chart.render("Duration of each phase"), legend([(label, colour) for _, label, colour in reversed(bars)])]


def figure(phase: Obj, key: str) -> str:
    return f"\u2265 {span(phase[key])}" if key in phase["at_least"] else span(phase[key])
