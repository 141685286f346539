from pathlib import Path
from typing import Any

import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._errors import Exit, MacroError, TidemarkError, engine_words


@click.command()
@click.argument("stream")
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option(
    "--keys-from",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A file with a key on each line.",
)
@click.option("--where", metavar="SQL", help="Erase each key of which any version meets this predicate.")
@click.option("--readmit", is_flag=True, help="Let erased keys in again.")
@click.option(
    "--drop-history", is_flag=True, help="Let a derived stream lose all its history where no proof narrows that."
)
@click.option("--cleared", multiple=True, metavar="SCHEMA.TABLE", help="A named table that you have cleared by hand.")
@signed
@dry_run_option
@json_option
@with_project
def erase(project: Project, keys: tuple[str, ...], keys_from: Path | None, as_json: bool, **arguments: Any) -> None:
    """Remove every version of some keys from everything that Tidemark stores, and keep them from coming back.

    A key of several columns is a JSON array. STREAM may also be a landed table, as SCHEMA.TABLE.

    \b
    Example:
      tidemark erase customers 1042 --by asha --note "Request 77" --dry-run
    """
    if bool(keys or keys_from) == (arguments["where"] is not None):
        raise click.UsageError("Give either keys or --where.")
    given = [*keys, *(_lines(keys_from) if keys_from else [])]
    try:
        outcome = project.call("_erase_or_readmit", keys=given, **arguments)
    except MacroError as error:
        if arguments["where"] and engine_words(error):
            _blame_predicate(project, arguments["stream"], arguments["where"])
        raise
    if outcome.get("to_run") and not outcome["dry_run"]:
        outcome = _after_running(project, outcome)
    print_outcome(outcome, as_json)
    if outcome.get("left") and not outcome["dry_run"]:
        click.get_current_context().exit(Exit.FAILED)


def _blame_predicate(project: Project, stream: str, where: str) -> None:
    """A macro cannot catch the engine's error, and so cannot say what caused it."""
    columns = [name for name in project.call("_try_predicate", name=stream, where="true") if name[0] != "_"]
    try:
        project.call("_try_predicate", name=stream, where=where)
    except MacroError as error:
        raise TidemarkError(
            f"{stream}: --where cannot be evaluated, so nothing was changed. {engine_words(error) or error}\n"
            f"Give one SQL condition on these columns: {', '.join(columns)}."
        ) from error


def _lines(file: Path) -> list[str]:
    from tidemark._land.errors import Refusal
    from tidemark._land.text import TextFile

    try:
        lines = [line.decode().strip() for line in b"".join(TextFile(file, None, []).blocks()).splitlines()]
    except (Refusal, UnicodeDecodeError) as error:
        raise TidemarkError(f"{file} cannot be read as text. Save it as UTF-8, with a key on each line.") from error
    if not any(lines):
        raise TidemarkError(f"{file} has no keys. Give one on each line.")
    return [line for line in lines if line]


def _after_running(project: Project, outcome: dict[str, Any]) -> dict[str, Any]:
    """Only dbt can run the models that keep totals by `in_changed_groups`."""
    if failed := project.run(["--select", *outcome["to_run"]]):
        raise TidemarkError(
            f"the keys are erased, but {', '.join(failed)} failed to run, and may still have them. "
            f"Run `dbt run --select {' '.join(outcome['to_run'])}`."
        )
    lines = [line for line in outcome["summary"].split("\n") if not line.startswith("These keep")]
    return outcome | {"to_run": [], "summary": "\n".join(lines)}
