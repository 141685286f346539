"""The page as text, and as a file."""

import re
from datetime import UTC, datetime
from pathlib import Path

import click
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tidemark._errors import TidemarkError
from tidemark._report.chart import lay_out
from tidemark._report.gather import Overview, is_fully_checked, troubles
from tidemark._report.lineage import lineage
from tidemark._status.checkpoints import needs_a_person
from tidemark._terminal import count, duration, position, printable

_LONGEST_VALUE = 200


def render(overview: Overview) -> str:
    def ago(time: str) -> str:
        return f"{duration(max(0, int((overview.written_at - _instant(time)).total_seconds())))} ago"

    environment = Environment(
        loader=PackageLoader("tidemark._report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "ago": ago,
        "clipped": _clipped,
        "count": count,
        "number": _number,
        "plain_times": lambda text: re.sub(r"(?<=\d)T([\d:]{8})\.0+Z", r" \1", text),
        "position": position,
        "troubles": troubles,
        "utc": lambda time: f"{_instant(time):%Y-%m-%d %H:%M} UTC",
    }
    environment.tests["needing_a_person"] = needs_a_person
    environment.tests["fully_checked"] = is_fully_checked
    environment.globals |= {"lay_out": lay_out, "lineage": lineage(overview.streams), "overview": overview}
    return environment.get_template("page.html").render()


def save(page: str, output: Path) -> None:
    """Replaces a file in one step, since a web server may be handing it out."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        is_plain_file = output.is_file() or not output.exists()
        with click.open_file(output, "w", encoding="utf-8", errors="replace", atomic=is_plain_file) as file:
            file.write(page)
    except OSError as error:
        raise TidemarkError(f"cannot write {output}: {error.strerror}. Give another --output.") from error


def _visible(value: object) -> object:
    """Escaping leaves control codes, and those that turn text round could disguise a value."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _instant(time: str) -> datetime:
    return datetime.fromisoformat(time).replace(tzinfo=UTC)


def _clipped(value: str) -> str:
    return value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"


def _number(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else f"{value:,.1f}".removesuffix(".0")
