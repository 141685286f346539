"""Draws rows of the real sources that have to do with each other: changes of the same keys, and what those join to."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tidemark._dbt.sandbox.graph import Node
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.sandbox.session import Session
from tidemark._errors import MacroError, TidemarkError
from tidemark._scenarios.inputs import Column, Inputs, as_rows
from tidemark._scenarios.scenario import Row

Preferred = dict[str, set[str]]  # Values by the name of a column.
Sample = dict[str, list[Row]]  # Rows by the id of an input.

_IDENTIFIER = re.compile(r"(?i)(^|_)(id|key|ref|code|no)$")


@dataclass(frozen=True)
class Sampler:
    session: Session
    inputs: Inputs
    seed: int
    size: int

    def draw(self, shapes: dict[str, list[Column]], preferred: dict[str, Preferred]) -> Sample:
        sample: Sample = {}
        # An input with preferences of its own leads, and the others are drawn to fit it.
        for unique_id in sorted(shapes, key=lambda each: not preferred.get(each)):
            columns = shapes[unique_id]
            wanted = _related(columns, [row for rows in sample.values() for row in rows]) | preferred.get(unique_id, {})
            sample[unique_id] = self._rows(self.session.graph.nodes[unique_id], columns, wanted)
        return sample

    def _rows(self, node: Node, columns: list[Column], preferred: Preferred) -> list[Row]:
        def drawn(relation: object) -> list[Row]:
            values = {name: sorted(texts) for name, texts in preferred.items()}
            arguments = {"columns": columns, "preferred": values, "seed": self.seed, "size": self.size}
            return as_rows(self.session.call("_draw_sample", relation=relation, **arguments))

        def from_seed(scratch: Scratch, seed: Node) -> list[Row]:
            return drawn(scratch.layout.relation(seed.unique_id))

        try:
            if seed := self.session.graph.seed_behind(node):
                return list(self.inputs.built(seed, from_seed) or [])
            return drawn(self.inputs.real_relation(node))
        except MacroError as error:
            raise TidemarkError(f"{self.session.graph.name(node)} cannot be sampled: {error}") from error


def columns_holding(results: list[Row], name: str, rows: list[Row], most: int) -> Preferred:
    """The first values of a model's column `name`, under each column of `rows` that it may have come from."""
    values = list(dict.fromkeys(value for result in results if (value := result[name]) is not None))
    held = _values_by_column(rows)
    columns = [column for column, own in held.items() if values and own >= set(values)]
    chosen = [column for column in columns if column.lower() == name.lower()] or columns
    return {column: set(sorted(values)[:most]) for column in chosen}


def _related(columns: list[Column], drawn: list[Row]) -> Preferred:
    """The model's joins are not known, so this goes by names."""
    identifiers = {name.lower(): held for name, held in _values_by_column(drawn).items() if _IDENTIFIER.search(name)}
    any_identifier = set().union(*identifiers.values())
    return {
        name: identifiers.get(name.lower(), any_identifier) if name.lower() != "id" else any_identifier
        for name in (column["name"] for column in columns)
        if _IDENTIFIER.search(name)
    }


def _values_by_column(rows: list[Row]) -> Preferred:
    values = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            if value is not None:
                values[name].add(value)
    return values
