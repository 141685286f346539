import click

from tidemark._cli._options import from_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._running.preparing import ensure_built


@click.command()
@click.argument("stream")
@from_option
@click.option(
    "--position",
    metavar="P",
    help="Where the extract was taken. A JSON array for a list of columns, and a JSON object for partitions.",
)
@signed
@json_option
@with_project
def resync(project: Project, stream: str, as_json: bool, **arguments: object) -> None:
    """Replace the stream's state with an extract, and read on from the extract's position.

    \b
    Example:
      tidemark resync readings --from raw.readings_copy --position 100 --by asha --note "The log was purged"
    """
    if arguments["position"] is not None and not project.call("_start_report", name=stream)["has_cursor"]:
        raise click.UsageError(f"{stream} has no cursor, so --position would mean nothing. Leave it out.")
    ensure_built(project, stream)
    print_outcome(project.call("resync", stream=stream, **arguments), as_json)
