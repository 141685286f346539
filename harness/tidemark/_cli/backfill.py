import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._running.preparing import ensure_built


@click.command()
@click.argument("stream")
@click.option("--from", "relation", required=True, metavar="RELATION", help="SCHEMA.TABLE, or a model or seed.")
@click.option("--id", required=True, metavar="NAME", help="Names the backfill, so that a repeat changes nothing.")
@signed
@dry_run_option
@json_option
@with_project
def backfill(project: Project, stream: str, as_json: bool, **arguments: object) -> None:
    """Merge old changes into a stream by version. The checkpoint stays, and the keys that become live are listed.

    \b
    Example:
      tidemark backfill readings --from raw.readings_2024 --id archive-2024 --by asha --note "From the archive"
    """
    if not arguments["dry_run"]:
        ensure_built(project, stream)
    print_outcome(project.call("backfill", stream=stream, **arguments), as_json)
