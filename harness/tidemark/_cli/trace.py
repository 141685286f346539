import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project, Report
from tidemark._terminal import count, pairs, print_json, print_table, say

_CAUGHT_UP = {True: "yes", False: "NO", None: "not recorded"}


@click.command()
@click.argument("stream")
@click.argument("key", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(1, 100_000),
    default=1000,
    metavar="N",
    help="List only the newest N revisions, and the current one. Default: 1000.",
)
@json_option
@with_project
def trace(project: Project, stream: str, key: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List where each revision of a key came from, and what depends on it. Give one value per key column.

    \b
    Example:
      tidemark trace order_lines O-1042 2
    """
    report = project.call("_trace_report", name=stream, key=list(key), limit=limit)
    if as_json:
        print_json(report)
        return

    say(f"{report['name']}, {pairs(report['key'])}", "bold")
    if not report["revisions"]:
        say("No row with this key has been read.")
    if report["omitted"]:
        say(f"Left out: {count(report['omitted'], 'earlier revision')}. A higher --limit lists more.")
    for revision in report["revisions"]:
        _print_revision(revision)
    if report["downstream"]:
        say()
        rows = [[model["name"], model["kind"], _CAUGHT_UP[model["caught_up"]]] for model in report["downstream"]]
        print_table(["downstream", "kind", "caught up"], rows)


def _print_revision(revision: Report) -> None:
    verdict = revision["verdict"] + (" delete" if revision["deleted"] else "")
    verdict += f" from batch {revision['withdraws']}" if revision["withdraws"] else ""
    verdict += f" ({revision['reason']})" if revision["reason"] else ""
    position = f"position {revision['position']}, " if revision["position"] is not None else ""
    heading = f"batch {revision['batch']}: {verdict}, {position}version {revision['version']}"
    say()
    say(heading + (", the current state" if revision["is_current"] else ""), "bold")
    say(f"  {pairs(revision['row'])}")
    say(f"  recorded {revision['recorded_at']}, run {revision['run_id']}, model {revision['transform_version'][:12]}")
    if origin := revision["origin"]:
        line = f" line {origin['line']}" if origin["line"] is not None else ""
        say(f"  from {origin['file']}{line}, load {origin['load']} of {origin['table']}, SHA-256 {origin['sha256']}")
        if origin["original"]:
            say(f"  as landed: {pairs(origin['original'])}")
        if origin["connector"]:
            say(f"  connector: {pairs(origin['connector'])}")
