"""Shows the lint of portability each statement that dbt sends."""

from unittest import mock

import sqlglot
from dbt.adapters.sql import SQLConnectionManager


def lint_statements(lint):
    add_query = SQLConnectionManager.add_query

    def add_linted_query(manager, sql, *arguments, **options):
        # Trino gets the core's SQL as DuckDB does, and that of its claims would be taken for the core's.
        if manager.TYPE != "trino" and sqlglot.Dialect.get(manager.TYPE):
            lint.see(sql, manager.TYPE)
        return add_query(manager, sql, *arguments, **options)

    return mock.patch.object(SQLConnectionManager, "add_query", add_linted_query)
