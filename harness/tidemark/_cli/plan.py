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
from tidemark._planning.reports import plan_reports
from tidemark._terminal import count, print_json, say


@click.command()
@intended_option
@defer_option
@markdown_option
@json_option
@with_project
def plan(project: Project, intended: Path | None, as_markdown: bool, as_json: bool) -> None:
    """Say what the next run would do to each stream, and change nothing. Exits 1 if it would fail.

    \b
    Examples:
      tidemark plan --target prod
      tidemark plan --select state:modified+ --defer --state production --markdown
    """
    require_one_format(as_markdown, as_json)
    streams = plan_reports(project, read_intentions(project, intended))
    failing = sum(stream["fails"] for stream in streams)
    if as_json:
        print_json({"ok": not failing, "streams": streams})
    elif as_markdown:
        print_markdown(_markdown(streams, failing))
    else:
        for stream in streams:
            _print_stream(stream)
        say(_conclusion(streams, failing), "bold")
    raise SystemExit(Exit.FAILED if failing else Exit.DONE)


def _conclusion(streams: list[Report], failing: int) -> str:
    if not streams:
        return "No stream is selected."
    if failing:
        fate = "fail, or lose settings," if any(stream["action"] == "replaced" for stream in streams) else "fail"
        return f"The next run would {fate} for {failing:,} of {count(len(streams), 'stream')}."
    planned = sum(stream["action"] != "unknown" for stream in streams)
    return f"The next run would succeed for {planned:,} of {count(len(streams), 'stream')}."


def _print_stream(stream: Report) -> None:
    style = "red" if stream["fails"] else "yellow" if stream["command"] or stream["action"] == "unknown" else ""
    say(f"{stream['name']} {stream['verdict']}: {stream['detail']}", style)
    for warning in stream["warnings"]:
        say(f"  {warning}")
    if stream["command"]:
        say(f"  Next: {stream['command']}", "bold")


def _markdown(streams: list[Report], failing: int) -> list[str]:
    rows = [
        [
            code(stream["name"]),
            f"**{stream['verdict']}**" if stream["fails"] else stream["verdict"],
            "<br>".join(map(code, [stream["detail"], *stream["warnings"]])),
            code(stream["command"] or ""),
        ]
        for stream in streams
    ]
    lines = ["### Tidemark plan", "", _conclusion(streams, failing), ""]
    return lines + (table(["Stream", "Next run", "Details", "Command"], rows) if rows else [])
