"""The names of a node's columns, from the project's code where that tells them, so that nothing need be built.

These are forecasts. A run uses a proof only if the inputs have the columns that it assumed.
"""

import csv
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlglot
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify

from tidemark._dbt.compiling import Compiler
from tidemark._dbt.sandbox.graph import Graph, Node, is_stream
from tidemark._errors import MacroError
from tidemark._prove.language import PLACEHOLDER

_HISTORY_COLUMNS = [
    *(f"_tidemark_{name}" for name in ("deleted", "batch", "valid_from", "valid_to", "belief", "known_from")),
    *(f"dbt_{name}" for name in ("scd_id", "updated_at", "valid_from", "valid_to")),
]


class Columns:
    def __init__(self, graph: Graph, compiler: Compiler, engine: str) -> None:
        self._graph, self._compiler, self._engine = graph, compiler, engine
        self._found: dict[str, list[str]] = {}

    def of(self, unique_id: str) -> list[str]:
        """Empty if they cannot be told."""
        if unique_id not in self._found:
            node = self._graph.nodes[unique_id]
            names = self._of_seed(node) or self._of_model(node) or self._as_stored(node) or self._of_history(node)
            key = listed(node.config.unique_key) if is_stream(node) else names
            self._found[unique_id] = [name for name in names if not name.startswith("_tidemark_") or name in key]
        return self._found[unique_id]

    def _of_seed(self, node: Node) -> list[str]:
        if not (seed := self._graph.seed_behind(node)):
            return []
        with Path(seed.root_path, seed.original_file_path).open(encoding="utf-8-sig", newline="") as file:
            return next(csv.reader(file, delimiter=seed.config.delimiter), [])

    def _of_model(self, node: Node) -> list[str]:
        if node.resource_type != "model" or node.language != "sql" or node.is_external_node:
            return []
        with suppress(MacroError, SqlglotError, RecursionError):
            query = self._compiler.call("_query_to_prove", id=node.unique_id, sql=self._compiler.sql(node.unique_id))
            names = self._selected(query["sql"], {})
            if "*" in names:
                tables = {
                    self._quoted(f"{PLACEHOLDER}{call['kind']} {number}"): {
                        self._quoted(name): "unknown" for name in self.of(call["input"])
                    }
                    for number, call in enumerate(query["calls"])
                    if call["input"] and self.of(call["input"])
                }
                names = self._selected(query["sql"], tables)
            return [] if "*" in names else names
        return []

    def _quoted(self, name: str) -> str:
        return sqlglot.exp.to_identifier(name, quoted=True).sql(self._engine)

    def _selected(self, sql: str, tables: dict[str, Any]) -> list[str]:
        tree = sqlglot.parse_one(sql, self._engine)
        if not isinstance(tree, sqlglot.exp.Query):
            return []
        return qualify(tree, self._engine, schema=tables, validate_qualify_columns=False).named_selects

    def _of_history(self, node: Node) -> list[str]:
        if node.resource_type != "snapshot" or not node.config.strategy.startswith("tidemark."):
            return []
        names = self.of(node.depends_on.nodes[0])
        return names and names + _HISTORY_COLUMNS

    def _as_stored(self, node: Node) -> list[str]:
        with suppress(MacroError):
            columns = self._compiler.call("_query_columns", sql=f"select * from {node.relation_name}")
            return [column["name"] for column in columns]
        return []


def listed(setting: object) -> list[str]:
    """A setting that is one name or several. A run refuses anything else."""
    return [name for name in (setting if isinstance(setting, list) else [setting]) if isinstance(name, str)]
