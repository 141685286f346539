import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project, Report
from tidemark._status.batches import batch_report
from tidemark._terminal import count, pairs, print_json, print_table, say


@click.command()
@click.argument("stream")
@click.option("--batch", type=int, metavar="N", help="Default: the held batch, or else the newest.")
@json_option
@with_project
def show(project: Project, stream: str, batch: int | None, as_json: bool) -> None:
    """Show what is held or quarantined, why, and the commands that would resolve it.

    \b
    Examples:
      tidemark show parcels
      tidemark show parcels --batch 4
    """
    report = batch_report(project, stream, batch)
    if as_json:
        print_json(report)
    else:
        print_batch(report)


def print_batch(report: Report) -> None:
    if report["batch"] is None:
        say(f"{report['name']} has read nothing yet.")
        return
    _print_heading(report)
    _print_gates(report["batch"]["gates"])
    if report["changes"]:
        _print_changes(report["changes"], held=bool(report["decisions"]))
    _print_events(report["events"])
    _print_quarantine(report["quarantine"])
    _print_decisions(report)
    if report["explanation"] and not report["decisions"] and report["state"] != "held":
        _section(report["state"].upper())
        say(report["explanation"])


def _print_heading(report: Report) -> None:
    batch = report["batch"]
    is_held = batch["outcome"] == "held"
    title = f"{report['name']}, batch {batch['batch']}: {batch['outcome'].upper()}"
    title += f" {batch['reason']}" if is_held else ""
    say(title + (f": {batch['explanation']}" if batch["explanation"] else ""), "bold yellow" if is_held else "bold")

    window = f"{batch['cursor_from'] or 'start'}..{batch['held_to'] if is_held else batch['cursor_to'] or 'start'}"
    verdicts = ("applied", "stale", "duplicate", "retracted") + ("quarantined",) * (not is_held)
    counts = [f"{batch[f'rows_{verdict}']:,} {verdict}" for verdict in verdicts if batch[f"rows_{verdict}"]]
    say(f"Window {window}: " + ", ".join([f"{count(batch['rows_read'], 'row')} read", *counts]))
    say(f"Recorded {batch['recorded_at']} by run {batch['run_id']}")
    if batch["copy_at"]:
        say(f"Copy of {batch['copy_at']}: {count(batch['copy_rows'], 'row')}, digest {batch['digest']}")
    if batch["decided_by"]:
        say(f"Decided by {batch['decided_by']}: {batch['note']}")
    if report["previous_transform_version"] not in (None, batch["transform_version"]):
        say(f"The model changed from {report['previous_transform_version'][:12]} to {batch['transform_version'][:12]}")
    if report["decisions"]:
        say(f"Readers keep the table as of checkpoint {report['cursor'] or 'start'}.")


def _print_gates(gates: list[Report]) -> None:
    if gates:
        _section("Gates")
        rows = [
            [gate["gate"], "on" if gate["threshold"] is True else str(gate["threshold"]), _fired(gate), gate["figures"]]
            for gate in gates
        ]
        print_table(["gate", "threshold", "result", "figures"], rows)


def _fired(gate: Report) -> str:
    return "FIRED" if gate["fired"] else "passed"


def _print_changes(changes: Report, held: bool) -> None:
    _section("What it would change" if held else "What it changed")
    kinds = [count(changes[f"{kind}s"], kind) for kind in ("insert", "update", "delete")]
    reversals = "" if changes["reversals"] is None else f"; {count(changes['reversals'], 'reversal')} among them"
    say(", ".join(kinds) + reversals)
    if changes["columns"]:
        say("Updated columns: " + ", ".join(f"{name} ({rows:,})" for name, rows in changes["columns"].items()))

    rows = []
    for sample in changes["samples"]:
        before, after = sample["before"] or {}, sample["after"] or {}
        differing = list(before | after)
        if before and after:
            differing = [name for name in changes["columns"] or differing if before[name] != after[name]]
        sides = [pairs({name: side[name] for name in differing}) if side else None for side in (before, after)]
        rows.append([sample["change"], pairs(sample["key"]), *sides])
    if rows:
        print_table(["sample", "key", "before", "after"], rows)


def _print_events(events: list[Report]) -> None:
    if events:
        _section("Related batches")
        rows = [
            [
                event["batch"],
                event["decision"] or event["outcome"],
                event["decided_by"],
                event["note"] or event["explanation"],
            ]
            for event in events
        ]
        print_table(["batch", "what", "who", "why"], rows)


def _print_quarantine(quarantine: Report) -> None:
    if quarantine["reasons"]:
        _section(f"Quarantine: {quarantine['open']:,} open, {quarantine['superseded']:,} superseded by a later row")
        columns = ["reason", "open", "superseded"]
        print_table(columns, ([reason[column] for column in columns] for reason in quarantine["reasons"]))
        rows = [
            [sample["batch"], "open" if sample["open"] else "superseded", sample["reason"], pairs(sample["row"])]
            for sample in quarantine["samples"]
        ]
        print_table(["batch", "sample", "reason", "row"], rows)
    if quarantine["advice"]:
        say(quarantine["advice"])


def _print_decisions(report: Report) -> None:
    if not report["decisions"]:
        return
    _section("Decisions (add --dry-run to try one)")
    for decision in report["decisions"]:
        say(decision["command"], "bold")
        say(f"    {decision['effect']}")
    if report["batch"]["reason"] in ("gap", "rewound"):
        say(f"tidemark resync {report['name']} --from RELATION --position P --by WHO --note WHY", "bold")
        say("    replaces the state with an extract, so that nothing is lost.")


def _section(title: str) -> None:
    say()
    say(title, "bold")
