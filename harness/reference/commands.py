"""The pages on the `tidemark` command and its metrics."""

import inspect
import textwrap
from collections.abc import Iterator

import click

from reference.markdown import block, names, page, prose, table
from tidemark._cli import main
from tidemark._cli._help import sections
from tidemark._status.prometheus import METRICS

_AS_IN_DBT = "As in dbt."


def commands_page() -> str:
    root = click.Context(main, info_name="tidemark")
    commands = (main.get_command(root, name) for name in main.list_commands(root))
    contexts = [click.Context(command, root, command.name) for command in commands if command]
    index = (
        [f"[`{each.info_name}`](#tidemark-{each.info_name})", prose(each.command.short_help or "")] for each in contexts
    )
    parts = [*_description(root), table(["Command", "Does"], index), *_sections(root)]
    for context in contexts:
        usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
        parts += [f"## {context.command_path}", f"`{usage}`", *_description(context), *_options(context)]
        parts += _sections(context)
    return page("Commands", "`tidemark --help`", parts)


def metrics_page() -> str:
    introduction = (
        "`tidemark status --prometheus` prints these gauges. Each has the label `stream` unless it says otherwise. A "
        "figure that is not known, such as the lag of a source that is down, has no sample."
    )
    rows = ([f"`tidemark_{name}`", prose(meaning)] for name, meaning in METRICS.items())
    return page("Metrics", "the metrics' help texts", [introduction, table(["Metric", "Value"], rows)])


def _description(context: click.Context) -> Iterator[str]:
    """Click marks a paragraph that must keep its lines with a backspace."""
    for paragraph in inspect.cleandoc(context.command.help or "").split("\n\n"):
        if paragraph.startswith("\b\nExample"):
            yield block("sh", textwrap.dedent(paragraph.split("\n", 2)[2]))
        elif paragraph.startswith("\b"):
            yield block("text", textwrap.dedent(paragraph.removeprefix("\b\n")))
        else:
            yield prose(paragraph)


def _options(context: click.Context) -> Iterator[str]:
    options = [each for each in context.command.params if isinstance(each, click.Option)]
    records = (each.get_help_record(context) for each in options if each.help != _AS_IN_DBT)
    yield table(["Option", "Meaning"], ([f"`{usage}`", prose(meaning)] for usage, meaning in filter(None, records)))
    if from_dbt := [max(each.opts, key=len) for each in options if each.help == _AS_IN_DBT]:
        yield f"As in dbt: {names(from_dbt)}."


def _sections(context: click.Context) -> Iterator[str]:
    for title, section in sections().get(str(context.command.name), {}).items():
        yield f"**{prose(title)}**"
        if isinstance(section, str):
            yield prose(section)
        else:
            rows = ([names(terms.split(", ")), prose(meaning)] for terms, meaning in section.items())
            yield table(["Name", "Meaning"], rows)
