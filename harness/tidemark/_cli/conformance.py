from pathlib import Path

import click

from tidemark._cli._options import json_option, junit_option, with_whole_project
from tidemark._conformance import cases, suite
from tidemark._dbt import Project
from tidemark._dbt.sandbox.nodes import nodes_of
from tidemark._dbt.sandbox.session import open_session
from tidemark._scenarios import reporting
from tidemark._scenarios.playing import Player


@click.command()
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(suite.PARTS))
@click.option("--only", metavar="TEXT", multiple=True, help="Make only the checks with this in their name. Repeatable.")
@click.option("--races", type=click.IntRange(1), default=20, help="How often two writers commit together. Default: 20.")
@junit_option
@json_option
@with_whole_project
def conformance(
    project: Project, parts: tuple[str, ...], only: tuple[str, ...], races: int, junit: Path | None, as_json: bool
) -> None:
    """Check that Tidemark's guarantees hold on this profile's engine.

    It plays the shared cases, failing commits and races in scratch schemas, or only those of each PART.

    \b
    Examples:
      tidemark conformance --target staging
      tidemark conformance commit --races 100
      tidemark conformance --only "two writers"
    """
    # A preview is to be checked before the project allows it.
    project.options = project.options.with_variables(tidemark_preview=True)
    with open_session(project, nodes_of(project.manifest.metadata.project_name, **cases.project())) as session:
        outcomes = reporting.collected(suite.checks(Player(session), parts or suite.PARTS, only, races), as_json)
    refused = sum(outcome.status == "refused" for outcome in outcomes)
    raise SystemExit(reporting.conclude(outcomes, "check", as_json, junit, refused=refused, calls=session.calls))
