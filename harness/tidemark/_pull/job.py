"""One pull of one source: its way into the warehouse, and what came of it."""

import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from tidemark._dbt import Macro, Project, plain_message
from tidemark._errors import TidemarkError
from tidemark._land.errors import Refusal
from tidemark._land.key_order import KeyOrder, Orders
from tidemark._land.landing import Landing, Load
from tidemark._land.spool import Spool, storable
from tidemark._pull.sources import Source
from tidemark.connectors import ConnectorError, Rejected

_LONGEST_ERROR = 2_000


@dataclass(frozen=True)
class Outcome:
    """What became of one file, or of one round."""

    state: Literal["landed", "failed", "rejected", "waiting"]
    file_name: str | None = None
    load: int | None = None
    rows_landed: int = 0
    lines_rejected: int = 0
    enumeration: str | None = None  # Why the round was a full one: first, expired, scope_changed or requested.
    vanished: int = 0
    error_class: str | None = None
    error: str | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Transaction:
    landing: Landing
    tenant: str

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        return self.landing.warehouse.call(macro, into=self.landing.table, tenant=self.tenant, **arguments)


@dataclass
class Job:
    project: Project
    source: Source
    secrets: set[str] = field(default_factory=set, repr=False)  # The credential and tokens, kept out of every error.

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """The warehouse is open only for this long, so nothing slow belongs in it."""
        source, declaration = self.source, self.source.declaration
        with self.project.connect() as warehouse:
            into = f"{source.database}.{source.table}" if source.database else source.table
            landing = Landing(warehouse, into, allow_missing=declaration.reading.allow_missing)
            with landing.transaction():
                yield Transaction(landing, declaration.tenant)

    def spool(self) -> Spool:
        return Spool(KeyOrder(self._key_orders))

    def _key_orders(self) -> Orders:
        with self.transaction() as transaction:
            return transaction.landing.key_orders()

    def origin_facts(self) -> dict[str, Any]:
        return {"tenant": self.source.declaration.tenant, "connector": self.source.declaration.record()}

    def fail(self, error: Exception, file_name: str | None = None, sha256: str | None = None) -> Outcome:
        """Records a failure, in a commit of its own."""
        state: Literal["failed", "rejected"] = "rejected" if isinstance(error, Rejected | Refusal) else "failed"
        error_class, message = _described(error)
        message = self._redacted(message)
        failure = {
            "source": self.source.name,
            "file_name": file_name,
            "sha256": sha256,
            "state": state,
            "error_class": self._redacted(error_class),
            "error": message,
            "connector": json.dumps(self.source.declaration.record()),
        }
        notes = []
        try:
            with self.transaction() as transaction:
                transaction.call("_pull_record_failure", failure=failure)
        except TidemarkError as second:
            notes.append(f"this failure could not be recorded: {self._redacted(str(second))}")
        return Outcome(state, file_name, error_class=failure["error_class"], error=message, notes=notes)

    def _redacted(self, text: str) -> str:
        for secret in sorted(filter(None, self.secrets), key=len, reverse=True):
            text = text.replace(secret, "*****")
        return storable(text)[:_LONGEST_ERROR]


def landed(load: Load, **facts: Any) -> Outcome:
    notes = list(load.notes)
    if load.added_columns:
        notes.append(f"new columns: {', '.join(load.added_columns)}")
    if load.first_reject:
        notes.append(f"the first rejected line is {load.first_reject}")
    figures = load.load, load.rows_landed, load.lines_rejected
    return Outcome("landed", facts.pop("file_name", None), *figures, notes=notes, **facts)


def _described(error: Exception) -> tuple[str, str]:
    if isinstance(error, Refusal):
        advice = " In a declaration, such options go under reading or limits." if " --" in str(error) else ""
        return error.error_class, f"{error}{advice}"
    if isinstance(error, ConnectorError):
        return str(error.error_class), plain_message(error)
    if isinstance(error, TidemarkError):
        return "warehouse", str(error)
    if isinstance(error, OSError):
        return "unavailable", plain_message(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return "connector", f"{type(error).__name__} at {place.filename}, line {place.lineno}: {plain_message(error)}"
