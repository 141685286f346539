"""The columns of a scenario's inputs, and the rows of the seeds that it names."""

import re
import threading
from collections.abc import Callable
from decimal import Context, Decimal, InvalidOperation
from typing import Any

from tidemark._dbt.sandbox.graph import Node, is_source, is_stream
from tidemark._dbt.sandbox.names import Name, Place, choose_from
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import Session
from tidemark._errors import MacroError, TidemarkError
from tidemark._scenarios.scenario import Bare, Row, Rows

Column = dict[str, Any]  # As the macro _column makes it.

EXACT = Context(prec=2000, traps=[])

_SECOND_PLACES = {"timestamp_s": 0, "timestamp_ms": 3, "timestamp_ns": 9}
_TIME = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?"
_GUESSES = {"date": r"\d{4}-\d\d-\d\d", "timestamp": _TIME, "zoned": rf"{_TIME}([+-]\d\d(:?\d\d)?)?"}
_BARE_GUESSES = {"boolean": "(?i)true|false", "bigint": r"-?(0|[1-9]\d{0,17})"}


class Inputs:
    """Asks the warehouse about each node once."""

    def __init__(self, session: Session) -> None:
        self._session, self._graph = session, session.graph
        self._known: dict[tuple[str, str], Any] = {}
        self._lock = threading.RLock()

    def columns(self, node: Node, declared: dict[str, str], feeds: list[Rows]) -> list[Column]:
        """The node's own, with the `declared` over them. If its own are not known, the rows tell the rest."""
        own = self._own_columns(node)
        types = {column["name"]: column["type"] for column in own}
        if not types and not declared:
            names = dict.fromkeys(name.lower() for feed in feeds for name in feed.columns)
            rows = [{name.lower(): value for name, value in row.items()} for feed in feeds for row in feed.rows]
            documented = {name.lower(): column.data_type for name, column in node.columns.items()}
            types = {
                name: documented.get(name) or _guess([row.get(name) for row in rows]) for name in documented | names
            }
        if not types and not declared:
            raise TidemarkError(
                f"{self._graph.name(node)} is not in the warehouse, so its columns are not known. "
                "Give it rows, or declare them under `columns`."
            )
        spelled = {name.lower(): name for name in types}
        types |= {spelled.get(name.lower(), name): kind for name, kind in declared.items()}
        return self._typed(types) if declared or not own else own

    def rows(self, given: Rows) -> Rows:
        """With those of its seed, if it names one."""
        if not given.seed:
            return given
        seed = self._graph.find(given.seed)
        if seed.resource_type != "seed":
            raise given.place.error(f"{given.seed} is not a seed.")
        table = self._once("rows", seed, lambda: self.built(seed, self._read))
        if not table:
            raise given.place.error(f"the seed {seed.name} cannot be loaded. `dbt seed` says why.")
        rows = [typed(row, table["columns"]) for row in as_rows(table)]
        return Rows(rows, {column["name"]: given.place for column in table["columns"]}, given.place)

    def real_columns(self, node: Node) -> list[Column]:
        if columns := self._own_columns(node):
            return columns
        raise TidemarkError(f"{self._graph.name(node)} is not in the warehouse. Load it, or choose another --target.")

    def real_relation(self, node: Node) -> Any:
        adapter = self._session.adapter
        return adapter.Relation.create_from(_NoQuoting if is_source(node) else adapter.config, node)

    def _own_columns(self, node: Node) -> list[Column]:
        """By today's code if that can be built without rows, else as the warehouse has them, else as documented."""

        def look() -> list[Column]:
            maker = self._graph.seed_behind(node) or (None if is_source(node) else node)
            found = (maker and self.built(maker, self._describe)) or self._stored_columns(node)
            types = {name: column.data_type for name, column in node.columns.items()}
            found = found or (self._typed(types) if types and all(types.values()) else [])
            added = ("_tidemark_deleted", "_tidemark_batch") if is_stream(node) else ()
            return [column for column in found if column["name"] not in added]

        return list(self._once("columns", node, look))

    def _stored_columns(self, node: Node) -> list[Column]:
        facts = {**node.meta, **node.config.extra}
        # A plugin would load the real table.
        if "plugin" in facts or not node.schema or getattr(node, "is_ephemeral_model", False):
            return []
        relation = self.real_relation(node)
        try:
            return list(self._session.call("_shape_of", relation=relation, is_file="external_location" in facts))
        except MacroError:  # Its database or file is not there.
            return []

    def built(self, node: Node, look: Callable[[Scratch, Node], Any]) -> Any:
        """What `look` finds once the node has been built over empty sources; or None if it cannot be."""
        if node.is_ephemeral_model:
            node = type(node).from_dict(node.to_dict())
            node.config.materialized = "view"
        try:
            cast = self._graph.cast([node])
        except TidemarkError:
            return None
        shapes = {each: self._own_columns(cast.nodes[each]) for each in cast.inputs}
        if not all(shapes.values()):
            return None
        with self._session.scratch(cast) as scratch:
            create_inputs(scratch, shapes)
            return None if scratch.run() else look(scratch, node)

    @staticmethod
    def _describe(scratch: Scratch, node: Node) -> Any:
        return scratch.call("_shape_of", relation=scratch.layout.relation(node.unique_id))

    @staticmethod
    def _read(scratch: Scratch, node: Node) -> Any:
        return scratch.call("_table_as_text", relation=scratch.layout.relation(node.unique_id))

    def _typed(self, types: dict[str, str]) -> list[Column]:
        return list(self._once(repr(types), None, lambda: self._session.call("_typed_columns", types=types)))

    def _once(self, what: str, node: Node, look: Callable[[], Any]) -> Any:
        key = (what, node.unique_id if node else "")
        with self._lock:
            if key not in self._known:
                self._known[key] = look()
            return self._known[key]


