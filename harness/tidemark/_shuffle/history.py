"""A sample of a stream's sources, and the orders in which its rows could have arrived."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from tidemark._dbt.sandbox.graph import Graph, Node, is_source, is_stream, settings_of
from tidemark._errors import TidemarkError
from tidemark._scenarios.inputs import Column
from tidemark._scenarios.scenario import Row
from tidemark._shuffle.sampling import Preferred, Sample, Sampler
from tidemark._shuffle.tracing import Position, Trace, names, tracing

_MOST_RUNS = 4


@dataclass(frozen=True, eq=False)
class Arrival:
    """A row of the `input` with this id. Its `kind` says when it may come.

    change, extract   in the order of its `position` among the rows of its `log`, and with the others at that position
    lookup            in any run
    fixed, bounds     in the first run
    repeat            in a run after that of the change that it `repeats`
    """

    input: str
    row: Row
    kind: Literal["change", "extract", "lookup", "fixed", "bounds", "repeat"]
    log: str = ""
    position: Position = ()
    key: tuple[str | None, ...] | None = None
    repeats: "Arrival | None" = None


Play = list[list[Arrival]]  # What arrives before each run.


def sampled(sampler: Sampler, stream: Node) -> list[Arrival]:
    session, graph = sampler.session, sampler.session.graph
    cast = graph.cast([stream])
    leaves = {_table(graph, node): node for node in cast.nodes.values() if is_source(node) or graph.seed_behind(node)}
    leaves |= {_table(graph, node): node for node in cast.nodes.values() if is_source(node)}
    shapes = {node.unique_id: sampler.inputs.real_columns(node) for node in leaves.values()}
    direct = {each: [leaves[table].unique_id for table in _read_by(graph, cast.nodes[each])] for each in cast.streams()}
    ordered = [cast.nodes[each] for each in cast.streams() if names(cast.nodes[each], "cursor")]

    sample = sampler.draw(shapes, {})
    if any(len(rows) == sampler.size for rows in sample.values()):
        preferred: dict[str, Preferred] = {}
        for node in ordered:
            with tracing(session, node, shapes, sample) as tracer:
                preferred |= tracer.preferences({each: sample[each] for each in direct[node.unique_id]}, sampler.size)
        sample = sampler.draw(shapes, preferred)

    arrivals: dict[str, list[Arrival]] = {
        unique_id: [Arrival(unique_id, row, "lookup") for row in rows] for unique_id, rows in sample.items()
    }
    for unique_id in (each for each in cast.streams() if settings_of(cast.nodes[each]).get("mode") == "derived"):
        for static in direct[unique_id]:
            arrivals[static] = [replace(each, kind="fixed") for each in arrivals[static]]
    for node in ordered:
        _place(sampler, node, shapes, {each: sample[each] for each in direct[node.unique_id]}, sample, arrivals)
    read = graph.cast([stream], arrivals.keys()).nodes
    return [arrival for unique_id, of_input in arrivals.items() if unique_id in read for arrival in of_input]


def _place(
    sampler: Sampler,
    node: Node,
    shapes: dict[str, list[Column]],
    direct: Sample,
    sample: Sample,
    arrivals: dict[str, list[Arrival]],
) -> None:
    """Gives the rows of a stream's logs their positions, and stands in for its bounds and manifest."""
    graph = sampler.session.graph
    with tracing(sampler.session, node, shapes, sample) as tracer:
        logs, scans = tracer.logs(direct), tracer.scans()
    if not logs and len(graph.cast([node]).streams()) == 1:
        raise TidemarkError(f"no row of the sample reaches {node.name}. Load its source, or raise --rows.")

    kind: Literal["change", "extract"] = "extract" if settings_of(node).get("mode") == "extracts" else "change"
    # Streams that share a table share its order.
    shared = [*logs, *(scan["manifest"] for scan in scans)]
    log = next((each.log for unique_id in shared for each in arrivals.get(unique_id, []) if each.log), node.unique_id)
    for unique_id, traces in logs.items():
        arrivals[unique_id] = [
            Arrival(unique_id, old.row, kind, log, trace.position, trace.key)
            if trace
            else replace(old, kind=old.kind if old.log else "fixed")
            for old, trace in zip(arrivals[unique_id], traces, strict=True)
        ]

    # The real ones speak of the whole source as it is now.
    traced = sorted((trace for traces in logs.values() for trace in traces if trace), key=lambda each: each.position)
    for scan in scans:
        if bounds := scan["bounds"]:
            columns = sampler.inputs.real_columns(graph.nodes[bounds])
            arrivals[bounds] = [Arrival(bounds, {columns[0]["name"]: None}, "bounds")]
        if manifest := scan["manifest"]:
            columns = sampler.inputs.real_columns(graph.nodes[manifest])
            listed = [each for each in arrivals.get(manifest, []) if each.log]
            for row, position in _manifest_rows(node, scan["expressions"], columns, traced):
                if all(each.row | {"extracted_at": None} != row | {"extracted_at": None} for each in listed):
                    listed.append(Arrival(manifest, row, "extract", log, position))
            arrivals[manifest] = listed


