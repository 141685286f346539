import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tidemark._cli._options import json_option, with_whole_project
from tidemark._dbt import Project
from tidemark._errors import TidemarkError
from tidemark._land.errors import UnconfirmedCommit
from tidemark._land.file_time import as_utc
from tidemark._land.names import plain_name
from tidemark._land.options import (
    FORMATS,
    MIB,
    Progress,
    ReadOptions,
    checked_delimiter,
    checked_encoding,
    checked_escape,
    checked_quote,
)
from tidemark._terminal import console, count, print_json, printable, say, warn

if TYPE_CHECKING:
    from tidemark._land.landing import Load


def _table(text: str) -> str:
    if not re.fullmatch(r"([\w-]+\.)?\w+\.\w+", text):
        raise ValueError(f"{text!r} is not SCHEMA.TABLE, in letters, digits and underscores.")
    return text


def _time(text: str) -> datetime:
    try:
        return as_utc(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a time such as 2024-02-01T06:00:00Z.") from None


def _id(text: str) -> str:
    if not text.strip():
        raise ValueError("it cannot be blank.")
    return text


def _rename(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not (old.strip() and plain_name(new)):
        raise ValueError(f"{text!r} is not NAME_IN_FILE=NAME_IN_TABLE.")
    return old.strip(), new


def _names(text: str) -> list[str]:
    return text.split(",")


@click.command()
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--into",
    required=True,
    type=_table,
    metavar="SCHEMA.TABLE",
    help="Made if it does not exist, with its name in lower case. A database may go in front.",
)
@click.option(
    "--id",
    "load_id",
    type=_id,
    metavar="ID",
    help="Know the file by this id instead of its name, and refuse other bytes under it.",
)
@click.option("--extracted-at", type=_time, metavar="TIME", help="Default: a time in the file's name, else now.")
@click.option(
    "--expected-rows",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="The publisher's row count, for the gate min_row_ratio.",
)
@click.option(
    "--rename",
    multiple=True,
    type=_rename,
    metavar="IN_FILE=IN_TABLE",
    help="Land a column under another name. Repeatable.",
)
@click.option(
    "--allow-missing",
    multiple=True,
    type=_names,
    metavar="COLUMN",
    help="Let a column of the previous load be absent. Repeatable.",
)
@click.option("--format", type=click.Choice(FORMATS), help="Default: by name and content.")
@click.option(
    "--encoding",
    type=checked_encoding,
    metavar="NAME",
    help="Any that Python knows. Default: UTF-8, UTF-16, UTF-32 or Windows-1252.",
)
@click.option(
    "--delimiter",
    type=checked_delimiter,
    metavar="CHARACTER",
    help="One character, or tab. Default: comma, semicolon, tab, bar, or a sep= line.",
)
@click.option("--quote", type=checked_quote, metavar="CHARACTER", help='Default: ". With none, quotes are text.')
@click.option("--escape", type=checked_escape, metavar="CHARACTER", help=r"Such as \, if \" is a quote within a value.")
@click.option("--header-line", type=click.IntRange(1), metavar="N", help="Default: the first line after any title.")
@click.option(
    "--footer-lines",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help="Pass over the last N lines, not counting blank lines at the end. Default: a footer such as (29 rows).",
)
@click.option(
    "--columns",
    type=_names,
    metavar="A,B,...",
    help="Names for a file with no header. With --header-line, they replace the header.",
)
@click.option("--records", metavar="KEY", help="Where a JSON document has its list of rows, as in data.items.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook. Default: the only visible sheet with values.")
@click.option("--member", metavar="NAME", help="Which file of a zip archive, or a pattern. Default: its only file.")
@click.option("--max-unpacked-mib", type=click.IntRange(1), metavar="N", help="How large a packed file may become.")
@json_option
@with_whole_project
def land(
    project: Project,
    files: Sequence[Path],
    into: str,
    load_id: str | None,
    extracted_at: datetime | None,
    expected_rows: int | None,
    rename: Sequence[tuple[str, str]],
    allow_missing: Sequence[list[str]],
    max_unpacked_mib: int | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Load CSV, TSV, JSON, JSON Lines, Parquet or Excel files into a table.

    Each file, packed or not, is one load and one commit, in the order given. The first that is refused stops the
    rest. Loads are listed in TABLE__loads, and lines that could not be read are kept in TABLE__rejects.

    \b
    Example:
      tidemark land exports/parcels-*.csv --into raw.parcels
    """
    from tidemark._land.landing import Landing

    if load_id and len(files) > 1:
        raise click.UsageError("--id names one load, so give one file with it.")
    for path in files:
        if not path.is_file():
            raise click.UsageError(f"{path} is not a regular file. Save its content to one first.")
    options = ReadOptions(
        renames=dict(rename), max_unpacked_bytes=max_unpacked_mib and max_unpacked_mib * MIB, **reading
    )
    may_lack = [name for names in allow_missing for name in names]

    loads: list[Load] = []
    try:
        with project.connect() as warehouse:
            # Options that are there for one file of many must not spoil the loads of the others.
            may_correct = len(files) == 1 or all(map(Landing(warehouse, into, options).was_read_otherwise, files))
            for number, path in enumerate(files, 1):
                with (
                    _naming(path, len(files) - number),
                    _progress_bar(f"{number}/{len(files)} {path.name}") as progress,
                ):
                    landing = Landing(warehouse, into, options, may_lack, progress)
                    load = landing.land_file(
                        path,
                        may_correct=may_correct,
                        load_id=load_id,
                        extracted_at=extracted_at,
                        expected_rows=expected_rows,
                    )
                loads.append(load)
                _report(load, into, as_json)
    finally:
        if as_json:
            print_json({"table": into, "loads": [asdict(load) for load in loads]})


@contextmanager
def _naming(path: Path, files_left: int) -> Iterator[None]:
    try:
        yield
    except (TidemarkError, OSError) as error:
        rest = f", and the {count(files_left, 'file')} after it not tried" if files_left else ""
        outcome = f"Nothing of this file was landed{rest}."
        if isinstance(error, UnconfirmedCommit):
            outcome = f"The commit was not confirmed{rest}. Run this again: a file that did land is skipped."
        raise TidemarkError(f"{path}: {error}\n{outcome}") from error


@contextmanager
def _progress_bar(label: str) -> Iterator[Progress]:
    from rich import progress

    terminal = console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
        steps: dict[str, progress.TaskID] = {}

        def show(step: str, share: float | None) -> None:
            if step not in steps:
                for earlier in steps.values():
                    bar.update(earlier, visible=False)
                steps[step] = bar.add_task(f"{printable(label)}: {step}", total=None if share is None else 1)
            bar.update(steps[step], completed=share)

        yield show


def _report(load: "Load", into: str, as_json: bool) -> None:
    name = load.file_name
    if load.skipped:
        lines = [f"{name}: skipped, already landed as load {load.load} of {into}", *load.notes]
    else:
        lines = [
            f"{name}: {'corrected ' * load.corrected}load {load.load} of {into}: "
            f"{count(load.rows_landed + load.lines_rejected, 'line')} read, "
            f"{count(load.rows_landed, 'row')} landed, {load.lines_rejected:,} rejected",
            *load.notes,
        ]
    if load.added_columns:
        lines.append(f"new columns: {', '.join(load.added_columns)}")
    if load.missing_columns:
        lines.append(f"absent, and so NULL in this load: {', '.join(load.missing_columns)}")
    if not as_json:
        say("\n  ".join(lines))
    if load.first_reject:
        rejected = count(load.lines_rejected, "rejected line")
        warn(f"{name}: {rejected} kept in {into}__rejects. The first is {load.first_reject}.")
