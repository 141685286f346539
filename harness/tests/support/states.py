"""Everything that is stored, as a value to compare; and a copy of a database to go back to."""

import re
import shutil
from datetime import datetime

from support.faults import wait_until

# These differ between two runs that did the same.
INCIDENTAL_COLUMNS = {"run_id", "landed_at", "dbt_scd_id", "_tidemark_belief"}
TIME_IN_DERIVED_POSITION = re.compile(r'(?<=\d), "\d{4}-\d\d-\d\dT[\d:.]+Z"\]')
TABLES = """
    select table_schema || '.' || table_name from information_schema.tables
    where table_schema in ('analytics', 'landed') and table_name <> 'tidemark_receipts'
        and strpos(table_name, '__audit') = 0 and strpos(table_name, '__failing') = 0
"""


def read_tables(cursor):
    """The columns and rows of each table that Tidemark writes, but for its receipts, audits and marks of failure."""
    cursor.execute(TABLES)
    tables = {}
    for (table,) in cursor.fetchall():
        cursor.execute(f"select * from {table}")
        tables[table] = [column[0] for column in cursor.description], cursor.fetchall()
    return tables


def comparable(tables):
    """Sorted rows by table, in which the time when a batch was recorded is replaced by that batch's name."""
    batch_at = {
        row[columns.index("recorded_at")]: f"when {table} had batch {row[columns.index('batch')]}"
        for table, (columns, rows) in tables.items()
        if table.endswith("__batches")
        for row in rows
    }

    def timeless(value):
        if isinstance(value, datetime):
            return batch_at.get(value, value)
        return TIME_IN_DERIVED_POSITION.sub("]", value) if isinstance(value, str) else value

    def record(columns, row):
        left_out = {"salt", "digest"} if "salt" in columns else INCIDENTAL_COLUMNS
        return {name: timeless(value) for name, value in zip(columns, row, strict=True) if name not in left_out}

    return {
        table: sorted((record(columns, row) for row in rows), key=repr) for table, (columns, rows) in tables.items()
    }


def stored_state(project):
    with project.engine.cursor() as cursor:
        return comparable(read_tables(cursor))


def wait_until_alone(project):
    """A killed client's server process may live on for a moment, and even finish a commit."""
    others = """
        select count(*) from pg_stat_activity
        where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()
    """
    if project.engine.name == "postgres":
        wait_until(lambda: not project.value(others), "the other connections have ended")


class Backup:
    def __init__(self, engine):
        self._engine = engine
        if engine.name == "duckdb":
            shutil.copy(engine.path, engine.path.with_suffix(".backup"))
        else:
            with engine.cursor("postgres") as cursor:
                cursor.execute(f"create database {engine.database}_backup template {engine.database}")

    def restore(self):
        engine = self._engine
        if engine.name == "duckdb":
            engine.path.with_suffix(".duckdb.wal").unlink(missing_ok=True)
            shutil.copy(engine.path.with_suffix(".backup"), engine.path)
        else:
            with engine.cursor("postgres") as cursor:
                cursor.execute(f"drop database {engine.database} with (force)")
                cursor.execute(f"create database {engine.database} template {engine.database}_backup")
