"""One dbt invocation, which every scenario shares. Each builds its nodes with dbt's own runners, in its own schema."""

import contextvars
import dataclasses
import secrets
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from tidemark._dbt import Project
from tidemark._dbt.errors import plain_message
from tidemark._dbt.sandbox import guard
from tidemark._dbt.sandbox.graph import Cast, Graph, Layout, Node, is_source, is_stream
from tidemark._dbt.surface import Macro, with_command_macros
from tidemark._dbt.warehouse import Warehouse
from tidemark._errors import MacroError, TidemarkError
from tidemark._interrupts import deferred_interrupts, on_interrupt
from tidemark._terminal import warn

Item = TypeVar("Item")
Result = TypeVar("Result")
Watcher = Callable[[str, Callable[[str], object]], None]

_LOOKUPS = ("_ref_lookup", "_source_lookup", "_disabled_lookup")
_ABOVE_THE_MODELS = ("exposures", "metrics", "semantic_models", "saved_queries", "unit_tests", "disabled")


class Session:
    def __init__(self, adapter: Any, manifest: Any) -> None:
        self.adapter, self.graph = adapter, Graph(manifest)
        self.stopping = threading.Event()
        self._pool = ThreadPoolExecutor(adapter.config.threads)
        self._futures: list[Future[Any]] = []
        self._undropped: set[Any] = set()
        self.with_macros = with_command_macros(manifest)
        self._thread = threading.local()

        # Every statement of a SQL adapter passes here.
        self._send = adapter.connections.add_query
        adapter.connections.add_query = self._send_watched

    def call(self, macro: Macro, nodes: dict[str, Node] | None = None, /, **arguments: Any) -> Any:
        """Calls a macro, which sees only these nodes, and commits."""
        from dbt_common.exceptions import DbtBaseException

        warehouse = Warehouse(self.adapter, with_only(self.with_macros, nodes or {}))
        try:
            with self.adapter.connection_named("tidemark"):
                result = warehouse.call(macro, **arguments)
                if self.adapter.connections.get_thread_connection().transaction_open:
                    warehouse.commit()
                return result
        except DbtBaseException as error:
            raise MacroError(plain_message(error)) from error

    @contextmanager
    def scratch(self, cast: Cast) -> Iterator["Scratch"]:
        scratch = Scratch(self, cast)
        schema = scratch.layout.relation(next(iter(cast.nodes))).without_identifier()
        self._undropped.add(schema)
        try:
            self.call("_create_scratch", schema=schema)
        except MacroError as error:
            if not self.stopping.is_set():
                self._undropped.discard(schema)
            raise TidemarkError(f"cannot make the scratch schema {schema}: {error}") from error
        try:
            yield scratch
        finally:
            self._drop(schema)

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Works in the profile's threads. An interrupt reaches none of them, so it tears no connection."""
        with deferred_interrupts():
            futures = [self._pool.submit(contextvars.copy_context().run, work, item) for item in items]
            self._futures = [future for future in self._futures if not future.done()] + futures
        return map(_result, futures)

    def start_invocation(self) -> None:
        from dbt_common.invocation import reset_invocation_id

        reset_invocation_id()

    def close(self) -> None:
        """Stops what is under way, and drops every scratch schema that is left."""
        self.stopping.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        # Again and again, since a statement that is just about to start misses a cancellation.
        while (running := [future for future in self._futures if not future.done()]) and self.adapter.is_cancelable():
            with suppress(Exception), self.adapter.connection_named("tidemark"):  # Each driver raises its own kinds.
                self.adapter.cancel_open_connections()
            wait(running, timeout=1)
        self._pool.shutdown()
        for schema in list(self._undropped):
            if error := self._drop(schema):
                warn(f"the scratch schema {schema} is left. Drop it yourself. {error}")

    def _drop(self, schema: Any) -> MacroError | None:
        try:
            self.call("_drop_scratch", schema=schema)
        except MacroError as error:
            return error
        self._undropped.discard(schema)
        return None

    @contextmanager
    def watching(self, watcher: Watcher) -> Iterator[None]:
        """Shows `watcher` each statement of this thread before it is sent, with a way to send another unseen."""
        outer = getattr(self._thread, "watchers", [])
        self._thread.watchers = [watcher, *outer]
        try:
            yield
        finally:
            self._thread.watchers = outer

    def _send_watched(self, sql: str, *arguments: Any, **options: Any) -> Any:
        for watcher in getattr(self._thread, "watchers", []):
            watcher(sql, lambda other: self._send(other, *arguments, **options))
        return self._send(sql, *arguments, **options)


