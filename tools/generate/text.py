"""How generated text is laid out, and how it is put into a file that is otherwise written by hand."""

import yaml

NOTICE = "Written by `make generate` from {source}. Do not edit."
SPECS = "plugins/module_utils/_jobs/options/specs*.py"


class _Dumper(yaml.SafeDumper):
    """Indents lists, keeps a list of words on one line, and writes a text of several lines as a block."""

    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data):
        return True

    def represent_list(self, data):
        words = all(isinstance(item, str) and " " not in item and not item.startswith("nodegate.") for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=words)

    def represent_str(self, data):
        style = None
        if "\n" in data:
            style = "|"
        elif not data:
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(data):
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, width=90)


def as_table(header, rows):
    """A Markdown table. A cell is a text of one line."""
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def listed(words):
    *most, last = words
    if not most:
        return last
    return f"{', '.join(most)} and {last}"


def replace_between(path, text, start, end, content):
    """Replaces what stands between the first `start` and the next `end`."""
    before, found_start, rest = text.partition(start)
    _, found_end, after = rest.partition(end)
    if not (found_start and found_end):
        raise SystemExit(f"{path} must have {start.strip()} and, further down, {end.strip()}")
    return before + start + content + end + after
