"""The sections of help.yml, which follow a command's options in `--help`."""

from functools import cache
from pathlib import Path

import click
import yaml

Sections = dict[str, str | dict[str, str]]


@cache
def sections() -> dict[str, Sections]:
    # The base loader keeps every name as text, even `NULL`.
    found: dict[str, Sections] = yaml.load(Path(__file__).with_name("help.yml").read_text(), yaml.BaseLoader)
    return found


def write_sections(ctx: click.Context, formatter: click.HelpFormatter) -> None:
    for title, section in sections().get(str(ctx.command.name), {}).items():
        with formatter.section(title):
            if isinstance(section, str):
                formatter.write_text(section)
            else:
                formatter.write_dl(list(section.items()))
