"""Turns option specs into the form that Ansible's documentation has."""

from plugins.module_utils._rulebook.rulebook import skippable_checks

from .text import listed

_KEYS = ("description", "type", "elements", "required", "choices", "default", "aliases", "version_added")


def paragraphs(option):
    description = option["description"]
    if isinstance(description, str):
        description = [description]
    checks = listed([f"V({name})" for name in skippable_checks()])
    return [paragraph.replace("<checks>", checks) for paragraph in description]


def documented(spec):
    found = {}
    for name, option in spec.items():
        found[name] = {key: option[key] for key in _KEYS if key in option} | {"description": paragraphs(option)}
        if "options" in option:
            found[name]["suboptions"] = documented(option["options"])
    return found
