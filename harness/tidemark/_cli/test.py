import os
from pathlib import Path

import click

from tidemark._cli._options import json_option, with_project
from tidemark._dbt import Project
from tidemark._errors import Exit, TidemarkError
from tidemark._scenarios.scenario import Scenario
from tidemark._terminal import print_json, warn

FOLDER = "tests/scenarios"


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--scenario", "words", metavar="TEXT", help="Play only the scenarios with this in their name.")
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML to this file.")
@json_option
@with_project
def test(project: Project, paths: tuple[Path, ...], words: str | None, junit: Path | None, as_json: bool) -> None:
    """Play the scenarios in tests/scenarios, or in each PATH, in scratch schemas.

    \b
    Examples:
      tidemark test
      tidemark test --select orders+ --junit target/scenarios.xml
    """
    from tidemark._scenarios import reporting
    from tidemark._scenarios.playing import Player
    from tidemark._scenarios.session import open_session

    scenarios = _chosen(project, paths, words)
    outcomes = []
    with open_session(project) as session:
        for outcome in Player(session).play_all(scenarios):
            outcomes.append(outcome)
            if not as_json:
                reporting.print_outcome(outcome)
    print_json(reporting.as_json(outcomes)) if as_json else reporting.print_totals(outcomes)
    if junit:
        reporting.write_junit(outcomes, junit)
    raise SystemExit(Exit.FAILED if any(outcome.problems for outcome in outcomes) else Exit.DONE)


def _chosen(project: Project, paths: tuple[Path, ...], words: str | None) -> list[Scenario]:
    from dbt.parser.read_files import generate_dbt_ignore_spec

    from tidemark._scenarios.graph import Graph
    from tidemark._scenarios.reading import read_scenarios

    folder = Path(os.path.relpath(project.root / FOLDER))
    scenarios = read_scenarios(paths or [folder] * folder.is_dir())
    if not scenarios:
        where = ", ".join(map(str, paths or [folder]))
        raise TidemarkError(f"there is no scenario in {where}. Write one there, or try `tidemark test --shuffle`.")
    ignored = generate_dbt_ignore_spec(str(project.root))
    if folder.is_dir() and not (ignored and ignored.match_file(f"{FOLDER}/scenario.yml")):
        warn(f"dbt reads {FOLDER} too, and dbt 2 refuses what it finds there. Add the line {FOLDER}/ to .dbtignore.")

    if words and not (scenarios := [each for each in scenarios if words.lower() in each.name.lower()]):
        raise TidemarkError(f"no scenario has {words!r} in its name.")
    if not project.options.selection():
        return scenarios
    graph = Graph(project.manifest)
    selected = [
        each for each in scenarios if any(project.is_selected(graph.find(name).unique_id) for name in each.subjects())
    ]
    if not selected:
        warn("the selected models have no scenario.")
    return selected
