from collections import Counter
from pathlib import Path

import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project
from tidemark._terminal import count, print_json, say, warn

_OTHER_STATES = ("failing", "waiting", "incomplete")


@click.command()
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    default="tidemark-report.html",
    show_default=True,
    help="The file to write.",
)
@click.option("--no-samples", is_flag=True, help="Leave out sample rows, and messages that may quote a row.")
@json_option
@with_project
def report(project: Project, output: Path, no_samples: bool, as_json: bool) -> None:
    """Write one HTML page on all streams, with the held ones first. It needs no network to open.

    \b
    Examples:
      tidemark report
      tidemark report --output public/streams.html --no-samples
    """
    from tidemark._report import write_report

    if str(output) == "-":
        raise click.UsageError("--output takes a file, such as report.html.")
    streams = write_report(project, output, samples=not no_samples)
    for stream in streams:
        if stream["error"]:
            warn(f"{stream['name']} cannot be read in full: {stream['error']}")
    if as_json:
        print_json(
            {"output": output, "streams": [{key: stream[key] for key in ("name", "state")} for stream in streams]}
        )
    else:
        states = Counter(stream["state"] for stream in streams)
        others = "".join(f", {states[state]:,} {state}" for state in _OTHER_STATES if states[state])
        say(f"Wrote {output}: {count(len(streams), 'stream')}, {states['held']:,} held{others}.")
