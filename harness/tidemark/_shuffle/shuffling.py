"""Plays a sample in several cuts, compares each with one build of the whole, and shrinks one that differs."""

import copy
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Context
from itertools import islice
from pathlib import Path
from typing import Any

from tidemark._dbt.sandbox.graph import Node, is_stream, settings_of
from tidemark._dbt.sandbox.names import Place
from tidemark._errors import TidemarkError
from tidemark._scenarios.checking import Observed, row_differences
from tidemark._scenarios.inputs import Column, as_number, as_rows, typed
from tidemark._scenarios.playing import Outcome, Player, Problem
from tidemark._scenarios.scenario import Expectation, Row, Rows, Run, Scenario
from tidemark._scenarios.writing import as_yaml
from tidemark._shuffle.history import Arrival, Play, changed_keys, plays, sampled
from tidemark._shuffle.sampling import Sampler
from tidemark._shuffle.shrinking import shrunk
from tidemark._terminal import count

_NAME = "any cut gives the same table"
_FLOAT_DIGITS = Context(prec=6)  # The order of a sum moves a float's last digits.


@dataclass(frozen=True)
class Table:
    """A stream's live rows, on the columns whose change is a change."""

    rows: list[Row]
    columns: list[Column]
    key: list[str]

    def differences(self, expected: "Table") -> list[str]:
        return row_differences(expected.rounded(), self.rounded(), self.columns, self.key)

    def rounded(self) -> list[Row]:
        floats = [column["name"] for column in self.columns if column["equality"] == "float"]
        return [
            row | {name: str(_FLOAT_DIGITS.plus(number)) for name in floats if (number := as_number(row[name]))}
            for row in self.rows
        ]


def without_gates(nodes: dict[str, Node], gates: list[str]) -> dict[str, Node]:
    """A sample has holes and lacks most rows, so it would be held, or waited at."""

    def opened(node: Node) -> Node:
        node = copy.deepcopy(node)
        node.config.meta["tidemark"] = settings_of(node) | {"gates": dict.fromkeys(gates, False), "contiguous": False}
        return node

    return {unique_id: opened(node) if is_stream(node) else node for unique_id, node in nodes.items()}


@dataclass(frozen=True)
class Shuffler:
    player: Player
    seed: int = 0
    rows: int = 40
    cuts: int = 6

    def shuffle(self, unique_id: str) -> Outcome:
        started, stream = time.monotonic(), self.player.graph.nodes[unique_id]
        place = Place(Path(stream.original_file_path))
        scenario = Scenario(_NAME, self.player.graph.name(stream), [], place=place)
        try:
            outcome = self._outcome(stream, scenario)
        except TidemarkError as error:
            problem = Problem(place, None, "it cannot be shuffled", str(error).splitlines())
            outcome = Outcome(scenario, "error", [problem], 0)
        return replace(outcome, seconds=time.monotonic() - started)

    def _outcome(self, stream: Node, scenario: Scenario) -> Outcome:
        arrivals = sampled(Sampler(self.player.session, self.player.inputs, self.seed, self.rows), stream)
        trial = _Trial(self.player, scenario, arrivals)
        if not trial.table([arrivals]).rows:
            raise TidemarkError("the sample leaves no live row to compare. Load its source, or raise --rows.")

        changed = count(len(changed_keys(arrivals)), "key")
        note = f"{count(len(arrivals), 'row')}, {changed} with several changes, seed {self.seed}"
        for play in islice(plays(arrivals, random.Random(self.seed)), self.cuts):
            if trial.differences(play):
                smallest = trial.smallest(play)
                lines, text = trial.differences(smallest), as_yaml(trial.reproduction(smallest))
                problem = Problem(scenario.place, None, trial.cause(smallest), lines)
                return Outcome(scenario, "fail", [problem], 0, note, text)
        return Outcome(scenario, "pass", [], 0, f"{count(self.cuts, 'cut')} of {note}")


