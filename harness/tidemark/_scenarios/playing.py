"""Plays a scenario: fills its inputs, decides, builds and checks, a run at a time."""

import dataclasses
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from tidemark._dbt.sandbox.graph import Cast, Node, is_source, is_stream, settings_of
from tidemark._dbt.sandbox.names import Name, Place, choose_from
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import Session
from tidemark._errors import MacroError, TidemarkError
from tidemark._scenarios.checking import Observed, fields_of, is_of_a_run
from tidemark._scenarios.inputs import Column, Inputs, create_inputs, fill_input, refuse_rounding, spelled_as
from tidemark._scenarios.scenario import Expectation, Rows, Run, Scenario


@dataclass(frozen=True)
class Problem:
    """In the scenario's `run`, counted from 1. `needs` is that of the error, if it was one."""

    place: Place
    run: int | None
    title: str
    lines: list[str]
    needs: str | None = None


@dataclass(frozen=True)
class Outcome:
    """`status` is pass, fail, or error if it could not be played to its end. A check of an engine may be refused.

    A `note` says how much was tried, and a `reproduction` is the YAML of a scenario that shows the problem.
    """

    scenario: Scenario
    status: str
    problems: list[Problem]
    seconds: float
    note: str | None = None
    reproduction: str | None = None


@dataclass(frozen=True)
class Prepared:
    """A scenario that fits the project, with the columns of each input."""

    scenario: Scenario
    model: Node
    cast: Cast
    shapes: dict[str, list[Column]]