def _manifest_rows(
    node: Node, scanned: list[str], columns: list[Column], traced: list[Trace]
) -> Iterator[tuple[Row, Position]]:
    """One for each trace, with a day between two extracts. Its cursor is named as the model's, or as in in_window."""
    has = {column["name"].lower() for column in columns}
    own = {name.lower(): name.lower() for name in names(node, "scope")}
    for name, expression in zip(names(node, "cursor"), scanned, strict=False):
        own[name.lower()] = name.lower() if name.lower() in has else expression.rpartition(".")[2].lower()
    days = list(dict.fromkeys(trace.position for trace in traced))
    for trace in traced:
        row: Row = {"extracted_at": str(date(2020, 1, 1) + timedelta(days.index(trace.position)))}
        row |= {own[name.lower()]: value for name, value in trace.shown.items() if own.get(name.lower()) in has}
        yield row, trace.position


def _table(graph: Graph, node: Node) -> str:
    """A seed and the source over it are one."""
    return str((graph.seed_behind(node) or node).unique_id)


def _read_by(graph: Graph, node: Node) -> list[str]:
    """The tables that a model reads with no stream in between."""
    ends = {unique_id for unique_id, each in graph.nodes.items() if is_stream(each) or graph.seed_behind(each)}
    above = graph.above(graph.parents(node), ends).values()
    return list(dict.fromkeys(_table(graph, each) for each in above if is_source(each) or graph.seed_behind(each)))


def plays(arrivals: list[Arrival], chance: random.Random) -> Iterator[Play]:
    """Without end. The first two are those most likely to show a fault."""
    logs = {each.log: sorted({other.position for other in arrivals if other.log == each.log}) for each in arrivals}
    logs.pop("", None)
    newest = defaultdict(list)
    for (log, _), positions in changed_keys(arrivals).items():
        newest[log].append(max(positions))

    # A first build too small to show a wrong `on`, and a cut just before the last change of some keys.
    cuts = {
        log: positions[1:2] + (sorted(set(newest[log]))[-_MOST_RUNS + 2 :] or positions[-1:])
        for log, positions in logs.items()
    }
    yield _cut(arrivals, cuts, {}, chance)

    # The lookups after all else; but for those of the newest rows, without which an inner join moves no checkpoint.
    if lookups := [each for each in arrivals if each.kind == "lookup"]:
        last = [each.row for each in arrivals if each.key and each.position == logs[each.log][-1]]
        values = {value for row in last for value in row.values()} - {None}
        late = [each for each in lookups if values.isdisjoint(each.row.values())] or lookups
        yield _cut(arrivals, dict.fromkeys(logs, ()), dict.fromkeys(late, 1), chance)

    while True:
        runs = chance.randint(2, _MOST_RUNS)
        cuts = {log: chance.choices(positions[1:] or positions, k=runs - 1) for log, positions in logs.items()}
        yield _cut(arrivals, cuts, {each: chance.randrange(runs) for each in lookups}, chance)


def changed_keys(arrivals: list[Arrival]) -> dict[tuple[str, object], set[Position]]:
    """The positions of each key that has several."""
    positions = defaultdict(set)
    for each in arrivals:
        if each.key:
            positions[each.log, each.key].add(each.position)
    return {key: found for key, found in positions.items() if len(found) > 1}


def _cut(
    arrivals: list[Arrival], cuts: Mapping[str, Sequence[Position]], late: Mapping[Arrival, int], chance: random.Random
) -> Play:
    """Each cut is the first position of a run, and `late` has the run of a lookup. Some changes come again later."""
    runs: dict[int, list[Arrival]] = defaultdict(list)
    for each in arrivals:
        number = sum(each.position >= cut for cut in cuts[each.log]) if each.log else late.get(each, 0)
        runs[number].append(each)
    play = [runs[number] for number in sorted(runs)]
    for earlier, run in reversed(list(enumerate(play[1:], 1))):
        changes = [each for before in play[:earlier] for each in before if each.kind == "change"]
        run += [replace(each, kind="repeat", repeats=each) for each in changes if chance.random() < 0.1]
    for run in play:
        chance.shuffle(run)
    return play
