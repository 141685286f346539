import click

from tidemark._cli._options import json_option, print_outcome, signed, with_project
from tidemark._dbt import Project


@click.command()
@click.argument("stream")
@signed
@json_option
@with_project
def reset(project: Project, as_json: bool, **arguments: object) -> None:
    """Set a stream's tables and snapshots aside, so that the next run starts over. Nothing is dropped.

    \b
    Example:
      tidemark reset readings --by asha --note "The journal is lost"
    """
    print_outcome(project.call("reset", **arguments), as_json)