class Player:
    def __init__(self, session: Session) -> None:
        self.session, self.graph, self.inputs = session, session.graph, Inputs(session)

    def play_all(self, scenarios: list[Scenario]) -> Iterator[Outcome]:
        """Refuses all that do not fit the project before it plays any."""

        def prepared(scenario: Scenario) -> Prepared | str:
            try:
                return self.prepare(scenario)
            except TidemarkError as error:
                is_placed = str(error).startswith(f"{scenario.place.file}:")
                return str(error if is_placed else scenario.place.error(str(error)))

        found = list(self.session.each(prepared, scenarios))
        if refusals := [each for each in found if isinstance(each, str)]:
            raise TidemarkError("\n".join(dict.fromkeys(refusals)))
        return self.session.each(self.play, [each for each in found if isinstance(each, Prepared)])

    def prepare(self, scenario: Scenario) -> Prepared:
        find = self.graph.find
        model = find(scenario.model)
        for name in scenario.subjects():
            if is_source(find(name)) or find(name).is_ephemeral_model:
                raise name.place.error(f"{name} is never built, so nothing can be expected of it.")
        for expected in (expected for run in scenario.runs for expected in run.expect):
            self._check_field(expected, find(expected.on or scenario.model))

        named = [*(name for name, _ in scenario.feeds()), *scenario.columns]
        cast = self.graph.cast(map(find, scenario.subjects()), {find(name).unique_id for name in named})
        for name in named:
            self._check_input(name, cast, model)
        for name in (name for run in scenario.runs for name in run.decide if name):
            if find(name).unique_id not in cast.streams():
                raise name.place.error(f"{name} is not a stream that this scenario builds, so it cannot be held.")

        shapes = {}
        for unique_id in cast.inputs:
            feeds = [self.inputs.rows(rows) for name, rows in scenario.feeds() if self._is(name, unique_id)]
            declared = next((types for name, types in scenario.columns.items() if self._is(name, unique_id)), {})
            node = cast.nodes[unique_id]
            columns = shapes[unique_id] = self.inputs.columns(node, declared, feeds)
            for rows in feeds:
                refuse_rounding(spelled_as(rows, columns, self.graph.name(node)), columns, rows.place)
        return Prepared(scenario, model, cast, shapes)

    def play(self, prepared: Prepared) -> Outcome:
        started, scenario = time.monotonic(), prepared.scenario
        problems: list[Problem] = []
        status, number, place = "pass", None, scenario.place
        try:
            with self.staged(prepared) as scratch:
                for number, run in enumerate(scenario.runs, 1):
                    place = run.place
                    if problems := self._problems(prepared, scratch, run, number):
                        status = "fail"
                        break
        except TidemarkError as error:
            lines, needs = str(error).splitlines(), getattr(error, "needs", None)
            status, problems = "error", [Problem(place, number, "it cannot be played", lines, needs)]
        return Outcome(scenario, status, problems, time.monotonic() - started)

    @contextmanager
    def staged(self, prepared: Prepared) -> Iterator[Scratch]:
        """A scratch schema with the inputs, as yet empty."""
        with self.session.scratch(prepared.cast) as scratch:
            create_inputs(scratch, prepared.shapes)
            yield scratch

    def lead_up_to(self, prepared: Prepared, scratch: Scratch, run: Run) -> None:
        """All that comes before the run's build."""
        for replaces, feeds in ((True, run.replace), (False, run.given)):
            for name, given in feeds.items():
                unique_id = self.graph.find(name).unique_id
                columns = prepared.shapes[unique_id]
                rows = spelled_as(self.inputs.rows(given), columns, name)
                try:
                    fill_input(scratch, unique_id, columns, rows, replaces)
                except MacroError as error:
                    raise given.place.error(f"these rows do not fit {name}: {error}") from error

        signature = {"by": "tidemark test", "note": prepared.scenario.name}
        for stream, decision in run.decide.items():
            streams = [self.graph.find(stream).unique_id] if stream else held_streams(scratch)
            if not streams:
                raise TidemarkError(f"it decides to {decision}, but nothing is held. Decide in the run after the hold.")
            for each in streams:
                word, _, as_change = decision.partition(" ")
                scratch.call("resolve", stream=each, decision=word, as_change=bool(as_change), **signature)
        for name, key in run.erase.items():
            scratch.call("erase", stream=self.graph.find(name).unique_id, keys=[key], drop_history=True, **signature)

    def _problems(self, prepared: Prepared, scratch: Scratch, run: Run, number: int) -> list[Problem]:
        nodes = [self.graph.find(expected.on) if expected.on else prepared.model for expected in run.expect]
        counted = {node.unique_id for node, each in zip(nodes, run.expect, strict=True) if is_of_a_run(each.field)}
        before = {each: scratch.call("_batch_so_far", relation=scratch.layout.relation(each)) for each in counted}
        self.lead_up_to(prepared, scratch, run)
        error = scratch.run(run.full_refresh)
        if error and not any(expected.field == "error" for expected in run.expect):
            raise error

        observed = {each: Observed(scratch, node, before.get(each)) for each, node in prepared.cast.nodes.items()}
        problems = []
        for node, expected in zip(nodes, run.expect, strict=True):
            if expected.field == "error":
                failed, _, words = str(error or "").partition(": ")
                is_met = str(expected.value) in words and (not expected.on or failed == str(self.graph.name(node)))
                lines = [] if is_met else [f"expected {expected.value!r}, got {error or 'no error'}"]
            else:
                lines = observed[node.unique_id].differences(self._with_rows(expected))
            if lines:
                problems.append(Problem(expected.place, number, f"{expected.field} of {node.name}", lines))

        for each in observed.values() if problems and not error else ():
            if hold := each.hold():
                problems[-1].lines.append(f"{each.node.name} is held as {hold}")
        return problems

    def _with_rows(self, expected: Expectation) -> Expectation:
        if not isinstance(expected.value, Rows):
            return expected
        return dataclasses.replace(expected, value=self.inputs.rows(expected.value))

    def _is(self, name: Name, unique_id: str) -> bool:
        """A seed and the source over it are one input."""
        nodes = (self.graph.find(name), self.graph.nodes[unique_id])
        return len({(self.graph.seed_behind(node) or node).unique_id for node in nodes}) == 1

    @cached_property
    def _ledger_columns(self) -> list[str]:
        return [name for name in self.session.call("_ledger_columns") if not name.startswith("_")]

    def _check_field(self, expected: Expectation, node: Node) -> None:
        if expected.field not in (fields := fields_of(node, self._ledger_columns)):
            hint = "" if is_stream(node) else " For a stream above it, put that under its ref()."
            raise expected.place.error(
                f"{expected.field} cannot be expected of {node.name}. {choose_from(expected.field, fields)}{hint}"
            )
        self._with_rows(expected)

    def _check_input(self, name: Name, cast: Cast, model: Node) -> None:
        node = self.graph.find(name)
        if node is model or node.unique_id not in cast.nodes:
            above = [
                str(self.graph.name(each)) for each in self.graph.cast([model]).nodes.values() if each is not model
            ]
            others = [each for each in above if each != str(self.graph.name(node))]
            how = (
                "reads it only through another input that is given" if len(others) < len(above) else "does not read it"
            )
            raise name.place.error(f"{name} is no input here: {model.name} {how}. {choose_from('', others)}")
        if is_stream(node) and settings_of(node).get("mode") == "derived":
            raise name.place.error(f"{name} is derived, so it takes no rows. Give them to a stream that it follows.")


def held_streams(scratch: Scratch) -> list[str]:
    return [each for each in scratch.cast.streams() if Observed(scratch, scratch.cast.nodes[each]).hold()]