class _Trial:
    """Builds plays of one sample, each once."""

    def __init__(self, player: Player, scenario: Scenario, arrivals: list[Arrival]) -> None:
        self._player, self._scenario, self._arrivals = player, scenario, arrivals
        self._names = {each.input: player.graph.name(player.graph.nodes[each.input]) for each in arrivals}
        self._prepared = player.prepare(self._as_scenario([arrivals]))
        self._built: dict[object, Table] = {}

    def table(self, play: Play, is_whole: bool = True) -> Table:
        identity = (is_whole, *map(frozenset, play))
        if identity not in self._built:
            with self._player.staged(self._prepared) as scratch:
                for run in self._as_scenario(play).runs:
                    self._player.lead_up_to(self._prepared, scratch, run)
                    if error := scratch.run():
                        raise error
                found = Observed(scratch, self._prepared.model).table("rows")
            columns = [each for each in found["columns"] if each["name"] in (*found["key"], *found["payload"])]
            self._built[identity] = Table(as_rows(found), columns, found["key"])
        return self._built[identity]

    def differences(self, play: Play) -> list[str]:
        cut, whole = self._both(play)
        return cut.differences(whole)

    def smallest(self, play: Play) -> Play:
        def differs(smaller: Play) -> bool:
            """One that cannot be built shows nothing. Nor does a single run, if two builds of the whole agree."""
            try:
                return (len(smaller) > 1 or not is_steady) and bool(self.differences(smaller))
            except TidemarkError:
                return False

        is_steady = not self.differences([self._arrivals])
        play = play if is_steady else [self._arrivals]
        return shrunk(play, self._about_one_key(play), differs)

    def _about_one_key(self, play: Play) -> Iterator[Play]:
        """Shortcuts to a small play: the rows about one key that differs; then also those that move the checkpoint."""
        cut, whole = self._both(play)
        sides: list[set[Any]] = [
            {tuple(row[column["name"]] for column in cut.columns) for row in table.rounded()} for table in (cut, whole)
        ]
        first = dict(zip((each["name"] for each in cut.columns), min(sides[0] ^ sides[1], key=repr), strict=True))
        key = tuple(first[name] for name in cut.key)
        newest = max(self._arrivals, key=lambda each: each.position).key
        for keys in ({key}, {key, newest}):
            values = {value for each in self._arrivals if each.key and each.key in keys for value in each.row.values()}
            far = {
                each
                for run in play
                for each in run
                if (
                    each.key not in keys if each.key else each.kind == "lookup" and values.isdisjoint(each.row.values())
                )
            }
            yield [[each for each in run if each not in far] for run in play]

    def cause(self, play: Play) -> str:
        if len(play) == 1:
            return (
                "two builds of the same rows differ. Leave out what reads the clock or is random, "
                "or list that column under ignore_changes."
            )
        if late := next((each for run in play[1:] for each in run if each.kind == "lookup"), None):
            return (
                f"a change in {self._names[late.input]} does not reach the rows that are stored. "
                "Put a stream over it, and join the two in a derived stream."
            )
        return (
            "the table depends on where the runs are cut. In a stream with a cursor, select the rows as they are, "
            "and sum or rank them in a derived stream. In a derived stream, remove trust_on."
        )

    def reproduction(self, play: Play) -> Scenario:
        """A scenario that expects what one build of the whole gives."""
        scenario, whole = self._as_scenario(play), self._both(play)[1]
        rows = [typed(row, whole.columns) for row in whole.rows]
        last = replace(scenario.runs[-1], expect=[Expectation(None, "rows", Rows(rows))])
        return replace(scenario, runs=[*scenario.runs[:-1], last])

    def _both(self, play: Play) -> tuple[Table, Table]:
        whole = [each for run in play for each in run if each.kind != "repeat"]
        return self.table(play, is_whole=False), self.table([whole])

    def _as_scenario(self, play: Play) -> Scenario:
        """Its first run names every input, so that none is filled from a seed."""
        graph, inputs = self._player.graph, self._player.inputs
        runs: list[Run] = []
        for run in play:
            given = {}
            for unique_id, name in self._names.items():
                columns = inputs.real_columns(graph.nodes[unique_id])
                rows = [typed(each.row, columns) for each in run if each.input == unique_id]
                if rows or not runs:
                    given[name] = Rows(rows, {column: Place() for row in rows for column in row})
            runs.append(Run(given=given))
        return replace(self._scenario, runs=runs)
