"""A project on which histories are played: a stream of each kind, with a snapshot and a derived model."""

import functools
import os
from contextlib import ExitStack, contextmanager
from unittest import mock

from dbt.task.run import ModelRunner
from dbt.task.snapshot import SnapshotRunner
from dbt_common.clients import agate_helper
from dbt_common.context import set_invocation_context
from dbt_common.exceptions import DbtBaseException, DbtRuntimeError

from support.sources import SIGNED

ROW = (
    "seq bigint, id varchar, version integer, deleted boolean, colour varchar, amount integer, day timestamp, "
    "part integer, wiped boolean"
)
MANIFEST = "seq bigint, extracted_at timestamp, expected_rows integer, unreadable_rows integer"
TABLES = {
    "source": ROW,
    "given": ROW,
    "bounds": "retained_from bigint, complete_to bigint",
    "topic_bounds": "part integer, retained_from bigint, complete_to bigint",
    "manifest": MANIFEST,
    "parts_manifest": f"{MANIFEST}, colour varchar",
}
WINDOWS = {
    "log": "{{ tidemark.in_window('seq') }}",
    "bounded_log": "{{ tidemark.in_window('seq', bounds=source('raw', 'bounds')) }}",
    "listed_copies": "{{ tidemark.in_window('seq', manifest=source('raw', 'manifest')) }}",
    "topic": "{{ tidemark.in_window('seq', partition='part') }}",
    "bounded_topic": "{{ tidemark.in_window('seq', partition='part', bounds=source('raw', 'topic_bounds')) }}",
    "sites": "{{ tidemark.in_window('seq', partition='part') }}",
    "listed_parts": "{{ tidemark.in_window('seq', manifest=source('raw', 'parts_manifest')) }}",
    "numbered_copies": "{{ tidemark.in_window('seq') }}",
    "overwritten_copy": "true",
}
SNAPSHOT = "{% snapshot STREAM_history %}{{ tidemark.bitemporal(ref('STREAM')) }}{% endsnapshot %}"
TOTALS = """
{{ config(materialized='incremental', meta={'tidemark': {'trust_on': true}}) }}
select colour, count(*) as items, sum(amount) as amount
from {{ tidemark.active(ref('STREAM')) }} as live
where {{ tidemark.in_changed_groups(ref('STREAM'), 'colour') }}
group by colour
"""


class Bench:
    """Parses once, and then hands nodes straight to dbt's runners: a dbt command costs more than a whole history."""

    def __init__(self, project):
        self.project = project
        project.write("models/raw.yml", {"sources": [{"name": "raw", "tables": [{"name": name} for name in TABLES]}]})
        for name, window in WINDOWS.items():
            query = f"select * from {{{{ source('raw', 'source') }}}} where {window}"
            project.stream(name, query, {}, key=["part", "id"] if name == "sites" else "id")
            project.write(f"snapshots/{name}_history.sql", SNAPSHOT.replace("STREAM", name))
            project.write(f"models/{name}_totals.sql", TOTALS.replace("STREAM", name))
        for name, columns in TABLES.items():
            project.sql(f"create table raw.{name} ({columns})")

    @contextmanager
    def opened(self):
        self.project.dbt("run", "--select", "tag:nothing")  # Leaves dbt's flags as they are during a run.
        set_invocation_context(os.environ)
        with self.project.parsed().connect() as self.warehouse, _without_overheads():
            self.adapter, self.manifest = self.warehouse.adapter, self.project.parsed().manifest
            if self.project.engine.name == "duckdb":
                self.sql("set threads = 1")
            yield self

    def start(self, name, settings):
        """Empties the warehouse, and gives the stream `name` these settings."""
        self.name = name
        self.sql("drop schema if exists analytics cascade; create schema analytics")
        self.node = self.manifest.nodes[f"model.user.{name}"]
        self._cache([])
        self.node.config.meta = {"tidemark": settings}
        self.manifest.flat_graph["nodes"][self.node.unique_id]["config"]["meta"] = self.node.config.meta

    def sql(self, statement):
        with self._transaction():
            _, cursor = self.adapter.connections.add_query(statement)
            rows = cursor.fetchall() if cursor.description else []
            self.warehouse.commit()
        return rows

    def fill(self, table, rows):
        """Makes `rows`, tuples of SQL literals, the content of a raw table."""
        values = ", ".join(f"({', '.join(row)})" for row in rows)
        self.sql(f"delete from raw.{table}" + (f"; insert into raw.{table} values {values}" if values else ""))

    def macro(self, name, /, **arguments):
        with self._transaction():
            return self.warehouse.call(name, **arguments)

    def operate(self, operation, **arguments):
        return self.macro(operation, stream=self.name, **SIGNED, **arguments)

    def run(self, full_refresh=False):
        self.node.config.full_refresh = full_refresh
        self._build(ModelRunner, self.node)

    def run_followers(self):
        self._build(SnapshotRunner, self.manifest.nodes[f"snapshot.user.{self.name}_history"])
        self._build(ModelRunner, self.manifest.nodes[f"model.user.{self.name}_totals"])

    def interrupted_run(self):
        execute = self.adapter.connections.execute

        def fail_at_journal(sql, *arguments, **options):
            if sql.split()[:2] == ["insert", "into"] and "__journal" in sql.split()[2]:
                raise DbtRuntimeError("tidemark: the test cut this run short")
            return execute(sql, *arguments, **options)

        with mock.patch.object(self.adapter.connections, "execute", fail_at_journal):
            self.run()

    def _build(self, runner_class, node):
        runner = runner_class(self.adapter.config, self.adapter, node, 1, 1)
        try:
            with self._transaction():
                runner.execute(runner.compile(self.manifest), self.manifest)
        except DbtBaseException:
            self._cache(self.adapter.list_relations_without_caching(self._schema()))
            raise

    def _schema(self):
        return self.adapter.Relation.create(database=self.node.database, schema=self.node.schema)

    def _cache(self, relations):
        """Tells dbt what the schema holds, as it finds out at the start of a command."""
        self.adapter.cache.clear()
        self.adapter.cache.add_schema(self.node.database, self.node.schema)
        for relation in relations:
            self.adapter.cache.add(relation)

    @contextmanager
    def _transaction(self):
        """Loses what was not committed, as the end of a command does."""
        try:
            yield
        finally:
            self.adapter.connections.rollback_if_open()


@contextmanager
def _without_overheads():
    """Spares dbt much of its time: debug events, and work that it repeats for each statement and each macro."""
    build_type_tester = functools.cache(agate_helper.build_type_tester)
    replacements = {
        "dbt_common.events.event_manager.EventManager.fire_event": lambda *_, **__: None,
        "dbt_common.events.base_types.BaseEvent.__init__": lambda *_, **__: None,
        "dbt_common.exceptions.base.env_secrets": list,
        "jinja2.sandbox.SandboxedEnvironment.is_safe_attribute": lambda *_: True,
        "dbt_common.clients.agate_helper.empty_table": functools.cache(agate_helper.empty_table),
        "dbt_common.clients.agate_helper.build_type_tester": (
            lambda columns, **options: build_type_tester(frozenset(columns), **options)
        ),
    }
    with ExitStack() as stack:
        for target, replacement in replacements.items():
            stack.enter_context(mock.patch(target, replacement))
        yield


@functools.cache
def shared_bench(new_project, engine_name):
    return Bench(new_project(engine_name))
