import click

from tidemark._cli._options import json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._running.preparing import ensure_built


@click.command()
@click.argument("stream")
@click.option("--from", "relation", metavar="RELATION", help="The extract: SCHEMA.TABLE, or a model or seed.")
@click.option(
    "--position",
    metavar="P",
    help="Where the extract was taken. A JSON array for a list of columns, and a JSON object for partitions.",
)
@click.option("--delete-gone", is_flag=True, help="Take no extract, and delete the keys that the source no longer has.")
@click.option(
    "--including-oldest",
    is_flag=True,
    help="With --delete-gone: also the keys from before the source's start, a resync or a backfill.",
)
@click.option("--force", is_flag=True, help="With --delete-gone: even more keys than max_delete_ratio allows.")
@signed
@json_option
@with_project
def resync(project: Project, stream: str, as_json: bool, **arguments: object) -> None:
    """Replace the stream's state with an extract, and read on from the extract's position.

    \b
    Examples:
      tidemark resync readings --from raw.readings_copy --position 100 --by asha --note "The log was purged"
      tidemark resync customers --delete-gone --by asha --note "Deleted at the source"
    """
    if (arguments["relation"] is None) != arguments["delete_gone"]:
        raise click.UsageError("Give either --from RELATION or --delete-gone.")
    if arguments["position"] is not None and not project.call("_start_report", name=stream)["has_cursor"]:
        raise click.UsageError(f"{stream} has no cursor, so --position would mean nothing. Leave it out.")
    if not arguments["delete_gone"]:
        ensure_built(project, stream)
    print_outcome(project.call("resync", stream=stream, **arguments), as_json)
