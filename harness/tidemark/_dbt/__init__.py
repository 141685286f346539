"""The only code that imports dbt. It does so late, so that `--help` does not wait for it."""

from tidemark._dbt.dbt2 import project_for
from tidemark._dbt.errors import macro_errors, plain_message
from tidemark._dbt.options import DbtOptions
from tidemark._dbt.project import EventHandler, Project
from tidemark._dbt.surface import Macro
from tidemark._dbt.warehouse import Report, Warehouse

__all__ = [
    "DbtOptions",
    "EventHandler",
    "Macro",
    "Project",
    "Report",
    "Warehouse",
    "macro_errors",
    "plain_message",
    "project_for",
]