class _NoQuoting:
    """dbt keeps a project's quoting from its sources."""

    quoting: dict[str, bool] = {}  # noqa: RUF012


def create_inputs(scratch: Scratch, shapes: dict[str, list[Column]]) -> None:
    tables = {scratch.layout.input_table(unique_id): columns for unique_id, columns in shapes.items()}
    scratch.call("_create_inputs", tables=list(tables.items()))


def fill_input(
    scratch: Scratch, unique_id: str, columns: list[Column], rows: list[Row], replaces: bool = False
) -> None:
    values = [[row.get(column["name"]) for column in columns] for row in rows]
    table = scratch.layout.input_table(unique_id)
    scratch.call("_fill_input", relation=table, columns=columns, rows=values, replaces=replaces)


def typed(row: Row, columns: list[Column]) -> Row:
    """A row from the warehouse on these columns, as a person would have typed it."""
    is_bare = {column["name"]: column["kind"] in ("integer", "number", "boolean") for column in columns}
    return {name: Bare(text) if text and is_bare[name] else text for name, text in row.items() if name in is_bare}


def as_rows(table: dict[str, Any]) -> list[Row]:
    """Of what the macro _table_as_text gives."""
    names = [column["name"] for column in table["columns"]]
    return [dict(zip(names, values, strict=True)) for values in table["rows"]]


def find_column(name: str, columns: list[Column], place: Place, owner: Name) -> Column:
    same = [each for each in columns if each["name"] == name]
    if found := same or [each for each in columns if each["name"].lower() == name.lower()]:
        return found[0]
    raise place.error(f"{owner} has no column {name}. {choose_from(name, [each['name'] for each in columns])}")


def spelled_as(rows: Rows, columns: list[Column], owner: Name) -> list[Row]:
    """The rows under the columns' own names."""
    own = {name: find_column(name, columns, place, owner)["name"] for name, place in rows.columns.items()}
    return [{own[name]: value for name, value in row.items()} for row in rows.rows]


def refuse_rounding(rows: list[Row], columns: list[Column], place: Place) -> None:
    """A cast would round such a number or time, and another would be used than the one that was typed."""
    for column in columns:
        is_rounded = _is_rounded_time if column["is_time"] else _is_rounded_number
        for text in {row.get(column["name"]) for row in rows}:
            if text and is_rounded(text, column):
                raise place.error(f"{column['name']} is {column['type']}, which cannot hold {text}.")


def _is_rounded_number(text: str, column: Column) -> bool:
    """Or a list that has one."""
    exact = re.fullmatch(r"(?i)(?:(?:decimal|numeric)\(\d+, ?(\d+)\)|\w*int(?:eger)?)(?:\[\d*\])*", column["type"])
    if not exact:
        return False
    numbers = (number.normalize(EXACT) for number in map(as_number, re.split(r"[\[\]{},]", text)) if number)
    return any(number.is_finite() and -int(number.as_tuple().exponent) > int(exact[1] or 0) for number in numbers)


def _is_rounded_time(text: str, column: Column) -> bool:
    clock = re.search(r"[ T](\d+:[\d:]+)(?:\.(\d+))?", text)
    if not clock:
        return False
    if column["kind"] == "date":
        return bool(clock[0].strip(" T0:."))
    stated = re.search(r"\((\d+)\)", column["type"])
    places = int(stated[1]) if stated else _SECOND_PLACES.get(column["type"].lower(), 6)
    return len((clock[2] or "").rstrip("0")) > places


def as_number(text: str | None) -> Decimal | None:
    try:
        number = Decimal(text or "")
    except InvalidOperation:
        return None
    return None if number.is_nan() else number


def _guess(values: list[str | None]) -> str:
    given = [value for value in values if value is not None]
    is_bare = bool(given) and all(isinstance(value, Bare) for value in given)
    for kind, pattern in ((_BARE_GUESSES if is_bare else {}) | (_GUESSES if given else {})).items():
        if all(re.fullmatch(pattern, value) for value in given):
            return kind
    if is_bare and all(re.fullmatch(r"-?(0|[1-9]\d*)(\.\d{1,18})?", value) for value in given):
        return f"decimal(38, {max(len(value.partition('.')[2]) for value in given)})"
    return "text"
