"""Reports of fake-clock runs, written by the real writers."""

from pathlib import Path

from plugins.module_utils._jobs import dispatch
from plugins.module_utils._jobs.options.validation import validated
from plugins.module_utils._model.errors import InputError


def write_run(world, report_dir, **options):
    return Path(world.run(report_dir=str(report_dir), **options)["report"]["path"])


def run_module(module, report_dir, **options):
    try:
        params = validated(module, {"report_dir": str(report_dir), **options})
    except InputError as error:
        return dispatch.refusal(str(error))
    return dispatch.run(module, params, {"HOME": str(report_dir)}, False, None, lambda: None)
