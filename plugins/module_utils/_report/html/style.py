# SPDX-License-Identifier: GPL-3.0-or-later
"""The one style sheet of the reports."""

from __future__ import annotations

# What a lane is waiting for, or an operator's state -> its legend and colour.
STATES = {
    "registered": ("awaiting registration", "#c3c9d1"),
    "live": ("no heartbeat", "#7b5ea7"),
    "ready": ("not Ready", "#f0b323"),
    "serving": ("kubelet not serving", "#d98cb3"),
    "network": ("awaiting network pods", "#e4711b"),
    "pods": ("awaiting platform pods", "#2a9d9f"),
    "traffic": ("awaiting pod traffic", "#c95fc0"),
    "machine_config": ("awaiting machine config", "#8c6d4f"),
    "schedulable": ("tainted or cordoned", "#b8a94a"),
    "operators": ("awaiting operators", "#4a90d9"),
    "stable_for": ("stable window", "#9ad8b0"),
    "passed": ("passed", "#23884f"),
    "healthy": ("operator healthy", "#cfe8d8"),
    "progressing": ("operator Progressing", "#a9c8ee"),
    "degraded": ("operator Degraded or unavailable", "#c9302c"),
    "flapping": ("flapping", "#402060"),
}
SPARE_COLOURS = ("#5f6b7a", "#264f9c", "#7a8b2c", "#c77d6b", "#3d5a52", "#a58fd6", "#8c5a2b", "#5c8a8a")

CSS = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; margin: 0 auto; padding: 20px;
  max-width: 1240px; }
h1 { font-size: 21px; margin: 0 0 6px; }
h2 { font-size: 17px; margin: 28px 0 8px; }
h3, h4 { font-size: 15px; margin: 0; }
h3 .muted, h4 .muted { font-weight: 400; margin-left: 6px; }
header { border-left: 8px solid #c9302c; background: #fdf0ef; padding: 14px 18px; border-radius: 4px; }
header.good { border-color: #23884f; background: #edf8f1; }
header.neutral { border-color: #4a90d9; background: #eef4fc; }
p { margin: 4px 0; }
p, li, td, h2, h3, h4, summary { overflow-wrap: anywhere; }
.cause { font-size: 16px; font-weight: 600; }
.causes { display: grid; grid-template-columns: auto auto minmax(0, 1fr); gap: 2px 12px; margin: 6px 0; padding: 0; }
.causes li { display: contents; }
.causes b { text-align: right; white-space: nowrap; }
.causes a { font-weight: 600; }
.causes span { white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.causes li:only-child span { white-space: normal; display: -webkit-box; -webkit-box-orient: vertical;
  -webkit-line-clamp: 2; }
.muted { color: #566170; font-size: 13px; }
a { color: #1a5fb4; }
pre, code { font: 12.5px/1.4 ui-monospace, monospace; }
pre { background: #f4f5f7; padding: 8px 10px; margin: 6px 0; white-space: pre-wrap; overflow-wrap: anywhere;
  max-height: 20em; overflow: auto; }
article { border: 1px solid #d9dde3; border-left: 4px solid #c9302c; border-radius: 4px; padding: 10px 14px;
  margin: 8px 0; }
article.warning { border-left-color: #f0b323; }
article.info { border-left-color: #4a90d9; }
article.settled { border-left-color: #c3c9d1; color: #566170; }
.tag { font-size: 12px; font-weight: 400; background: #eceef1; padding: 1px 6px; border-radius: 3px; }
.tag.new { background: #fdf1cf; font-weight: 600; }
.follows > div { border-left: 2px solid #d9dde3; padding-left: 12px; margin: 10px 0; font-size: 14px; }
details li { font-size: 13px; }
summary { cursor: pointer; color: #1a5fb4; font-size: 13px; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; width: 100%; }
th, td { text-align: left; padding: 4px 8px; border-bottom: 1px solid #e4e7eb; vertical-align: top; }
th, td:first-child, td.ok, td.FAIL, td.unknown, td.skipped { white-space: nowrap; }
td:last-child { min-width: 14em; }
.wide { min-width: 720px; }
.joins td:not(:last-child) { white-space: nowrap; }
.joins th { white-space: normal; }
.wide td { overflow-wrap: break-word; }
.nodes { font-size: 12px; }
.nodes th { white-space: normal; vertical-align: bottom; font-size: 11px; }
.nodes th, .nodes td { padding: 4px; }
.nodes td:last-child { min-width: 0; white-space: nowrap; }
.nodes tr > :first-child { position: sticky; left: 0; background: #fff; }
td.ok { color: #1b6e3f; }
td.FAIL { background: #fbdcda; color: #96201d; font-weight: 600; }
td.unknown { background: #fdf1cf; }
td.skipped { color: #6b7583; }
.chart { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr) fit-content(20%); gap: 0 12px;
  font-size: 12px; }
.chart > div > div { white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }
.chart .labels { text-align: right; min-width: 0; }
.chart .notes { color: #566170; min-width: 0; }
.chart svg { width: 100%; overflow: visible; }
.chart text { fill: #1c2430; }
.chart .bad { color: #b02521; fill: #b02521; font-weight: 600; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 12px 24px; }
.plots figure { margin: 0; }
.plots figcaption { font-size: 13px; font-weight: 600; }
.plots figcaption span { color: #b02521; }
.plots text { font-size: 11px; fill: #566170; }
.legend span { margin-right: 14px; white-space: nowrap; display: inline-block; }
.legend i { display: inline-block; width: 11px; height: 11px; margin-right: 5px; border-radius: 2px; }
@media (max-width: 700px) {
  body { padding: 10px; }
  header, article { padding: 10px; }
  .causes { grid-template-columns: auto minmax(0, 1fr); gap: 0 8px; }
  .causes b { text-align: left; }
  .causes span { grid-column: 1 / -1; font-size: 13px; margin-bottom: 4px; white-space: normal; display: -webkit-box;
    -webkit-box-orient: vertical; -webkit-line-clamp: 3; }
  .chart { grid-template-columns: fit-content(50%) minmax(0, 1fr); padding-right: 14px; font-size: 11px; }
  .chart .notes, .chart .minor { display: none; }
}
"""
