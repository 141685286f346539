from datetime import UTC, datetime

import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project, Report
from tidemark._errors import Exit, MacroError, TidemarkError
from tidemark._running.receipts import store_receipt
from tidemark._running.reconciling import DIFFERENCES, coverage, reconciled, reconciliation_receipt
from tidemark._status.checkpoints import checkpoint
from tidemark._terminal import count, pairs, position, print_json, say, warn


@click.command()
@click.argument("stream", required=False)
@click.option("--against", metavar="RELATION", help="A trusted SCHEMA.TABLE, model or seed, in place of the source.")
@json_option
@with_project
def reconcile(project: Project, stream: str | None, against: str | None, as_json: bool) -> None:
    """Compare streams with their sources key by key, and with their own journals. Exits 1 on a difference.

    \b
    Examples:
      tidemark reconcile
      tidemark reconcile order_lines --against erp.order_lines
    """
    names = project.streams() if stream is None else [stream]
    if against and len(names) != 1:
        raise click.UsageError("--against compares one stream. Name it: tidemark reconcile STREAM --against RELATION")

    with project.keeping_open():
        if stream and (error := checkpoint(project, stream)["error"]):  # Such as a name that means no one stream.
            raise TidemarkError(error)
        unbuilt = [name for name in names if not stream and checkpoint(project, name)["is_built"] is False]
        reports = reconcile_with_receipt(project, [name for name in names if name not in unbuilt], against)

    if stream and reports[0]["error"] and not as_json:
        raise TidemarkError(reports[0]["error"])
    if not names:
        say("No stream is selected, so nothing was checked.", stderr=True)
    for name in unbuilt:
        say(f"{name}: not built, so there is nothing to compare", stderr=True)
    if as_json:
        print_json({"streams": reports})
    else:
        for report in reports:
            print_reconciliation(report)
    raise SystemExit(Exit.DONE if all(report["ok"] for report in reports) else Exit.FAILED)


def reconcile_with_receipt(project: Project, names: list[str], against: str | None = None) -> list[Report]:
    started_at = datetime.now(UTC)
    reports = reconciled(project, names, against)
    try:
        store_receipt(project, started_at, [*map(reconciliation_receipt, reports)])
    except MacroError as error:  # Whoever may read a stream may check it.
        warn(f"no receipt was stored: {error}")
    return reports


def _verdict(report: Report) -> str:
    as_of = position(report["cursor"]) or "the start"
    against = f"its source as of {as_of}" if report["against"] == "source" else report["against"]
    if found := ", ".join(f"{report[kind]:,} {kind}" for kind in DIFFERENCES if report[kind]):
        return f"DIFFERS from {against}: {found}"
    if report["books"]:
        return "its BOOKS do not balance"
    if report["state"] == "incomplete" and report["against"] == "source":
        return f"no other difference from {against} was found"
    if not report["checked"]:
        return f"nothing was compared with {against}"
    if report["checked"] < report["keys"] or report["unchecked_columns"]:
        return f"those match {against}, and the rest is NOT CHECKED"
    return f"agrees with {against}"


def print_reconciliation(report: Report) -> None:
    name = report["name"]
    if report["error"]:
        say(f"Checked nothing in {name}: ERROR: {report['error'].removeprefix(f'model {name}: ')}", "red")
        return
    state = f", which is {report['state'].upper()}" if report["explanation"] else ""
    style = "red" if not report["ok"] else "yellow" if state or report["checked"] < report["keys"] else ""
    say(f"Checked {coverage(report)} in {name}{state}: {_verdict(report)}", style)
    if report["state"] == "incomplete":
        say(f"  {report['explanation']}")

    for sample in report["samples"]:
        columns = f" in {', '.join(sample['columns'])}" if sample["columns"] else ""
        say(f"  {pairs(sample['key'])} is {sample['difference']}{columns}")
    for problem in report["books"]:
        say(f"  BOOKS: {problem['problem']} ({count(problem['found'], 'case')}, such as {problem['example']})", "red")
    if report["unchecked_columns"]:
        say(f"  {report['against']} has no column {', '.join(report['unchecked_columns'])}")
    if report["uncovered"]:
        say(f"  {count(report['uncovered'], 'key')} could not be checked: {report['not_covered']}")
    if report["lagging"]:
        say(f"  {count(report['lagging'], 'key')} changed at the source after the checkpoint")
    if report["set_aside"]:
        say(f"  {count(report['set_aside'], 'key')} kept an earlier state, as the source's row was set aside")
    if report["quarantined_rows"]:
        say(f"  {count(report['quarantined_rows'], 'row')} in quarantine, accounted for separately")