class Scratch:
    """A cast in a schema of its own."""

    def __init__(self, session: Session, cast: Cast) -> None:
        self.session, self.cast = session, cast
        self.schema = f"tidemark_test_{secrets.token_hex(6)}"
        self.layout = Layout(cast, session.adapter, self.schema)
        self._nodes = self.layout.nodes()
        self.compiled: dict[str, str | None] = {}
        self._settled: dict[str, str | None] = {}  # The seeds and views that need no second build, with their SQL.

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        return self.session.call(macro, self._nodes, **arguments)

    def run(self, full_refresh: bool = False) -> str | None:
        """Builds the cast as `dbt build` would, without tests. Gives the error at which it stopped, if any."""
        from dbt_common.exceptions import DbtBaseException

        manifest = with_only(self.session.graph.manifest, self.layout.nodes())
        for unique_id, node in manifest.nodes.items():
            if node.is_ephemeral_model or (unique_id in self.cast.inputs and not is_stream(node)):
                continue
            if full_refresh and node.config.full_refresh is None and node.resource_type == "model":
                node.config.full_refresh = True
            try:
                with self.session.adapter.connection_named(unique_id, node), self.session.watching(self._stay_inside):
                    self._build(node, manifest)
            except (DbtBaseException, TidemarkError) as error:
                return f"{self.session.graph.name(node)}: {plain_message(error)}"
        return None

    def _build(self, node: Node, manifest: Any) -> None:
        from dbt.task.run import ModelRunner
        from dbt.task.seed import SeedRunner
        from dbt.task.snapshot import SnapshotRunner

        adapter = self.session.adapter
        kind = {"model": ModelRunner, "seed": SeedRunner, "snapshot": SnapshotRunner}[str(node.resource_type)]
        runner = kind(adapter.config, adapter, node, 1, 1)
        with self.session.watching(_only_read):
            node = runner.compile(manifest)
        sql = self.compiled[node.unique_id] = getattr(node, "compiled_code", None)
        if self._settled.get(node.unique_id, "") == sql:
            return

        _only_read(node.config.get("sql_header") or "")
        self._refuse_real_tables(sql or "")
        if not is_stream(node):
            # Replacing a table or a view may drop the views over it, and dbt's cache would not know.
            adapter.cache.drop_schema(node.database, node.schema)
            self._unsettle_below(node.unique_id)
        runner.run(node, manifest)
        if node.config.materialized in ("seed", "view"):
            self._settled[node.unique_id] = sql
        elif node.config.full_refresh:
            self._unsettle_below(node.unique_id)

    def _unsettle_below(self, unique_id: str) -> None:
        for child, node in self._nodes.items():
            if not is_source(node) and unique_id in node.depends_on_nodes:
                self._settled.pop(child, None)
                self._unsettle_below(child)

    def _stay_inside(self, sql: str, _send: object) -> None:
        if self.session.stopping.is_set():
            raise CancelledError
        for parts in guard.written_tables(sql):
            if guard.is_outside(parts, self.schema):
                raise TidemarkError(f"tidemark: it would write to {'.'.join(parts)}, outside the scratch schema.")

    def _refuse_real_tables(self, sql: str) -> None:
        named = [parts for parts in guard.tables_named(sql) if guard.is_outside(parts, self.schema)]
        warehouse = Warehouse(self.session.adapter, self.session.with_macros)
        if named and (real := warehouse.call("_first_existing", paths=named)):
            raise TidemarkError(
                f"it reads {real} by name, and a test reads no real data. Read it through source() or ref()."
            )


def _result(future: Future[Result]) -> Result:
    with deferred_interrupts() as received:
        while not (received or future.done()):
            wait([future], timeout=0.1)
    return future.result()


def _only_read(sql: str, _send: object = None) -> None:
    if guard.does_more_than_read(sql):
        raise TidemarkError(
            f"tidemark: its Jinja or sql_header runs `{' '.join(sql.split())[:80]}`, which could change real data. "
            "Move that into a hook, which a test skips."
        )


def with_only(manifest: Any, nodes: dict[str, Node]) -> Any:
    """The same macros with other nodes. No ref() can then lead to a real table."""
    manifest.get_macros_by_name(), manifest.get_macros_by_package()  # Indexed once, for all that are made from it.
    narrowed = dataclasses.replace(
        manifest,
        nodes={unique_id: node for unique_id, node in nodes.items() if not is_source(node)},
        sources={unique_id: node for unique_id, node in nodes.items() if is_source(node)},
        **{name: {} for name in _ABOVE_THE_MODELS},
        **dict.fromkeys(_LOOKUPS),
    )
    narrowed.build_flat_graph()
    return narrowed


@contextmanager
def open_session(project: Project, nodes: dict[str, Node] | None = None) -> Iterator[Session]:
    """On the project's profile and macros. Any `nodes` take the place of its own."""
    manifest = with_only(project.manifest, nodes) if nodes else project.manifest
    with project.keeping_open(), tempfile.TemporaryDirectory() as target, on_interrupt(signal.default_int_handler):
        with project.connect():  # Says so if the warehouse is out of reach.
            pass
        # A run of nothing leaves dbt set up for one. A hold warns, and a scenario may expect that.
        flags = ["--target-path", target, "--no-write-json", "--log-level-file", "none", "--no-empty"]
        with project.after(["run", *flags, "--warn-error-options", "{}"], with_only(manifest, {})) as adapter:
            session = Session(adapter, manifest)
            try:
                yield session
            finally:
                with on_interrupt(signal.SIG_IGN):
                    session.close()
