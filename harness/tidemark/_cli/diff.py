from pathlib import Path

import click

from tidemark._cli._markdown import code, print_markdown, table
from tidemark._cli._options import (
    defer_option,
    intended_option,
    json_option,
    markdown_option,
    require_one_format,
    with_project,
)
from tidemark._dbt import Project, Report
from tidemark._errors import Exit
from tidemark._planning.intentions import read_intentions
from tidemark._planning.reports import diff_reports
from tidemark._terminal import count, pairs, print_json, print_table, say

_SAMPLE_HEADERS = ["sample", "key", "before", "after"]


@click.command()
@click.argument("stream", required=False)
@click.option("--no-samples", is_flag=True, help="Leave the sample rows out.")
@intended_option
@defer_option
@markdown_option
@json_option
@with_project
def diff(
    project: Project, stream: str | None, no_samples: bool, intended: Path | None, as_markdown: bool, as_json: bool
) -> None:
    """Say what a full refresh with the model as it is now would correct, and change nothing.

    \b
    Examples:
      tidemark diff prices
      tidemark diff --select state:modified+ --defer --state production --markdown
    """
    require_one_format(as_markdown, as_json)
    found = diff_reports(project, stream, read_intentions(project, intended))
    reports = [report | {"samples": []} if no_samples else report for report in found]
    if as_json:
        print_json({"streams": reports})
    elif as_markdown:
        sections = [line for report in reports for line in _markdown(report)]
        print_markdown(["### Tidemark diff", "", *(sections or ["No stream is selected."])])
    elif not reports:
        say("No stream is selected.")
    else:
        for report in reports:
            _print_report(report)
    raise SystemExit(Exit.FAILED if any(report["error"] for report in reports) else Exit.DONE)


def _headline(report: Report) -> str:
    if report["error"]:
        return "cannot be refreshed"
    counts = f"{count(report['added'], 'key')} added, {report['removed']:,} removed, {report['changed']:,} changed"
    return counts if report["is_built"] else f"has read nothing yet, so {counts}"


def _notes(report: Report) -> list[str]:
    notes = [report["error"]] if report["error"] else []
    if report["columns"]:
        notes.append("By column: " + ", ".join(f"{name} ({keys:,})" for name, keys in report["columns"].items()))
    notes += [f"Columns {change}: {', '.join(names)}" for change, names in report["schema_changes"].items() if names]
    if report["unread"]:
        notes.append(f"Not compared: {count(report['unread'], 'key')} with a newer row that is yet to be read")
    return [*notes, *report["warnings"]]


def _sample_rows(report: Report) -> list[list[str]]:
    rows = []
    for sample in report["samples"]:
        before, after = sample["before"] or {}, sample["after"] or {}
        differing = [name for name in before | after if not (before and after) or before[name] != after[name]]
        sides = [pairs({name: side[name] for name in differing}) if side else "" for side in (before, after)]
        rows.append([sample["change"], pairs(sample["key"]), *sides])
    return rows


def _print_report(report: Report) -> None:
    say(f"{report['name']}: {_headline(report)}", "red" if report["error"] else "bold")
    for note in _notes(report):
        say(note)
    if report["samples"]:
        print_table(_SAMPLE_HEADERS, _sample_rows(report))


def _markdown(report: Report) -> list[str]:
    lines = [f"{code(report['name'])}: {_headline(report)}", "", *(f"- {code(note)}" for note in _notes(report)), ""]
    rows = [[change, *map(code, rest)] for change, *rest in _sample_rows(report)]
    return lines + (table([header.title() for header in _SAMPLE_HEADERS], rows) if rows else [])
