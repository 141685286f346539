import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project


@click.command()
@click.argument("stream")
@click.argument("decision", type=click.Choice(["wait", "accept", "partial", "reject"]))
@signed
@click.option("--batch", type=int, metavar="N", help="Refuse unless N is still the held batch.")
@click.option("--as-change", is_flag=True, help="With accept: the reversals really happened, and are not corrections.")
@dry_run_option
@json_option
@with_project
def resolve(project: Project, as_json: bool, **arguments: object) -> None:
    """Record a decision on a held stream, and carry it out.

    \b
      wait     stop alerting about a held, waiting or incomplete stream, until something new is found
      accept   publish the newest held batch; if the source was rewound, read it from its start
      partial  publish what is not a reversal, and keep the rest held; after a truncate, leave late rows deleted
      reject   publish nothing, and move on

    \b
    Example:
      tidemark resolve parcels reject --batch 7 --by asha --note "The county restored a backup"
    """
    print_outcome(project.call("resolve", **arguments), as_json)
