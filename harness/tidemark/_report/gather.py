"""All that the page shows, read from the warehouse."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from tidemark._dbt import DbtOptions, Project, Report
from tidemark._errors import MacroError
from tidemark._status.batches import batch_report
from tidemark._status.checkpoints import needs_a_person
from tidemark._status.streams import is_cut_off, stream_status


@dataclass(frozen=True)
class Overview:
    project: str
    target: str
    written_at: datetime
    has_samples: bool
    streams: list[Report]


def gather(project: Project, *, samples: bool) -> Overview:
    with project.connect() as warehouse:
        config = warehouse.adapter.config
    # The page travels, so its commands name the target, but no folder and no variable, which may be secret.
    shown = DbtOptions(target=config.target_name, variables=project.options.variables and "VARS")
    streams = [_stream(project, shown, name, samples) for name in project.streams()]
    return Overview(config.project_name, config.target_name, datetime.now(UTC), samples, sorted(streams, key=_urgency))


def _stream(project: Project, shown: DbtOptions, name: str, samples: bool) -> Report:
    """A stream that cannot be read is shown as that, so that it hides no other."""
    stream = stream_status(project, name) | {"activity": None, "hold": None}
    if stream["error"]:
        return stream | {"state": "unreadable"}
    try:
        if not stream["batch"]:
            stream["selector"] = project.call("_start_report", name=name)["selector"]
        if stream["batch"]:
            stream["activity"] = project.call("_activity_report", name=name, samples=samples)
        if stream["state"] == "held":
            stream["hold"] = _hold(project, shown, name, samples)
    except MacroError as error:
        stream["error"] = str(error)
    return stream


def _hold(project: Project, shown: DbtOptions, name: str, samples: bool) -> Report | None:
    hold = batch_report(project, name, shown=shown)
    if not hold["decisions"]:  # Somebody has decided since the status was read.
        return None
    if not samples:
        hold["changes"]["samples"] = []
    return hold


def troubles(stream: Report) -> list[str]:
    """What is wrong with a stream other than a hold, in a few words each."""
    reconciliation = (stream["activity"] or {}).get("reconciliation")
    found = {
        "cannot be read": stream["error"],
        "failing": stream["state"] == "failing",
        "incomplete": stream["state"] == "incomplete",
        "source unreadable": stream["source_error"],
        "downstream unreadable": stream["downstream_error"],
        "delivery failing": any(map(is_cut_off, stream["subscribers"])),
        "differs": reconciliation and reconciliation["status"] == "fail",
        "reconciliation failed": reconciliation and reconciliation["status"] == "error",
    }
    return [trouble for trouble, is_so in found.items() if is_so]


def is_fully_checked(receipt: Report) -> bool:
    """By the message of a reconciliation's receipt, which starts with how much was checked."""
    return bool(re.match(r"checked ([1-9][\d,]*) of \1 key", receipt["message"]))


def _urgency(stream: Report) -> tuple[bool, ...]:
    return not needs_a_person(stream), stream["state"] != "held", not troubles(stream), stream["state"] != "ok"
