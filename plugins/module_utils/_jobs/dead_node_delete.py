# SPDX-License-Identifier: GPL-3.0-or-later
"""dead_node_delete: the step of the playbook `scaleup` that `nodegate_replace` switches on."""

from __future__ import annotations

import yaml

from .._engine.deletion import Deletion, Kept
from .._model.errors import InputError
from .._model.masking.objects import mask_object
from .._model.messages import Source
from .._model.names import is_valid_name, node_name
from .._model.objects import Obj
from .._model.plan import Plan
from .._model.result import Ending, Result
from .context import Job
from .options.values import shown


def run(job: Job) -> Result:
    name = node_name(job.params["name"])
    if not is_valid_name(name):
        raise InputError(f"{shown(name)} is not a valid node name")
    with job.live(Plan()) as (_, source):
        job.open_folder()
        return delete(job, source, name)


def delete(job: Job, source: Source, name: str) -> Result:
    result = Result()

    def keep_copy(node: Obj) -> None:
        path = job.folder.write(("deleted", f"{name}.yaml"), yaml.safe_dump(mask_object(node)), capped=False)
        if not path:
            raise Kept(f"no copy of it can be written: {'; '.join(job.folder.missing)}")
        result.details["copy"] = path

    def say(line: str) -> None:
        if job.say:
            job.say(f"[nodegate] {line}")

    deletion = Deletion(source, name, keep_copy, dry_run=job.check_mode)
    try:
        result.changed = deletion.run(say, job.guard)
    except Kept as reason:
        result.changed, result.passed, result.failed = deletion.has_deleted, False, True
        result.ended_by, result.msg = Ending.ERROR, f"the Node {name} is not replaced: {reason}"
    else:
        result.passed, result.ended_by = True, Ending.PASSED
        result.msg = _what_was_done(job, name, result)
        say(result.msg)
    result.elapsed = round(source.now(), 3)
    return job.publish(result, check_mode=job.check_mode)


def _what_was_done(job: Job, name: str, result: Result) -> str:
    if not result.changed:
        return f"the Node {name} is gone already"
    if job.check_mode:
        return f"the dead Node {name} would be deleted"
    return f"deleted the dead Node {name}; its copy is {job.folder.path}/{result.details['copy']}"
