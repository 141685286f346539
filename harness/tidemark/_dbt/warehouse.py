"""Calling the package's macros through dbt's adapter."""

from functools import cached_property
from typing import Any

from tidemark._dbt.surface import Macro

Report = dict[str, Any]  # What a macro has found out.


class Warehouse:
    """The macros on this thread's connection. What is not committed when that closes is rolled back."""

    def __init__(self, adapter: Any, manifest: Any) -> None:
        self.adapter = adapter
        self._manifest = manifest

    def call(self, macro: Macro, /, **arguments: Any) -> Any:
        """Runs one of the package's macros, as `dbt run-operation` would, and gives what it returns."""
        with self.adapter.connections.exception_handler(f"macro {macro}"):
            return self.ask(macro, **arguments)

    def ask(self, macro: Macro, /, **arguments: Any) -> Any:
        """For a macro that needs no connection, so that none is rolled back after an error."""
        context = self._context
        own_names = set(context)
        try:
            return context["tidemark"][macro](**arguments)
        finally:
            for name in context.keys() - own_names:  # What a macro keeps in `_memory` is for that call alone.
                del context[name]

    def commit(self) -> None:
        self.adapter.commit_if_has_connection()

    @cached_property
    def _context(self) -> Any:
        """Made once, since that takes longer than most calls. Any macro of the package can stand for the others."""
        from dbt.context.providers import generate_runtime_macro_context

        macro = self._manifest.macros["macro.tidemark._engine"]
        return generate_runtime_macro_context(macro, self.adapter.config, self._manifest, "tidemark")
