from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project
from tidemark._errors import Exit
from tidemark._status.streams import failure_line
from tidemark._terminal import count, print_json, say, warn

if TYPE_CHECKING:
    from tidemark._pull.job import Outcome
    from tidemark._pull.sources import Source

_ENUMERATIONS = {
    "first": "the first full enumeration",
    "expired": "a full enumeration, because the token had expired",
    "scope_changed": "a full enumeration, because the declaration has changed what is read",
    "requested": "a full enumeration, as asked",
}


@click.command()
@click.argument("wanted", required=False, metavar="[SOURCE]")
@click.option("--replay", is_flag=True, help="Also read the files that were rejected before.")
@click.option("--full", is_flag=True, help="Enumerate every item again, or correct SOURCE's files.")
@json_option
@with_project
def pull(project: Project, wanted: str | None, replay: bool, full: bool, as_json: bool) -> None:
    """Run the connectors that sources declare under meta.tidemark, and land what is new.

    SOURCE is a source's name, or SOURCE.TABLE. A load that fails does not stop the others, and `status` shows it.

    \b
    Examples:
      tidemark pull
      tidemark pull county.parcels --replay
    """
    from tidemark._pull.runner import pull_source
    from tidemark._pull.sources import declared_sources

    reports: list[dict[str, Any]] = []
    for source in declared_sources(project, wanted):
        loads = []
        for outcome in pull_source(project, source, replay=replay, full=full, is_named=bool(wanted)):
            loads.append(asdict(outcome))
            _report(source, outcome, as_json)
        if not loads and not as_json:
            say(f"{source.name}: nothing new")
        names = {"name": source.name, "table": source.table, "tenant": source.declaration.tenant}
        reports.append(names | {"ok": all(load["error"] is None for load in loads), "loads": loads})

    if as_json:
        print_json({"sources": reports})
    elif not reports:
        say("No connector is selected. A source declares one under meta.tidemark.")
    raise SystemExit(Exit.DONE if all(report["ok"] for report in reports) else Exit.FAILED)


def _report(source: "Source", outcome: "Outcome", as_json: bool) -> None:
    subject = ": ".join(filter(None, [source.name, outcome.file_name]))
    if outcome.error is not None:
        line = failure_line(asdict(outcome) | {"source": source.name})
        say("\n  ".join([f"tidemark: {line}", *outcome.notes]), "red", stderr=True)
    elif outcome.state == "waiting" and not as_json:
        say(f"{subject}: not taken, because it is still being written")
    elif not as_json:
        lines = [f"{subject}: load {outcome.load} of {source.table}: {count(outcome.rows_landed, 'row')} landed"]
        if outcome.enumeration:
            lines.append(f"{_ENUMERATIONS[outcome.enumeration]}; {count(outcome.vanished, 'item')} vanished")
        say("\n  ".join([*lines, *outcome.notes]))
    if outcome.lines_rejected:
        warn(f"{subject}: {count(outcome.lines_rejected, 'rejected line')} kept in {source.table}__rejects.")
