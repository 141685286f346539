"""Compares what a run left with what was expected, and says how they differ."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tidemark._dbt.sandbox.graph import Node, is_stream
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._errors import MacroError
from tidemark._scenarios.inputs import EXACT, Column, as_number, as_rows, refuse_rounding, spelled_as
from tidemark._scenarios.reading import ROW_FIELDS
from tidemark._scenarios.scenario import Expectation, Row, Rows
from tidemark._terminal import count, pairs

RECONCILED = ("matches_source", "books_balance")
_MOST_LINES = 20


def fields_of(node: Node, ledger_columns: Sequence[str]) -> list[str]:
    """What can be expected of it."""
    if is_stream(node):
        return ["rows", "tombstones", "quarantined", "error", "state", *RECONCILED, *ledger_columns]
    return ["rows", "error", *["current"] * (node.resource_type == "snapshot")]


def is_of_a_run(field: str) -> bool:
    """Whether this column of the ledger says what a run did, so that an earlier run's row cannot answer for it."""
    return field == "outcome" or field.startswith("rows_")


@dataclass
class Observed:
    """One node after a run. Each thing is read when it is first asked for.

    `batch_before` is the newest that it had before the run, where that matters.
    """

    scratch: Scratch
    node: Node
    batch_before: int | None = None

    def differences(self, expected: Expectation) -> list[str]:
        """Lines for a person; none if the expectation is met."""
        if isinstance(expected.value, Rows):
            return self._row_differences(expected.field, expected.value)
        found, detail = self._value(expected.field)
        wanted = expected.value
        if isinstance(found, bool):
            found, wanted = str(found).lower(), str(wanted).lower()
        elif wanted and found and expected.field.endswith("_at"):
            wanted = self._respelled([{"at": wanted}], [self._time_column], expected)[0]["at"]
        return [] if _text(found) == wanted else [f"expected {_shown(wanted)}, got {_shown(found)}", *detail]

    def table(self, part: str) -> dict[str, Any]:
        assert part in ROW_FIELDS
        relation = self.scratch.layout.relation(self.node.unique_id)
        stream = self.node.unique_id if is_stream(self.node) else None
        return dict(self.scratch.call("_scenario_rows", relation=relation, stream=stream, part=part))

    @cached_property
    def newest(self) -> dict[str, Any]:
        return dict(self.scratch.call("_newest_batch", stream=self.node.unique_id))

    def hold(self) -> str | None:
        return self.newest.get("hold") if is_stream(self.node) else None

    @cached_property
    def _reconciled(self) -> dict[str, Any]:
        return dict(self.scratch.call("_reconciliation_report", name=self.node.unique_id))

    @cached_property
    def _time_column(self) -> Column:
        return dict(self.scratch.call("_typed_columns", types={"at": "timestamp"})[0])

    def _value(self, field: str) -> tuple[object, list[str]]:
        if field == "quarantined":
            rows = as_rows(self.table(field))
            return len(rows), [_row(row, [name for name in row if _is_telling(name)]) for row in rows[:5]]
        if field == "state":
            return self._reconciled["state"], list(filter(None, [self._reconciled["explanation"]]))
        if field == "matches_source":
            samples = self._reconciled["samples"]
            return not samples, [f"{each['difference']}: {pairs(each['key'])}" for each in samples]
        if field == "books_balance":
            books = self._reconciled["books"]
            return not books, [f"{each['problem']}: {each['example']}" for each in books]
        if is_of_a_run(field) and self.newest.get("batch", 0) == self.batch_before and not self.hold():
            return None if field == "outcome" else 0, ["the run found nothing new to read"]
        return self.newest.get(field), []

    def _row_differences(self, part: str, expected: Rows) -> list[str]:
        table = self.table(part)
        rows = spelled_as(expected, table["columns"], self.scratch.session.graph.name(self.node))
        named = {name for row in rows for name in row}
        columns = [column for column in table["columns"] if column["name"] in named]
        shown = columns or [column for column in table["columns"] if _is_telling(column["name"])]
        return row_differences(self._respelled(rows, columns, expected), as_rows(table), shown, table["key"])

    def _respelled(self, rows: list[Row], columns: list[Column], expected: Rows | Expectation) -> list[Row]:
        """Times and the engine's own types as the engine spells them, so that equal values are equal texts."""
        for column in (each for each in columns if each["is_time"] or each["kind"] == "other"):
            name = column["name"]
            refuse_rounding(rows, [column], expected.place)
            texts = list({row.get(name) for row in rows} - {None})
            try:
                spelled = self.scratch.call("_respelled", column=column, texts=texts)
            except MacroError as error:
                raise expected.place.error(f"a value of {name} is no {column['type']}: {error}") from error
            rows = [row | {name: spelled.get(row.get(name))} for row in rows]
        return rows


def row_differences(expected: list[Row], found: list[Row], columns: list[Column], key: list[str]) -> list[str]:
    """In any order, and by key where the columns have it."""
    names = [column["name"] for column in columns]
    wanted, got = (Counter(_compared(row, columns) for row in rows) for rows in (expected, found))
    missing, extra = (
        [dict(zip(names, values, strict=True)) for values in sorted(rows.elements(), key=repr)]
        for rows in (wanted - got, got - wanted)
    )
    key = key if key and set(key) <= set(names) else names
    unexpected = defaultdict(list)
    for row in extra:
        unexpected[_row(row, key)].append(row)

    lines = []
    for row in missing:
        if others := unexpected[_row(row, key)]:
            other = others.pop()
            changed = (name for name in names if row[name] != other[name])
            told = (f"{name} is {_shown(other[name])}, expected {_shown(row[name])}" for name in changed)
            lines.append(f"different   {_row(row, key)}: {'; '.join(told)}")
        else:
            lines.append(f"missing     {_row(row, names)}")
    lines += [f"unexpected  {_row(row, names)}" for rows in unexpected.values() for row in rows]
    return lines[:_MOST_LINES] + [f"and {count(len(lines) - _MOST_LINES, 'more row')}"] * (len(lines) > _MOST_LINES)


def _compared(row: Row, columns: list[Column]) -> tuple[str | None, ...]:
    def compared(text: str | None, kind: str) -> str | None:
        if kind in ("integer", "number") and (number := as_number(text)) is not None and abs(number.adjusted()) < 999:
            return f"{number.normalize(EXACT):f}" if number else "0"
        return text.lower() if text and kind in ("boolean", "number") else text

    return tuple(compared(row.get(column["name"]), column["kind"]) for column in columns)


def _is_telling(name: str) -> bool:
    return not name.startswith("_tidemark_") or name in ("_tidemark_reason", "_tidemark_problem")


def _row(row: Row, names: list[str]) -> str:
    return ", ".join(f"{name}={_shown(row[name])}" for name in names)


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _shown(value: object) -> str:
    text = _text(value)
    if text is None:
        return "NULL"
    return text if text.isprintable() and text == text.strip() and text not in ("", "NULL") else repr(text)
