import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._running.preparing import compiled_sql


@click.command()
@click.argument("stream")
@click.option("--batch", type=int, metavar="N", help="Only the rows that this batch quarantined.")
@signed
@dry_run_option
@json_option
@with_project
def replay(project: Project, stream: str, as_json: bool, **arguments: object) -> None:
    """Judge quarantined rows again, with the model and its checks as they are now.

    \b
    Example:
      tidemark replay readings --by asha --note "The range check was too narrow"
    """
    sql = compiled_sql(project, stream)
    print_outcome(project.call("replay", stream=stream, compiled_sql=sql, **arguments), as_json)
