"""Stores spools in one table. The macros in `macros/land/` make every decision."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from tidemark._dbt import Macro, Warehouse, macro_errors
from tidemark._errors import MacroError, TidemarkError
from tidemark._land.errors import Conflict, UnconfirmedCommit
from tidemark._land.file_changes import file_version, unchanged
from tidemark._land.file_time import as_utc, time_in_name
from tidemark._land.files import read_file
from tidemark._land.key_order import KeyOrder, Orders, orders_in
from tidemark._land.loaders import loader_of
from tidemark._land.names import plain_name
from tidemark._land.options import Progress, ReadOptions, no_progress
from tidemark._land.spool import Part, Spool, storable


@dataclass(frozen=True)
class Origin:
    """What the manifest records about where a load came from."""

    file_name: str
    sha256: str
    load_id: str | None = None
    extracted_at: datetime | None = None  # Now, by default.
    expected_rows: int | None = None  # The rows landed, by default.
    details: Mapping[str, Any] | None = None  # Stored as JSON.
    tenant: str | None = None  # Also stored in each row, as _tidemark_tenant.
    connector: Mapping[str, Any] | None = None  # Its declaration, stored as JSON.
    reading: Mapping[str, Any] = field(default_factory=dict)  # The options that it is read with, stored as JSON.
    may_correct: bool = False  # Whether it takes the place of a load that read the same bytes otherwise.

    @classmethod
    def of_file(cls, path: Path, name: str, **facts: Any) -> Self:
        with path.open("rb") as file:
            origin = cls(name, hashlib.file_digest(file, "sha256").hexdigest(), **facts)
        return replace(origin, extracted_at=origin.extracted_at or time_in_name(name))

    def facts(self) -> dict[str, Any]:
        return vars(self) | {
            "file_name": storable(self.file_name),
            "load_id": self.load_id and storable(self.load_id),
            "extracted_at": self.extracted_at and as_utc(self.extracted_at).isoformat(" "),
            "details": None if self.details is None else json.dumps(self.details),
            "connector": None if self.connector is None else json.dumps(self.connector),
            "reading": json.dumps(self.reading, sort_keys=True),
        }


@dataclass(frozen=True)
class Load:
    """What became of an input. If it was skipped, the figures are those of the load that has it already."""

    file_name: str
    sha256: str
    skipped: bool
    load: int
    extracted_at: str
    rows_landed: int
    lines_rejected: int
    added_columns: Sequence[str] = ()
    missing_columns: Sequence[str] = ()
    first_reject: str | None = None
    notes: Sequence[str] = ()
    reading: Mapping[str, Any] | None = None  # None if its load did not record that.
    corrected: bool = False


@dataclass(frozen=True)
class Landing:
    warehouse: Warehouse
    table: str  # SCHEMA.TABLE, or DATABASE.SCHEMA.TABLE.
    options: ReadOptions = field(default_factory=ReadOptions)
    allow_missing: Sequence[str] = ()  # Columns of the previous load that this one may lack.
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        loader_of(self.warehouse)  # Before anything is read or stored.

    def land_file(self, path: Path, *, may_correct: bool = True, **origin_facts: Any) -> Load:
        """Reads a file, stores it and commits. `origin_facts` are the optional fields of Origin."""
        self.progress("checking", None)
        version = file_version(path)
        origin = Origin.of_file(path, path.name, **origin_facts)
        with self.transaction():
            earlier = self.earlier_load(origin)
        if earlier and not self.options.differ_from(earlier.reading):
            return earlier
        if earlier and not may_correct:
            return replace(earlier, notes=["not read again with these options; to do that, land it alone"])

        options = self.options.over(earlier.reading) if earlier else self.options
        with Spool(KeyOrder(self._committed_key_orders)) as spool:
            with unchanged(path, version):
                read_file(path, options, spool, self.progress)
            if kept := options.given().keys() - self.options.given().keys():
                spool.notes.append(f"kept its {', '.join('--' + name.replace('_', '-') for name in sorted(kept))}")
            with self.transaction():
                return self.store(replace(origin, reading=options.given(), may_correct=bool(earlier)), spool)

    def was_read_otherwise(self, path: Path) -> bool:
        """Whether its load is known to lack these options."""
        with self.transaction():
            earlier = self.options.given() and self.earlier_load(Origin.of_file(path, path.name))
        return isinstance(earlier, Load) and earlier.reading is not None and self.options.differ_from(earlier.reading)

    def key_orders(self) -> Orders:
        """The orders of keys that the table had before keys were sorted. They are worked out once, and stored."""
        found = self.warehouse.call("_land_key_orders", into=self.table)
        if "orders" not in found:
            found["orders"] = json.dumps(orders_in(found["samples"]))
            self.warehouse.call("_land_keep_key_orders", into=self.table, orders=found["orders"])
        return dict(json.loads(found["orders"]))

    def _committed_key_orders(self) -> Orders:
        with self.transaction():
            return self.key_orders()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commits all that is stored within it, or nothing."""
        connections = self.warehouse.adapter.connections
        failure = TidemarkError
        try:
            with macro_errors():
                begun = self.warehouse.call("_begin_load", into=self.table)
                yield
                failure = UnconfirmedCommit
                self.warehouse.call("_flush_load", into=self.table, begun=begun)
                if connections.get_thread_connection().transaction_open:
                    self.warehouse.commit()
        except MacroError as error:
            raise failure(str(error)) from error
        finally:
            if connections.get_thread_connection().transaction_open:
                connections.rollback_if_open()

    def earlier_load(self, origin: Origin) -> Load | None:
        """The load that makes this one needless. Ask first to save reading; `store` asks again under its own lock."""
        return self._decide("_land_earlier_load", origin)

    def store(self, origin: Origin, spool: Spool) -> Load:
        """Adds the rows, rejected lines and manifest row of one load to the open transaction."""
        self.progress("storing", None)
        spool.flush()
        load = self._decide(
            "_land_spool",
            origin,
            spool={
                "types": spool.types,
                "has_fixed_columns": spool.has_fixed_columns,
                "empty_columns": spool.empty_columns,
                "parts": [self._staged(part, spool.types) for part in spool.parts if part.rows],
                "rejects": self._staged(spool.rejects, {}) if spool.rejects.rows else None,
            },
            allow_missing=[plain_name(name) for name in self.allow_missing],
        )
        assert load is not None
        return (
            load if load.skipped else replace(load, first_reject=spool.first_reject, notes=[*spool.notes, *load.notes])
        )

    def _staged(self, part: Part, types: Mapping[str, str]) -> dict[str, Any]:
        load = loader_of(self.warehouse)
        return load(self.warehouse, self.table, part, [types.get(column, "text") for column in part.columns])

    def _decide(self, macro: Macro, origin: Origin, **arguments: Any) -> Load | None:
        facts = origin.facts()
        answer = self.warehouse.call(macro, into=self.table, origin=facts, **arguments)
        if answer and "refusal" in answer:
            raise Conflict(answer["refusal"])
        return Load(facts["file_name"], origin.sha256, **answer) if answer else None
