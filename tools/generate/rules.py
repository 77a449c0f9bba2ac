"""The manual's tables of checks and of finding codes."""

from plugins.module_utils._model.gaps import Gap
from plugins.module_utils._rulebook import rulebook

from .text import as_table


def checks():
    return as_table(["Check", "Holds when"], [[f"`{each.name}`", each.holds_when] for each in rulebook.checks()])


def gaps():
    return as_table(["Reason", "Means", "Remedy"], [[f"`{each.code}`", each.words, each.remedy] for each in Gap])


def findings():
    rows = [[f"`{each.code}`", each.means, each.advice] for each in rulebook.causes()]
    return as_table(["Code", "Means", "What to do"], rows)
