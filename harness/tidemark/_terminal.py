"""Output. Text from users and their data is never read as markup or as terminal codes."""

import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNWRAPPED = 10_000


def console(*, stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if isinstance(made.file, io.TextIOWrapper):  # A scheduler's locale may be ASCII, and the data need not be.
        made.file.reconfigure(errors="backslashreplace")
    if not made.is_terminal:
        made.width = _UNWRAPPED
    return made


def printable(value: object) -> str:
    return _CONTROL_CODES.sub(lambda code: code[0].encode("unicode_escape").decode(), str(value))


def say(message: str = "", style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(Text(printable(message), style), soft_wrap=True)


def warn(message: str) -> None:
    say(f"warning: {message}", "yellow", stderr=True)


def print_json(document: Any, one_line: bool = False) -> None:
    click.echo(json.dumps(document, indent=None if one_line else 2, default=str))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(Text(printable(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    terminal = console()
    with terminal.capture() as laid_out:
        terminal.print(table)
    terminal.file.writelines(f"{line.rstrip()}\n" for line in laid_out.get().split("\n")[:-1])
    terminal.file.flush()


def position(cursor: str | None) -> str | None:
    """A checkpoint for a person: a derived stream's inputs without their times, and a few of many partitions."""
    members = re.findall(r'("(?:[^"\\]|\\.)*": (?:"(?:[^"\\]|\\.)*"|\[[^]]*]|[^,}]+))', cursor or "")
    if cursor and cursor.startswith("{") and len(members) > 8:
        cursor = f"{{{', '.join(members[:4])} and {len(members) - 4:,} more}}"
    return cursor and re.sub(r'": \[(\d+), (null|"[^"]+Z")]', r'": \1', cursor)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def pairs(values: Mapping[str, object]) -> str:
    """A row as `name=value` pairs on one line."""
    shown = (f"{name}={'NULL' if value is None else value}" for name, value in values.items())
    return ", ".join(shown).replace("\n", "\\n")


def duration(seconds: int) -> str:
    units = (("day", 86400), ("hour", 3600), ("minute", 60))
    unit, length = next(((unit, length) for unit, length in units if seconds >= 2 * length), ("second", 1))
    return count(seconds // length, unit)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return printable(value).replace("\n", "\\n")
