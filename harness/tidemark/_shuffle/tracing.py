"""Finds where in a stream's log each row of a source lies, by showing the model one row at a time.

A source's own columns do not tell: the cursor may be renamed, cast or decoded on its way.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean
from typing import Any

from tidemark._dbt.sandbox.graph import Cast, Node, is_stream, settings_of
from tidemark._dbt.sandbox.names import Place
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import Session
from tidemark._scenarios.inputs import Column, as_number, as_rows, create_inputs, fill_input, find_column
from tidemark._scenarios.scenario import Row
from tidemark._shuffle.sampling import Preferred, Sample, columns_holding

Position = tuple[tuple[Decimal, str], ...]  # It sorts as the cursor does.

_EXTRACTS = 4
_CHANGES_OF_A_KEY = 4


@dataclass(frozen=True)
class Trace:
    """Of one source row: the model's row that it gave, with the columns that say which it is, and its position."""

    shown: Row
    position: Position
    key: tuple[str | None, ...]


def names(node: Node, setting: str) -> list[str]:
    value = node.config.unique_key if setting == "unique_key" else settings_of(node).get(setting)
    return [value] if isinstance(value, str) else list(value or [])


class Tracer:
    """A stream's query as a view, over inputs that can be filled."""

    def __init__(self, scratch: Scratch, node: Node, shapes: dict[str, list[Column]]) -> None:
        self._scratch, self._node, self._shapes = scratch, node, shapes
        self._view = scratch.layout.relation(node.unique_id)
        returned, owner = scratch.call("_shape_of", relation=self._view), scratch.session.graph.name(node)
        self._roles = {
            setting: [find_column(name, returned, Place(), owner) for name in names(node, setting)]
            for setting in ("cursor", "unique_key", "partition", "scope")
        }
        self._shown = list({each["name"]: each for columns in self._roles.values() for each in columns}.values())

    def scans(self) -> list[dict[str, Any]]:
        """Its calls of in_window, with the id of the node that each has as `bounds` and as `manifest`."""
        ids = {str(self._scratch.layout.relation(each)): each for each in self._scratch.cast.nodes}
        found = self._scratch.call("_markers", kind="window", sql=self._scratch.compiled[self._node.unique_id])
        return [scan | {role: ids.get(scan[role]) for role in ("bounds", "manifest")} for scan in found]

    def preferences(self, sample: Sample, size: int) -> dict[str, Preferred]:
        """For a second sample: few keys, so that each has several changes, and few extracts."""
        results = as_rows(self._scratch.call("_table_as_text", relation=self._view, columns=self._shown))
        wanted = [(column, max(1, size // _CHANGES_OF_A_KEY)) for column in self._roles["unique_key"]]
        if settings_of(self._node).get("mode") == "extracts":
            wanted += [(column, _EXTRACTS) for column in self._roles["cursor"]]
        return {
            unique_id: {
                name: values
                for column, most in wanted
                for name, values in columns_holding(results, column["name"], rows, most).items()
            }
            for unique_id, rows in sample.items()
        }

    def logs(self, sample: Sample) -> dict[str, list[Trace | None]]:
        """Of the inputs in `sample`, those whose rows bring positions, with a trace for each row that does."""
        added: dict[str, list[list[Trace]]] = {}
        needed: dict[str, list[list[Trace]]] = {}
        for unique_id, rows in sample.items():
            is_needed, traces = self._traces(unique_id, rows)
            if any(traces):
                (needed if is_needed else added)[unique_id] = traces

        # Without either side, an inner join shows nothing. The log is the side whose rows have the positions.
        def likeness(unique_id: str) -> tuple[bool, float]:
            pairs = [(row, traces) for row, traces in zip(sample[unique_id], needed[unique_id], strict=True) if traces]
            cursor = self._roles["cursor"][0]["name"]
            has_cursor = all(traces[0].shown[cursor] in row.values() for row, traces in pairs)
            return has_cursor, -mean(len({trace.position for trace in traces}) for _, traces in pairs)

        if needed and not added:
            best = max(needed, key=likeness)
            if likeness(best)[0] or not self._scratch.cast.streams():
                added[best] = needed[best]
        return {
            unique_id: [min(traces, key=lambda trace: trace.position, default=None) for traces in of_rows]
            for unique_id, of_rows in added.items()
        }

    def _traces(self, unique_id: str, rows: list[Row]) -> tuple[bool, list[list[Trace]]]:
        """Whether the model shows nothing without this input, and what each of its rows adds."""
        columns = self._shapes[unique_id]
        tables = self._scratch.call(
            "_shown_by_each_row",
            view=self._view,
            shown=self._shown,
            input=self._scratch.layout.input_table(unique_id),
            columns=columns,
            rows=[[row[column["name"]] for column in columns] for row in rows],
        )
        without, *with_each = map(as_rows, tables)
        return not without, [
            [trace for row in shown if row not in without and (trace := self._trace(row))] for shown in with_each
        ]

    def _trace(self, row: Row) -> Trace | None:
        position = []
        for column in self._roles["cursor"]:
            if (text := row[column["name"]]) is None:
                return None
            is_number = column["kind"] in ("integer", "number")
            position.append((as_number(text) or Decimal(), "") if is_number else (Decimal(), text))
        return Trace(row, tuple(position), tuple(row[column["name"]] for column in self._roles["unique_key"]))


@contextmanager
def tracing(session: Session, node: Node, shapes: dict[str, list[Column]], sample: Sample) -> Iterator[Tracer]:
    cast = session.graph.cast([node], shapes.keys())
    viewed = {node.unique_id, *(each for each in cast.nodes.keys() - cast.inputs if _is_plain_model(cast.nodes[each]))}
    nodes = {unique_id: _as_view(each) if unique_id in viewed else each for unique_id, each in cast.nodes.items()}
    with session.scratch(Cast(nodes, cast.inputs)) as scratch:
        own = {unique_id: columns for unique_id, columns in shapes.items() if unique_id in nodes}
        create_inputs(scratch, own)
        for unique_id, columns in own.items():
            fill_input(scratch, unique_id, columns, sample[unique_id])
        if error := scratch.run():
            raise error
        yield Tracer(scratch, node, own)


def _is_plain_model(node: Node) -> bool:
    return bool(node.resource_type == "model" and not is_stream(node) and not node.is_ephemeral_model)


def _as_view(node: Node) -> Node:
    view = copy.deepcopy(node)
    view.config.materialized, view.config.incremental_strategy = "view", None
    view.config.contract.enforced = view.contract.enforced = False
    return view
