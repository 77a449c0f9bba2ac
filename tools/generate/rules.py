"""The manual's tables of checks and of finding codes."""

from plugins.module_utils._rulebook import rulebook

from .text import as_table


def checks():
    return as_table(["Check", "Holds when"], [[f"`{each.name}`", each.holds_when] for each in rulebook.checks()])


def findings():
    rows = [[f"`{each.code}`", each.means, each.advice] for each in rulebook.causes()]
    return as_table(["Code", "Means", "What to do"], rows)
