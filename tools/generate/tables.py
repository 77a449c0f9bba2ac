"""The tables in the manual that follow from the code.

To add one, write a function that returns its Markdown (`as_table` helps), list it in TABLES, and put the two marker
lines into the page:

    <!-- generated: NAME (make generate) -->
    <!-- end generated -->
"""

from tests.collection import CHECKOUT

from . import known_failures, rules
from .text import replace_between

# For each page, the function behind each NAME.
TABLES = {
    "docs/checks.md": {"checks": rules.checks, "gaps": rules.gaps},
    "docs/findings.md": {"findings": rules.findings},
    "docs/known-failures.md": {"known-failures": known_failures.tables},
}


def pages():
    for page, tables in TABLES.items():
        text = (CHECKOUT / page).read_text()
        for name, table in tables.items():
            start = f"<!-- generated: {name} (make generate) -->\n"
            text = replace_between(page, text, start, "<!-- end generated -->\n", f"\n{table()}\n")
        yield page, text
