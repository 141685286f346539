"""Runs dbt with the arguments given, and prints as its last line what that cost, in units that no machine changes."""

import json
import sys
from unittest import mock

import jinja2
from dbt.adapters.sql import SQLConnectionManager
from dbt.cli.main import dbtRunner

add_query, compile_template = SQLConnectionManager.add_query, jinja2.Environment.compile
costs = {"calls": 0, "characters": 0}


def counted_query(manager, sql, *arguments, **options):
    """A model's own statements count. Those with which dbt starts, begins and commits are the same for any model."""
    is_of_model = manager.get_thread_connection().name.startswith("model.")
    costs["calls"] += is_of_model and not sql.endswith(("BEGIN", "COMMIT"))
    return add_query(manager, sql, *arguments, **options)


def counted_compilation(environment, source, *arguments, **options):
    """dbt also compiles plain settings, such as paths, whose length depends on the machine."""
    costs["characters"] += len(source) if "{" in source else 0
    return compile_template(environment, source, *arguments, **options)


if __name__ == "__main__":
    with (
        mock.patch.object(SQLConnectionManager, "add_query", counted_query),
        mock.patch.object(jinja2.Environment, "compile", counted_compilation),
    ):
        outcome = dbtRunner().invoke(sys.argv[1:])
    print(json.dumps(costs))
    sys.exit(not outcome.success)
