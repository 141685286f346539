import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._errors import MacroError, TidemarkError, engine_words
from tidemark._running.preparing import compiled_sql


def _by_column(_context: click.Context, _parameter: click.Parameter, fills: tuple[str, ...]) -> dict[str, str]:
    pairs = {column.strip(): sql for column, _, sql in (fill.partition("=") for fill in fills)}
    if not all(column and sql.strip() for column, sql in pairs.items()) or len(pairs) < len(fills):
        raise click.BadParameter("give each column once, with SQL for its value, as in \"site='north'\".")
    return pairs


@click.command()
@click.argument("stream")
@click.option("--position", metavar="P", help="How far the new cursor has been read. JSON for a list or partitions.")
@click.option(
    "--fill",
    multiple=True,
    metavar="COLUMN=SQL",
    callback=_by_column,
    help="A value for stored rows that have none in a new column of the key or version.",
)
@signed
@dry_run_option
@json_option
@with_project
def migrate(project: Project, stream: str, as_json: bool, **arguments: object) -> None:
    """Carry a stream over to a changed cursor, version or unique_key, keeping its history.

    \b
    Example:
      tidemark migrate readings --position 5200 --by asha --note "The gateway now numbers its rows"
    """
    sql = compiled_sql(project, stream)
    try:
        outcome = project.call("migrate", stream=stream, compiled_sql=sql, **arguments)
    except MacroError as error:
        if arguments["fill"] and (words := engine_words(error)):
            raise TidemarkError(
                f"{stream} was not migrated. {words}\nCheck that each --fill is an SQL expression over stored columns."
            ) from error
        raise
    print_outcome(outcome, as_json)
