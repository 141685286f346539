"""The SQL that a run would give each model, with nothing built."""

import copy
from typing import Any

from tidemark._dbt.sandbox.graph import Node, with_only
from tidemark._dbt.sandbox.session import Session
from tidemark._dbt.surface import Macro
from tidemark._dbt.warehouse import Warehouse


class Compiler:
    def __init__(self, session: Session) -> None:
        self._session = session
        nodes = {unique_id: _uncompiled(node) for unique_id, node in session.graph.nodes.items()}
        self._manifest = with_only(session.graph.manifest, nodes)
        self._warehouse = Warehouse(session.adapter, with_only(session.with_macros, nodes))

    def sql(self, unique_id: str) -> str:
        """As on a first build, whether or not there has been one."""
        from dbt.compilation import Compiler as DbtCompiler

        node = self._manifest.nodes[unique_id]
        if not node.compiled:
            node.config = node.config.replace(full_refresh=True)
            with self._session.connected(node):
                self._note_missing_schema(node)
                DbtCompiler(self._session.adapter.config).compile_node(node, self._manifest, write=False)
        return str(node.compiled_code)

    def _note_missing_schema(self, node: Node) -> None:
        """dbt-spark fails to list the tables of an Iceberg schema that does not exist yet."""
        adapter, place = self._session.adapter, (node.database, node.schema)
        if adapter.type() == "spark" and place not in adapter.cache and not adapter.check_schema_exists(*place):
            adapter.cache.add_schema(*place)

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        with self._session.connected():
            return self._warehouse.call(macro, **arguments)


def _uncompiled(node: Node) -> Node:
    """dbt compiles a node in place."""
    if node.resource_type == "model":
        node = copy.copy(node)
        node.extra_ctes, node.extra_ctes_injected, node.compiled = [], False, False
    return node
