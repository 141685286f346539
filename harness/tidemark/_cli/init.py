import contextlib
import re
import shlex
from pathlib import Path
from typing import Any

import click

from tidemark._cli._options import json_option
from tidemark._dbt import DbtOptions, Project, Report
from tidemark._terminal import count, print_json, print_table, say, warn

_FILE_NAME = re.compile(r"[/\\]|\.(csv|tsv|txt|json|jsonl|ndjson|parquet|gz)$", re.IGNORECASE)


def _origin(text: str) -> Path | str:
    if Path(text).is_file():
        return Path(text).absolute()
    if _FILE_NAME.search(text):
        raise ValueError(f"there is no file {text}.")
    return text


def _name(text: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]*", text):
        raise ValueError(f"{text!r} is not a name in lower-case letters, digits and underscores.")
    return text


@click.command()
@click.argument("root", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "origin", type=_origin, metavar="TABLE_OR_FILE", help="Write a first stream over this.")
@click.option("--name", type=_name, metavar="NAME", help="The stream's name. Default: the table's or file's.")
@click.option("--key", multiple=True, metavar="COLUMN", help="The key, in place of a guess. Repeatable.")
@click.option("--cursor", metavar="COLUMN", help="A table's cursor, in place of a guess.")
@click.option("--mode", type=click.Choice(["changes", "extracts"]), help="The mode, in place of a guess.")
@click.option("--adapter", type=click.Choice(["duckdb", "postgres"]), help="For a new project. Default: duckdb.")
@click.option(
    "--database",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For a new project: a DuckDB file to use, in place of a new one.",
)
@click.option("--upgrade", is_flag=True, help="Replace vendor/tidemark with this release, and prove the models.")
@click.option("--profiles-dir", type=click.Path(exists=True, file_okay=False, resolve_path=True), help="As in dbt.")
@click.option("--target", "-t", help="As in dbt.")
@click.option("--vars", "variables", metavar="YAML", help="As in dbt.")
@json_option
def init(root: Path, adapter: str | None, database: Path | None, upgrade: bool, as_json: bool, **given: Any) -> None:
    """Make a dbt project in DIR, or add Tidemark to the one that is there. No file of yours is overwritten.

    With --from, also write a stream, its snapshot and their tests, and say what was guessed. A file is landed first.

    \b
    Examples:
      tidemark init shop --from exports/orders-2024-02-01.csv
      tidemark init --from raw.order_changes --name orders
      tidemark init --upgrade
    """
    from tidemark._init.folder import Folder
    from tidemark._init.package import add_package
    from tidemark._init.project import add_starter, create_project, renew_proofs
    from tidemark._init.stream import Wanted, add_stream

    wanted = Wanted(**{option: given.pop(option) for option in ("origin", "name", "key", "cursor", "mode")})
    folder = Folder(root.resolve())
    is_new = not folder.has("dbt_project.yml")
    if not wanted.origin and (wanted.name or wanted.key or wanted.cursor or wanted.mode):
        raise click.UsageError("--name, --key, --cursor and --mode describe a stream. Give its source with --from.")
    if database and adapter == "postgres":
        raise click.UsageError("--database names a DuckDB file. PostgreSQL is found by PGHOST, PGDATABASE and so on.")
    if upgrade and is_new:
        raise click.UsageError(f"{root} has no dbt_project.yml, so there is nothing to upgrade.")
    if (
        isinstance(wanted.origin, str)
        and is_new
        and not (database or adapter == "postgres" or folder.has("profiles.yml"))
    ):
        raise click.UsageError(
            f"{wanted.origin} is no file, and a new warehouse has no tables. Add --database FILE or --adapter postgres."
        )
    if (adapter or database) and (not is_new or folder.has("profiles.yml")):
        warn("there is a profile already, and it stays as it is: --adapter and --database are for a new one.")

    stream = None
    try:
        if is_new:
            create_project(folder, adapter or "duckdb", database)
            given["profiles_dir"] = given["profiles_dir"] or str(folder.root)
        if caution := add_package(folder, upgrade=upgrade):
            warn(caution)
        if wanted.origin:
            # dbt looks for the profile, and DuckDB for its file, from the working directory.
            with contextlib.chdir(folder.root):
                stream = add_stream(folder, Project(DbtOptions(project_dir=str(folder.root), **given)), wanted)
        elif is_new:
            add_starter(folder)
        if upgrade and not caution:
            with contextlib.chdir(folder.root):
                renew_proofs(folder, Project(DbtOptions(project_dir=str(folder.root), **given)))
    finally:
        for path, action in folder.done.items() if not as_json else ():
            say(f"{action:8} {root / path}", "dim" if action == "kept" else "")

    if as_json:
        shown = stream and {part: stream[part] for part in ("name", "table", "rows", "guesses", "cautions")}
        print_json({"files": folder.done, "stream": shown})
    else:
        _print_next(root, stream, has_stream=is_new or stream is not None, upgrade=upgrade)


def _print_next(root: Path, stream: Report | None, has_stream: bool, upgrade: bool) -> None:
    if stream:
        _print_guesses(stream)
    enter = "" if root.resolve() == Path.cwd() else f"cd {shlex.quote(str(root))} && "
    if not upgrade or has_stream:
        say()
        say(f"Next: {enter}{'tidemark run' if has_stream else 'tidemark init --from TABLE_OR_FILE'}", "bold")


def _print_guesses(stream: Report) -> None:
    say()
    say(f"Guessed from {count(stream['rows'], 'row')} of {stream['table']}. Check it before the first run.", "bold")
    rows = [[guess["setting"], _listed(guess["value"]), guess["why"]] for guess in stream["guesses"]]
    print_table(["setting", "value", "why"], rows)
    if cast := [f"{column['name']} ({column['type']})" for column in stream["columns"] if column["cast"]]:
        say(f"Cast from text: {', '.join(cast)}")
    for caution in stream["cautions"]:
        say(caution, "yellow")


def _listed(value: str | list[str]) -> str:
    return value if isinstance(value, str) else ", ".join(value)
