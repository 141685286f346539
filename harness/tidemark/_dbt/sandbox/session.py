"""One dbt invocation, in whose threads the scratch schemas are made, built in and dropped."""

import contextvars
import secrets
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from tidemark._dbt import Project
from tidemark._dbt.errors import macro_errors
from tidemark._dbt.sandbox.graph import Cast, Graph, Node, with_only
from tidemark._dbt.sandbox.scratch import Scratch
from tidemark._dbt.surface import Macro, with_command_macros
from tidemark._dbt.warehouse import Warehouse
from tidemark._errors import MacroError, TidemarkError
from tidemark._interrupts import deferred_interrupts, on_interrupt
from tidemark._terminal import warn

Item = TypeVar("Item")
Result = TypeVar("Result")
Send = Callable[[str], object]
Watcher = Callable[..., object]  # Of `sql` and `send`. It returns what `send` does.


class Session:
    def __init__(self, adapter: Any, manifest: Any) -> None:
        self.adapter, self.graph = adapter, Graph(manifest)
        self.stopping = threading.Event()
        self._pool = ThreadPoolExecutor(adapter.config.threads)
        self._futures: list[Future[Any]] = []
        self._undropped: set[Any] = set()
        self.with_macros = with_command_macros(manifest)
        self._thread = threading.local()
        self.calls, self._counting = 0, threading.Lock()

        # All of an adapter's SQL passes through one method. dbt-bigquery has only the second.
        door = "add_query" if hasattr(adapter.connections, "add_query") else "raw_execute"
        self._send = getattr(adapter.connections, door)
        setattr(adapter.connections, door, self._send_watched)

    @contextmanager
    def connected(self, node: Node = None) -> Iterator[None]:
        """On this thread's connection, which the outermost block closes. What is not committed is rolled back."""
        is_outermost = not getattr(self._thread, "is_connected", False)
        name = node.unique_id if node else "tidemark"
        with macro_errors(), self.adapter.connection_named(name, node) if is_outermost else nullcontext():
            self._thread.is_connected = True
            try:
                yield
            finally:
                self._thread.is_connected = not is_outermost
                if not is_outermost:
                    self.adapter.connections.rollback_if_open()

    def call(self, macro: Macro, manifest: Any = None, /, **arguments: Any) -> Any:
        """Calls a macro, which sees only the nodes of `manifest`, and commits."""
        warehouse = Warehouse(self.adapter, manifest or with_only(self.with_macros, {}))
        with self.connected():
            result = warehouse.call(macro, **arguments)
            if self.adapter.connections.get_thread_connection().transaction_open:
                warehouse.commit()
            return result

    @contextmanager
    def scratch(self, cast: Cast, prefix: str = "tidemark_test") -> Iterator[Scratch]:
        schema = self._schema(self.adapter.config.credentials.database, f"{prefix}_{secrets.token_hex(6)}")
        self._undropped.add(schema)
        try:
            self.call("_create_scratch", schema=schema)
        except MacroError as error:
            if not self.stopping.is_set():
                self._undropped.discard(schema)
            raise TidemarkError(f"cannot make the scratch schema {schema}: {error}") from error
        try:
            yield Scratch(self, cast, schema)
        finally:
            self._drop(schema)

    @contextmanager
    def temporary_scratch(self, cast: Cast, prefix: str) -> Iterator[Scratch]:
        """Where the engine can, it goes with this thread's connection, and takes no right to create schemas."""
        with self.connected():
            place = self.call("_temporary_schema", name=f"{prefix}_{secrets.token_hex(6)}")
            if place:
                yield Scratch(self, cast, self._schema(**place))
            else:
                with self.scratch(cast, prefix) as scratch:
                    yield scratch

    def _schema(self, database: str, schema: str) -> Any:
        return self.adapter.Relation.create(database, schema, quote_policy=self.adapter.config.quoting)

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Works in the profile's threads. An interrupt reaches none of them, so it tears no connection."""
        with deferred_interrupts():
            futures = [self._pool.submit(contextvars.copy_context().run, work, item) for item in items]
            self._futures = [future for future in self._futures if not future.done()] + futures
        return map(_result, futures)

    @contextmanager
    def hearing_warnings(self) -> Iterator[list[str]]:
        """Collects those that macros give."""
        from dbt_common.events.event_manager_client import get_event_manager

        def hear(event: Any) -> None:
            if event.info.name == "JinjaLogWarning":
                warnings.append(event.data.msg)

        warnings: list[str] = []
        get_event_manager().add_callback(hear)
        try:
            yield warnings
        finally:
            get_event_manager().callbacks.remove(hear)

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
        """Hands `watcher` the SQL of each call of this thread, with the function that sends it on."""
        outer = getattr(self._thread, "watchers", [])
        self._thread.watchers = [*outer, watcher]
        try:
            yield
        finally:
            self._thread.watchers = outer

    def _send_watched(self, sql: str, *arguments: Any, **options: Any) -> Any:
        def send_counted(sql: str) -> object:
            with self._counting:
                self.calls += 1
            return self._send(sql, *arguments, **options)

        send: Send = send_counted
        for watcher in getattr(self._thread, "watchers", []):
            send = partial(watcher, send=send)
        return send(sql)


def _result(future: Future[Result]) -> Result:
    with deferred_interrupts() as received:
        while not (received or future.done()):
            wait([future], timeout=0.1)
    return future.result()


def _allow_warnings(_event: object) -> None:
    """A hold warns, and is an answer here. No flag undoes a project's `warn_error`, so this does once dbt has begun."""
    from dbt_common.events import functions
    from dbt_common.helper_types import WarnErrorOptionsV2

    functions.WARN_ERROR, functions.WARN_ERROR_OPTIONS = False, WarnErrorOptionsV2()


@contextmanager
def open_session(project: Project, nodes: dict[str, Node] | None = None) -> Iterator[Session]:
    """On the project's profile and macros. Any `nodes` take the place of its own, and of its defaults."""
    manifest = with_only(project.manifest, nodes) if nodes else project.manifest
    with project.keeping_open(), tempfile.TemporaryDirectory() as target, on_interrupt(signal.default_int_handler):
        with project.connect():  # Says so if the warehouse is out of reach.
            pass
        # A run of nothing leaves dbt set up for one.
        flags = ["--target-path", target, "--no-write-json", "--log-level-file", "none", "--no-empty"]
        with project.after(["run", *flags], with_only(manifest, {}), _allow_warnings) as adapter:
            # Streams are judged here as in production, even on a disposable target.
            adapter.config.cli_vars |= {"_tidemark_is_sandboxed": True} | ({"tidemark_defaults": {}} if nodes else {})
            session = Session(adapter, manifest)
            try:
                for node in (nodes or {}).values():
                    if node.resource_type == "snapshot":  # As `bitemporal` does while dbt parses.
                        node.config.extra.update(session.call("_engine")["snapshot_config"])
                yield session
            finally:
                with on_interrupt(signal.SIG_IGN):
                    session.close()
