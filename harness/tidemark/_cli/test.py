import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from tidemark._cli._options import json_option, junit_option, with_project
from tidemark._dbt import Project
from tidemark._dbt.sandbox.graph import Graph
from tidemark._dbt.sandbox.session import open_session
from tidemark._errors import TidemarkError
from tidemark._scenarios.playing import Outcome, Player
from tidemark._scenarios.scenario import Scenario
from tidemark._terminal import warn

FOLDER = "tests/scenarios"


@click.command()
@click.argument("named", metavar="[PATH | STREAM]...", nargs=-1)
@click.option("--scenario", "words", metavar="TEXT", help="Play only the scenarios with this in their name.")
@click.option("--shuffle", is_flag=True, help="Play a sample of each STREAM's real source in several cuts instead.")
@click.option("--seed", type=int, help="With --shuffle: chooses the sample and the cuts. Default: 0.")
@click.option("--rows", type=click.IntRange(2, 1000), help="With --shuffle: rows of each source. Default: 40.")
@click.option("--cuts", type=click.IntRange(1), help="With --shuffle: ways to cut them into runs. Default: 6.")
@junit_option
@json_option
@with_project
def test(
    project: Project,
    named: tuple[str, ...],
    words: str | None,
    shuffle: bool,
    junit: Path | None,
    as_json: bool,
    **sampling: int | None,
) -> None:
    """Play the scenarios in tests/scenarios, or in each PATH, in scratch schemas.

    With --shuffle, look for a table that depends on how its source was cut into runs. That needs no scenario.

    \b
    Examples:
      tidemark test
      tidemark test --select orders+ --junit target/scenarios.xml
      tidemark test --shuffle orders
    """
    from tidemark._scenarios import reporting

    given = {name: value for name, value in sampling.items() if value is not None}
    if given and not shuffle:
        raise click.UsageError("--seed, --rows and --cuts go with --shuffle.")
    if words and shuffle:
        raise click.UsageError("--shuffle plays no scenario of yours, so it does not go with --scenario.")
    project.apply_defaults()
    with _shuffling(project, named, given) if shuffle else _playing(project, named, words) as coming:
        outcomes = reporting.collected(coming, is_quiet=as_json)
    raise SystemExit(reporting.conclude(outcomes, "scenario", as_json, junit))


@contextmanager
def _playing(project: Project, paths: tuple[str, ...], words: str | None) -> Iterator[Iterator[Outcome]]:
    if missing := [path for path in paths if not Path(path).exists()]:
        raise click.UsageError(f"there is no file {missing[0]}. To name a model, write --select {missing[0]}.")
    scenarios = _chosen(project, list(map(Path, paths)), words)
    with open_session(project) as session:
        yield Player(session).play_all(scenarios)


@contextmanager
def _shuffling(project: Project, streams: tuple[str, ...], sampling: dict[str, int]) -> Iterator[Iterator[Outcome]]:
    from tidemark._shuffle.shuffling import Shuffler, without_gates

    names = [project.stream(name) for name in streams] or project.streams()
    if not names:
        raise TidemarkError("there is no stream to shuffle. Select one.")
    with project.connect() as warehouse:
        ids = [warehouse.call("_stream_node", name=name)["unique_id"] for name in names]
        nodes = without_gates(Graph(project.manifest).nodes, list(warehouse.call("_gates")))
    with open_session(project, nodes) as session:
        yield session.each(Shuffler(Player(session), **sampling).shuffle, ids)


def _chosen(project: Project, paths: list[Path], words: str | None) -> list[Scenario]:
    from tidemark._scenarios.reading import read_scenarios

    folder = Path(os.path.relpath(project.root / FOLDER))
    scenarios = read_scenarios(paths or [folder] * folder.is_dir())
    if not scenarios:
        where = ", ".join(map(str, paths or [folder]))
        raise TidemarkError(f"there is no scenario in {where}. Write one there, or try `tidemark test --shuffle`.")
    if folder.is_dir() and not project.ignores(f"{FOLDER}/scenario.yml"):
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
