"""Options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from tidemark._dbt import DbtOptions, Project, project_for
from tidemark._terminal import print_json, say

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
markdown_option = click.option("--markdown", "as_markdown", is_flag=True, help="Print a comment for a pull request.")
junit_option = click.option(
    "--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML to this file."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
intended_option = click.option(
    "--intended",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A YAML file that says which streams are to be refreshed, migrated or reset first.",
)
defer_option = click.option("--defer/--no-defer", default=None, envvar="DBT_DEFER", help="As in dbt.")


def with_project(command: Command) -> Command:
    """Adds dbt's own options, and passes the project that they name as the first argument.

    A `stream` argument is looked for among the selected streams.
    """

    @with_whole_project
    @click.option("--select", "-s", multiple=True, help="As in dbt.")
    @click.option("--exclude", multiple=True, help="As in dbt.")
    @click.option("--selector", metavar="NAME", help="As in dbt.")
    @click.option(
        "--state",
        type=click.Path(exists=True, file_okay=False, resolve_path=True),
        envvar="DBT_STATE",
        help="As in dbt.",
    )
    @functools.wraps(command)
    def run(project: Project, **arguments: Any) -> None:
        if project.options.selector and (project.options.select or project.options.exclude):
            raise click.UsageError("--selector is a whole selection, so it does not go with --select or --exclude.")
        if arguments.get("stream") is not None:
            arguments["stream"] = project.stream(arguments["stream"])
        command(project, **arguments)

    return run


def with_whole_project(command: Command) -> Command:
    """The same for a command that has nothing to select."""

    @click.option("--project-dir", type=click.Path(exists=True, file_okay=False), help="As in dbt.")
    @click.option("--profiles-dir", type=click.Path(exists=True, file_okay=False), help="As in dbt.")
    @click.option("--target", "-t", help="As in dbt.")
    @click.option("--vars", "variables", metavar="YAML", help="As in dbt.")
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        names = [field.name for field in fields(DbtOptions) if field.name in arguments]
        options = DbtOptions(**{name: arguments.pop(name) for name in names})
        command(project_for(str(click.get_current_context().command.name), options), **arguments)

    return run


def signed(command: Command) -> Command:
    """Adds who decided and why, which every decision records."""
    by = click.option("--by", required=True, metavar="WHO", callback=_not_blank, help="Who decided, for the ledger.")
    note = click.option("--note", required=True, metavar="WHY", callback=_not_blank, help="Why, for the ledger.")
    return by(note(command))


def require_one_format(as_markdown: bool, as_json: bool) -> None:
    if as_markdown and as_json:
        raise click.UsageError("Give either --json or --markdown.")


def print_outcome(outcome: dict[str, Any], as_json: bool) -> None:
    """Prints what an operation on a stream returned."""
    if as_json:
        print_json(outcome)
    else:
        say(f"{outcome['stream']}: {outcome['summary']}")


def _not_blank(_context: click.Context, _parameter: click.Parameter, value: str) -> str:
    if not value.strip():
        raise click.BadParameter("it is recorded with the decision, so it cannot be blank.")
    return value
