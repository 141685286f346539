"""The user's dbt project, driven in this process."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tidemark._dbt.errors import macro_errors, plain_message
from tidemark._dbt.options import DbtOptions
from tidemark._dbt.surface import Macro, release_in, require_same_release, with_command_macros
from tidemark._dbt.warehouse import Warehouse
from tidemark._errors import TidemarkError
from tidemark._terminal import warn

LOCK_WAIT_SECONDS = 10.0
_ROOT_FILES = ("dbt_project.yml", "vars.yml", "packages.yml", "dependencies.yml", "package-lock.yml", ".dbtignore")
LOCKED_FILE = re.compile(r"Could not set lock on file|being used by another process")
_MISSING_ADAPTER = re.compile(r"Could not find adapter type (bigquery|postgres|snowflake|spark|trino)")

EventHandler = Callable[[Any], None]


class Project:
    _last_invoked: "Project | None" = None

    def __init__(self, options: DbtOptions) -> None:
        if not has_dbt_1():
            raise TidemarkError(
                "this command needs dbt-core 1.11 or 1.12, which this Python environment lacks; it cannot use dbt 2. "
                "Install Tidemark in an environment of its own, which can share a warehouse with dbt 2. "
                "With dbt 2 alone, use `dbt build`, `tidemark status`, and the commands that change a stream."
            )
        self.options = options
        self._keeps_open = self._is_supported = False
        self._warehouse: Warehouse | None = None

    @cached_property
    def manifest(self) -> Any:
        manifest = self._invoke(["parse", "--no-write-json"], None).result
        require_same_release(release_in(manifest))
        return manifest

    def invoke(self, arguments: Sequence[str], on_event: EventHandler | None = None) -> Any:
        """Runs a dbt command on the parsed project. A node that fails is in the result; anything else is raised."""
        for node in self.manifest.nodes.values():
            # dbt compiles in place, and would not put ephemeral models into the same node twice.
            if getattr(node, "extra_ctes_injected", False):
                node.extra_ctes, node.extra_ctes_injected, node.compiled = [], False, False
        outcome = self._invoke(arguments, self.manifest, on_event).result
        if hasattr(outcome, "results"):
            outcome.results = [result for result in outcome.results if not _is_own_hook(result)]
        return outcome

    def run(self, arguments: Sequence[str]) -> dict[str, str]:
        """Runs models, and gives the error of each that did not succeed, by its name."""
        results = self.invoke(["run", *arguments]).results
        return {result.node.name: plain_message(result.message) for result in results if result.status != "success"}

    def compile(self, selector: str, unique_id: str) -> str:
        """The SQL of one of the selected nodes."""
        results = self.invoke(["compile", "--select", selector, "--indirect-selection", "empty", "--no-write-json"])
        return str(next(result.node.compiled_code for result in results if result.node.unique_id == unique_id))

    @contextmanager
    def after(self, arguments: Sequence[str], manifest: Any, on_event: EventHandler) -> Iterator[Any]:
        """Runs a dbt command on another manifest, and lends out the adapter as that command has set it up."""
        self._invoke(arguments, manifest, on_event)
        adapter = self._adapter()
        try:
            yield adapter
        finally:
            Project._last_invoked = None
            adapter.cleanup_connections()

    @property
    def root(self) -> Path:
        return Path(self._adapter().config.project_root)

    def source_paths(self) -> list[Path]:
        """The files and folders that dbt parses the project from, packages aside."""
        config = self._adapter().config
        folders = [*config.all_source_paths, *config.test_paths]
        return [self.root / path for path in (*_ROOT_FILES, *folders)]

    def ignores(self, path: str) -> bool:
        """Whether .dbtignore keeps dbt from reading this path."""
        from dbt.parser.read_files import generate_dbt_ignore_spec

        ignored = generate_dbt_ignore_spec(str(self.root))
        return bool(ignored and ignored.match_file(path))

    @property
    def invocation_id(self) -> str:
        """That of dbt's last command."""
        from dbt_common.invocation import get_invocation_id

        return str(get_invocation_id())

    def streams(self) -> list[str]:
        """The names of the selected streams."""
        selected = self.selected
        return sorted(name for node, name in self.stream_names.items() if selected is None or node in selected)

    def stream(self, name: str) -> str:
        """The name of the one selected stream that `name` means."""
        if self.selected is None:
            return name
        return self.stream_names[self._ask("_stream_node", name=name, selected=self.selected)["unique_id"]]

    def stream_id(self, name: str) -> str:
        return str(self._ask("_stream_node", name=name)["unique_id"])

    def apply_deferral(self) -> None:
        """Under --defer, tells each node where the earlier project has it, as dbt does only when it runs nodes."""
        from dbt.contracts.state import PreviousState
        from dbt_common.exceptions import DbtBaseException

        if not self.options.defer:
            return
        if not self.options.state:
            raise TidemarkError("--defer needs --state, the folder with production's manifest.json.")
        try:
            earlier = PreviousState(Path(self.options.state), Path("target"), self.root).manifest
        except DbtBaseException as error:
            raise TidemarkError(plain_message(error)) from error
        if earlier is None:
            raise TidemarkError(f"there is no manifest.json in {self.options.state}. Give --state production's.")
        for node, former in self._ask("_former_ids").items():
            if node not in earlier.nodes and (found := earlier.nodes.get(former)):
                earlier.nodes[node] = replace(found, alias=self.manifest.nodes[node].alias)
        self.manifest.merge_from_artifact(earlier)
        self._warehouse = None

    def apply_defaults(self) -> None:
        """Writes the project's defaults into each stream's meta.tidemark, for those who read its settings there."""
        for node, settings in self.stream_settings.items():
            self.manifest.nodes[node].config.meta["tidemark"] = settings

    @cached_property
    def stream_settings(self) -> dict[str, Any]:
        """By the id of its node, what the user has set for each stream, unchecked."""
        return dict(self._ask("_settings_by_stream"))

    def is_selected(self, unique_id: str) -> bool:
        return self.selected is None or unique_id in self.selected

    @cached_property
    def stream_names(self) -> dict[str, str]:
        """By the id of its node, a name that means each stream and no other."""
        return dict(self._ask("_stream_names"))

    @cached_property
    def selected(self) -> set[str] | None:
        """The ids of the selected nodes, or None if all are."""
        if not (selection := self.options.selection()):
            return None
        listing = ["ls", "--output", "json", "--output-keys", "unique_id", "--no-write-json"]
        listed, unmatched = self._list([*listing, *selection, *self.options.comparison()])
        # That nothing has changed since an earlier project is an answer, and no mistake.
        misspelt = [criterion for criterion in unmatched if "state:" not in criterion]
        if not listed and (misspelt or not self.options.state):
            raise TidemarkError(f"nothing matches {' '.join(selection)}. `dbt ls` lists the names.")
        for criterion in misspelt:
            warn(f"nothing matches {criterion}.")
        return {json.loads(line)["unique_id"] for line in listed}

    def _list(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        """What `dbt ls` prints, and the criteria that match nothing."""

        def on_event(event: Any) -> None:
            if event.info.name == "NoNodesForSelectionCriteria":
                unmatched.append(event.data.spec_raw)

        unmatched: list[str] = []
        return self.invoke(arguments, on_event), unmatched

    @contextmanager
    def connect(self) -> Iterator[Warehouse]:
        """Connects through the user's profile. A DuckDB file is free again afterwards."""
        if not self._is_supported:
            self._ask("_engine")  # Refuses an engine that it does not know, before anything connects to it.
            self._is_supported = True
        warehouse = self._current_warehouse()
        try:
            with macro_errors(), warehouse.adapter.connection_named("tidemark"):
                _open(warehouse.adapter)
                yield warehouse
        finally:
            self._release()

    @contextmanager
    def keeping_open(self) -> Iterator[None]:
        """Keeps a DuckDB file from one step to the next, so that no other process takes it in between."""
        outer, self._keeps_open = self._keeps_open, True
        try:
            yield
        finally:
            self._keeps_open = outer
            self._release()

    def _release(self) -> None:
        # dbt-duckdb keeps the file open, and so locked, until the process ends.
        if not self._keeps_open and (connections := sys.modules.get("dbt.adapters.duckdb.connections")):
            connections.DuckDBConnectionManager.close_all_connections()

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        with self.connect() as warehouse:
            return warehouse.call(macro, **arguments)

    def expect(self, macro: Macro, calls: Sequence[dict[str, Any]]) -> None:
        """Announces calls that only read. Where each call would start dbt anew, they then share one start."""

    def _ask(self, macro: Macro, /, **arguments: Any) -> Any:
        """Calls a macro that needs only the project, and no connection."""
        from dbt_common.exceptions import DbtBaseException

        try:
            return self._current_warehouse().ask(macro, **arguments)
        except DbtBaseException as error:
            raise TidemarkError(plain_message(error)) from error

    def _current_warehouse(self) -> Warehouse:
        """Each dbt command makes a new adapter."""
        adapter = self._adapter()
        if self._warehouse is None or self._warehouse.adapter is not adapter:
            self._warehouse = Warehouse(adapter, with_command_macros(self.manifest))
        return self._warehouse

    def _adapter(self) -> Any:
        from dbt.adapters.factory import get_adapter_by_type

        # dbt keeps one adapter for the whole process: that of its last command.
        manifest = self.manifest
        if Project._last_invoked is not self:
            self._invoke(["parse", "--no-write-json"], manifest)
        return get_adapter_by_type(manifest.metadata.adapter_type)

    def _invoke(self, arguments: Sequence[str], manifest: Any, on_event: EventHandler | None = None) -> Any:
        os.environ.setdefault("DBT_SEND_ANONYMOUS_USAGE_STATS", "false")
        from dbt.cli.main import dbtRunner

        Project._last_invoked = self
        runner = dbtRunner(manifest=manifest, callbacks=[on_event] if on_event else [])
        command = [*arguments, *self.options.flags(), "--log-level", "none", "--no-use-colors"]
        # dbt copies the process's arguments into its log and artifacts, and ours may hold a URL with a credential.
        own_arguments, sys.argv = sys.argv, ["dbt", *command]
        try:
            with _keeping_behavior_flags():
                outcome = runner.invoke(command)
        finally:
            sys.argv = own_arguments
            self._release()
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if adapter := _MISSING_ADAPTER.search(str(outcome.exception)):
            raise TidemarkError(
                f"the profile needs dbt-{adapter[1]}, which the command's own Python environment lacks. Install "
                f"Tidemark again with that extra, as in `pipx install --force '.[{adapter[1]}]'`."
            ) from outcome.exception
        if outcome.exception is not None:
            raise TidemarkError(plain_message(outcome.exception)) from outcome.exception
        return outcome


def _is_own_hook(result: Any) -> bool:
    """The package's on-run-end hook is none of the user's nodes, and is news only if it fails."""
    node = getattr(result, "node", None)
    return getattr(node, "unique_id", "").startswith("operation.tidemark.") and result.status == "success"


@cache
def has_dbt_1() -> bool:
    """dbt 2 is a program, and its package has nothing to import."""
    return bool(find_spec("dbt") and find_spec("dbt.task"))


def still_locked(path: str | None = None) -> TidemarkError:
    return TidemarkError(
        f"the DuckDB file {f'{path} ' if path else ''}is still open in another process after "
        f"{LOCK_WAIT_SECONDS:.0f} seconds. Close that process, or run again when it has finished."
    )


@contextmanager
def _keeping_behavior_flags() -> Iterator[None]:
    """Each dbt command adds its adapter's flags to a global list, and every later command pays 1 ms for each entry."""
    from dbt.adapters.base import impl

    flags = getattr(impl, "DEFAULT_BASE_BEHAVIOR_FLAGS", [])
    length = len(flags)
    try:
        yield
    finally:
        del flags[length:]


def _open(adapter: Any) -> None:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            adapter.connections.open(adapter.connections.get_thread_connection())
            return
        except Exception as error:  # Each driver raises its own kinds.
            if not LOCKED_FILE.search(str(error)):
                raise TidemarkError(f"cannot connect to the warehouse: {plain_message(error)}") from error
            if time.monotonic() > deadline:
                raise still_locked(adapter.config.credentials.path) from error
        time.sleep(0.2)
