"""Markdown for a pull request. Text from users and their data is never read as markup, a link or a mention."""

import re
from collections.abc import Iterable, Sequence

import click

from tidemark._terminal import printable

_LONGEST_TEXT = 1_000
_LONGEST_COMMENT = 30_000  # Two of these fit the 65,536 characters of a comment on GitHub.


def code(value: object) -> str:
    text = re.sub(r"\s*\n\s*", " ", printable(value))
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`" if text else ""


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Its cells are Markdown already."""
    lines = [headers, ["---"] * len(headers), *rows]
    return [*("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines), ""]


def print_markdown(lines: Iterable[str]) -> None:
    text = "\n".join(lines)
    if len(text) > _LONGEST_COMMENT:
        text = text[:_LONGEST_COMMENT].rpartition("\n")[0] + "\n\nThe rest is left out. `--json` has all of it.\n"
    click.echo(text.encode())
