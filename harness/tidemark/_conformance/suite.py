"""The checks, in the order in which they are printed."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tidemark._conformance import cases
from tidemark._conformance.faults import Broken, Log, interrupt_each_write, race_at_each_write
from tidemark._dbt.sandbox.names import Name, choose_from
from tidemark._errors import TidemarkError
from tidemark._scenarios.inputs import create_inputs
from tidemark._scenarios.playing import Outcome, Player, Problem
from tidemark._scenarios.scenario import Scenario

_FAULTS = {
    "an interrupted commit is all or nothing": interrupt_each_write,
    "of two writers, none doubles or undoes a batch": race_at_each_write,
}
_CONTRACT = "the contract is filled"


def checks(player: Player, wanted: Sequence[str]) -> Iterator[Outcome]:
    """Those with a `wanted` text in their name, or all. None is tried on an engine that does not fill the contract."""

    def is_wanted(name: str) -> bool:
        return not wanted or any(words.lower() in name.lower() for words in wanted)

    scenarios = [each for each in cases.scenarios() if is_wanted(each.name)]
    faults = {name: fault for name, fault in _FAULTS.items() if is_wanted(name)}
    for words in wanted:
        if not any(words.lower() in name.lower() for name in (_CONTRACT, *faults, *(each.name for each in scenarios))):
            raise TidemarkError(f"no check has {words!r} in its name.")
    filled = _outcome(_CONTRACT, partial(_check_contract, player))
    yield filled
    if not filled.problems:
        yield from player.play_all(scenarios)
        for name, fault in faults.items():  # One at a time, since each of its runs starts a new invocation.
            yield from player.session.each(partial(_outcome, name), [partial(_disturb, player, fault)])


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
    cast = player.graph.cast([player.graph.find(Name("ref", ("log",)))])
    with player.session.scratch(cast) as scratch:
        create_inputs(scratch, {each: player.inputs.real_columns(cast.nodes[each]) for each in cast.inputs})
        return fault(Log(player, scratch))


def _outcome(name: str, check: Callable[[], str]) -> Outcome:
    started, scenario = time.monotonic(), Scenario(name, Name("ref", ("engine",)), [])
    try:
        note = check()
    except (Broken, TidemarkError) as error:
        status, title = ("fail", "it does not hold") if isinstance(error, Broken) else ("error", "it cannot be tried")
        problem = Problem(scenario.place, None, title, str(error).splitlines())
        return Outcome(scenario, status, [problem], time.monotonic() - started)
    return Outcome(scenario, "pass", [], time.monotonic() - started, note)
