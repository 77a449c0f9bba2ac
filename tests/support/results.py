"""Reads a module's result, or a report."""


def codes(result):
    return [finding["code"] for finding in result["findings"]]
