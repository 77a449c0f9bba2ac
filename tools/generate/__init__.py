"""Writes the files that follow from the option specs, the registry of rules and the catalogue."""

from tests.collection import CHECKOUT

from . import known_failures, modules, rbac, roles, sanity, tables

# Each yields pairs of a path in the checkout and the text that the file should have.
WRITERS = (
    known_failures.packed,
    modules.fragments,
    modules.modules,
    roles.argument_specs,
    sanity.ignore_files,
    tables.pages,
    rbac.cluster_roles,
)


def stale():
    """The right text of each generated file that does not have it, by path."""
    wanted = {CHECKOUT / path: text for writer in WRITERS for path, text in writer()}
    return {path: text for path, text in wanted.items() if not path.exists() or path.read_text() != text}
