import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project


@click.command()
@click.argument("stream")
@click.option("--before", required=True, metavar="TIME", help='A date or time in UTC, or an age such as "400 days".')
@signed
@dry_run_option
@json_option
@with_project
def prune(project: Project, as_json: bool, **arguments: object) -> None:
    """Drop the history that was superseded before a time. The stream's table does not change.

    Given a landed table as SCHEMA.TABLE, drop the loads that were landed before that time, except the newest.

    \b
    Examples:
      tidemark prune readings --before 2025-01-01 --by asha --note "We keep two years" --dry-run
      tidemark prune raw.parcels --before "90 days" --by asha --note "The files are archived"
    """
    print_outcome(project.call("prune", **arguments), as_json)
