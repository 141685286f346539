"""The checks, in the order in which they are printed."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from tidemark._conformance import cases, faults
from tidemark._conformance.faults import Broken, Log
from tidemark._dbt.sandbox.names import Name, choose_from
from tidemark._errors import TidemarkError
from tidemark._scenarios.playing import Outcome, Player, Problem
from tidemark._scenarios.scenario import Scenario

PARTS = (*cases.PARTS, "commit")
_CONTRACT = "the contract is filled"


def checks(player: Player, parts: Sequence[str], wanted: Sequence[str], races: int) -> Iterator[Outcome]:
    """Those of the `parts` with a `wanted` text in their name. None is tried if the contract is not filled."""

    def is_wanted(name: str) -> bool:
        return not wanted or any(words.lower() in name.lower() for words in wanted)

    scenarios = [cases.scenarios(part) for part in cases.PARTS if part in parts]
    disturbances: dict[str, Callable[[Log], str]] = {
        "an interrupted commit is all or nothing": faults.fail_each_write,
        "of two writers that commit together, one wins": partial(faults.race, rounds=races),
        "of two writers, none doubles or undoes a batch": faults.overtake_at_each_write,
    }
    disturbances = disturbances if "commit" in parts else {}
    names = [_CONTRACT, *disturbances, *(each.name for some in scenarios for each in some)]
    for words in wanted:
        if not any(words.lower() in name.lower() for name in names):
            raise TidemarkError(f"no check of the chosen parts has {words!r} in its name.")

    filled = _outcome(_CONTRACT, partial(_check_contract, player))
    yield filled
    if not filled.problems:
        for some in scenarios:
            yield from play(player, [each for each in some if is_wanted(each.name)])
        for name in filter(is_wanted, disturbances):  # One at a time, since each of its runs starts a new invocation.
            yield from player.session.each(partial(_outcome, name), [partial(_disturb, player, disturbances[name])])


def play(player: Player, scenarios: list[Scenario]) -> Iterator[Outcome]:
    """A case is refused if the engine says that it does not offer what the case needs."""
    for outcome in player.play_all(scenarios):
        refusals = [" ".join(problem.lines) for problem in outcome.problems if problem.needs == "engine"]
        yield replace(outcome, status="refused", problems=[], note=refusals[0]) if refusals else outcome


def _check_contract(player: Player) -> str:
    contract, engine = player.session.call("_contract"), player.session.call("_engine")
    problems = [
        f"{name} is required." if name in contract else f"{name} is no entry. {choose_from(name, contract)}"
        for name, entry in engine.items()
        if entry is None or name not in contract
    ]
    if problems:
        raise Broken("\n".join(problems))
    return str(engine["name"])


def _disturb(player: Player, fault: Callable[[Log], str]) -> str:
    prepared = player.prepare(Scenario("a fault", faults.MODEL, []))
    with player.staged(prepared) as scratch:
        return fault(Log(player, prepared, scratch))


def _outcome(name: str, check: Callable[[], str]) -> Outcome:
    started, scenario = time.monotonic(), Scenario(name, Name("ref", ("engine",)), [])
    try:
        note = check()
    except (Broken, TidemarkError) as error:
        status, title = ("fail", "it does not hold") if isinstance(error, Broken) else ("error", "it cannot be tried")
        problem = Problem(scenario.place, None, title, str(error).splitlines())
        return Outcome(scenario, status, [problem], time.monotonic() - started)
    return Outcome(scenario, "pass", [], time.monotonic() - started, note)
