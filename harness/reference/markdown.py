"""The few pieces of Markdown that the pages are made of."""

import re
from collections.abc import Iterable, Sequence


def page(title: str, origin: str, parts: Iterable[str]) -> str:
    notice = f"<!-- Generated from {origin} by `make reference`. Edit the source, and not this page. -->"
    return "\n\n".join([f"# {title}", notice, *filter(None, parts)]) + "\n"


def block(language: str, text: str) -> str:
    return f"```{language}\n{text.strip()}\n```"


def prose(text: str) -> str:
    """One line, in which only the code spans are Markdown."""
    parts = re.split(r"(`[^`]*`)", " ".join(text.split()))
    return "".join(part if part.startswith("`") else re.sub(r"([\\*<\[])", r"\\\1", part) for part in parts)


def names(listed: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in listed)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    body = [_row(cells) for cells in rows]
    return "\n".join([_row(headings), "|---" * len(headings) + "|", *body]) if body else ""


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
