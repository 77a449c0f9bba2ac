"""The table of built-in known failures."""

from plugins.module_utils._logs.catalogue.built_in import SUBJECTS

from .text import as_table


def _source(source):
    repository, _, number = source.partition("#")
    if number:
        return f"[{source}](https://github.com/{repository}/issues/{number})"
    repository, _, path = source.partition(": ")
    return f"[{repository}](https://github.com/{repository}/blob/HEAD/{path})"


def _row(entry):
    final = ""
    if entry.permanent:
        final = "yes"
    return [f"`{entry.code}`", entry.meaning, entry.advice, final, _source(entry.source)]


def tables():
    header = ["Code", "Means", "What to do", "Permanent", "Source"]
    return "\n".join(f"{each.__doc__}\n\n{as_table(header, map(_row, each.ENTRIES))}" for each in SUBJECTS)
