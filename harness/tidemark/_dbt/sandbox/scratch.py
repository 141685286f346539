"""A cast in a schema of its own, where dbt's own runners build it, and the guard sees every statement."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tidemark._dbt.sandbox.graph import Cast, Layout, Node, is_source, is_stream
from tidemark._dbt.sandbox.guard import Guard, Refused
from tidemark._dbt.surface import Macro
from tidemark._errors import MacroError, TidemarkError

if TYPE_CHECKING:
    from tidemark._dbt.sandbox.session import Send, Session


class Scratch:
    def __init__(self, session: "Session", cast: Cast, schema: Any) -> None:
        from dbt.adapters.factory import get_adapter_type_names

        self.session, self.cast = session, cast
        self.layout = Layout(cast, session.adapter, schema)
        path = ((schema.database or "").lower(), schema.schema.lower())  # Spark has no databases.
        is_in_default = schema.database == session.adapter.config.credentials.database
        self.guard = Guard(get_adapter_type_names(session.adapter.type()), {path, path[is_in_default:]})
        self.compiled: dict[str, str | None] = {}
        self._settled: dict[str, str | None] = {}  # The seeds and views that need no second build, with their SQL.

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        with self._guarded(is_users=False):
            return self.session.call(macro, self._with_macros, **arguments)

    def run(self, full_refresh: bool = False) -> MacroError | None:
        """Builds the cast as `dbt build` would, without tests. Gives the error at which it stopped, if any."""
        manifest = self.layout.manifest(self.session.graph.manifest)
        for unique_id, node in manifest.nodes.items():
            if node.is_ephemeral_model or (unique_id in self.cast.inputs and not is_stream(node)):
                continue
            if full_refresh and node.config.full_refresh is None and node.resource_type == "model":
                node.config.full_refresh = True
            try:
                self.build(node, manifest)
            except TidemarkError as error:
                return MacroError(f"{self.session.graph.name(node)}: {error}", getattr(error, "needs", None))
        return None

    def sql(self, unique_id: str) -> str:
        """The query that a build would give the model."""
        from dbt.compilation import Compiler

        manifest = self.layout.manifest(self.session.graph.manifest)
        node = manifest.nodes[unique_id]
        with self.session.connected(node), self._guarded(is_users=True):
            sql = Compiler(self.session.adapter.config).compile_node(node, manifest, write=False).compiled_code or ""
        self._check_query(sql, "")
        return sql

    def build(self, node: Node, manifest: Any) -> str | None:
        """Builds a node of one of the layout's manifests, and gives its result line."""
        from dbt.task.run import ModelRunner
        from dbt.task.seed import SeedRunner
        from dbt.task.snapshot import SnapshotRunner

        adapter = self.session.adapter
        kind = {"model": ModelRunner, "seed": SeedRunner, "snapshot": SnapshotRunner}[str(node.resource_type)]
        runner = kind(adapter.config, adapter, node, 1, 1)
        with self.session.connected(node):
            with self._guarded(is_users=True):
                node = runner.compile(manifest)
            sql = getattr(node, "compiled_code", None)
            if node.is_ephemeral_model or self._settled.get(node.unique_id, "") == sql:
                return None
            if sql and sql != self.compiled.get(node.unique_id):
                self._check_query(sql, node.config.get("sql_header") or "")
            self.compiled[node.unique_id] = sql
            if not is_stream(node):
                # Replacing a table or a view may drop the views over it, and dbt's cache would not know.
                adapter.cache.drop_schema(node.database, node.schema)
                self._unsettle_below(node.unique_id)
            with self._guarded(is_users=False):
                result = runner.run(node, manifest)
            if node.config.materialized == "incremental":  # dbt-spark caches it with no type, as if it were no table.
                adapter.cache.drop_schema(node.database, node.schema)
        if node.config.materialized in ("seed", "view"):
            self._settled[node.unique_id] = sql
        elif node.config.full_refresh:
            self._unsettle_below(node.unique_id)
        return str(result.message)

    @cached_property
    def _with_macros(self) -> Any:
        return self.layout.manifest(self.session.with_macros)

    def _unsettle_below(self, unique_id: str) -> None:
        below = {unique_id}
        for child, node in self.cast.nodes.items():  # Parents come first.
            if not is_source(node) and not below.isdisjoint(node.depends_on_nodes):
                below.add(child)
                self._settled.pop(child, None)

    @contextmanager
    def _guarded(self, is_users: bool) -> Iterator[None]:
        def watch(sql: str, send: "Send") -> object:
            if self.session.stopping.is_set():
                raise CancelledError
            self.guard.require_inside(sql, allows_blocks=not is_users)
            return send(sql)

        try:
            with self.session.watching(watch):
                yield
        except Exception as error:
            cause: BaseException | None = error
            while cause and not isinstance(cause, Refused):  # dbt wraps it, once or several times.
                cause = cause.__cause__
            if cause:
                raise cause from None
            raise

    def _check_query(self, sql: str, header: str) -> None:
        self.guard.require_inside(f"{header}\n;select\n{sql}")  # However it starts, it is run as a query.
        if self.cast.stored is not None:
            return
        real = self.guard.read_outside(sql)
        if real is None:
            real = self.call("_existing", paths=self.guard.dotted_names(sql))
        if real:
            raise Refused(
                f"it reads {'.'.join(real[0])} by name, and a test reads no real data. "
                "Read it through source() or ref()."
            )
