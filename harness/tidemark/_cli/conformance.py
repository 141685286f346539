from pathlib import Path

import click

from tidemark._cli._options import json_option, junit_option, with_whole_project
from tidemark._dbt import Project


@click.command()
@click.option("--only", metavar="TEXT", multiple=True, help="Make only the checks with this in their name. Repeatable.")
@junit_option
@json_option
@with_whole_project
def conformance(project: Project, only: tuple[str, ...], junit: Path | None, as_json: bool) -> None:
    """Check that Tidemark's guarantees hold on this profile's engine.

    It plays the shared cases, an interrupted commit and a race, in scratch schemas.

    \b
    Examples:
      tidemark conformance --target staging
      tidemark conformance --only "two writers"
    """
    from tidemark._conformance import cases
    from tidemark._conformance.suite import checks
    from tidemark._dbt.sandbox.nodes import stream_nodes
    from tidemark._dbt.sandbox.session import open_session
    from tidemark._scenarios import reporting
    from tidemark._scenarios.playing import Player

    with open_session(project, stream_nodes(project.manifest.metadata.project_name, cases.models())) as session:
        outcomes = reporting.collected(checks(Player(session), only), is_quiet=as_json)
    raise SystemExit(reporting.conclude(outcomes, "check", as_json, junit))
