from pathlib import Path
from typing import Any

import click

from tidemark._cli._options import dry_run_option, json_option, print_outcome, signed, with_project
from tidemark._dbt import Project
from tidemark._errors import TidemarkError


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
@signed
@dry_run_option
@json_option
@with_project
def erase(project: Project, keys: tuple[str, ...], keys_from: Path | None, as_json: bool, **arguments: Any) -> None:
    """Remove every version of some keys from all that Tidemark keeps, and keep them from coming back.

    A key of several columns is a JSON array. STREAM may also be a landed table, as SCHEMA.TABLE.

    \b
    Example:
      tidemark erase customers 1042 --by asha --note "Request 77" --dry-run
    """
    given = [*keys, *(_lines(keys_from) if keys_from else [])]
    if bool(given) == (arguments["where"] is not None):
        raise click.UsageError("Give either keys or --where.")
    outcome = project.call("erase", keys=given, **arguments)
    if outcome.get("to_run") and not outcome["dry_run"]:
        outcome = _after_running(project, outcome)
    print_outcome(outcome, as_json)


def _lines(file: Path) -> list[str]:
    try:
        return [line.strip() for line in file.read_text("utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError as error:
        raise TidemarkError(f"{file} is not UTF-8. Save it so, with a key on each line.") from error


def _after_running(project: Project, outcome: dict[str, Any]) -> dict[str, Any]:
    """Only dbt can run the models that keep totals by `in_changed_groups`."""
    results = project.invoke(["run", "--select", *outcome["to_run"]]).results
    if failed := [result.node.name for result in results if result.status != "success"]:
        raise TidemarkError(
            f"the keys are erased, but {', '.join(failed)} failed to run, and may still have them. "
            f"Run `dbt run --select {' '.join(outcome['to_run'])}`."
        )
    lines = [line for line in outcome["summary"].split("\n") if not line.startswith("These keep")]
    return outcome | {"to_run": [], "summary": "\n".join(lines)}
