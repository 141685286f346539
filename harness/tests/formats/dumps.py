"""A warehouse as plain SQL, and the project that it belongs to."""

import re
import shutil
import subprocess
from operator import itemgetter
from pathlib import Path

HERE = Path(__file__).parent
DATABASE = "$DATABASE"  # Stands for the database's name, which a stream's saved query holds.
TABLES = """
    select table_schema || '.' || table_name from information_schema.tables
    where table_schema in ('raw', 'analytics') order by 1
"""


def dump_file(version, engine):
    return HERE / f"format_{version}.{engine.name}.sql"


def add_models(project, version):
    shutil.copytree(HERE / "project", project.folder, dirs_exist_ok=True)
    for later in range(2, version + 1):
        for model in HERE.glob(f"since_format_{later}/*.sql"):
            project.write(f"models/{model.name}", model.read_text())


def load(project, version):
    add_models(project, version)
    dumped = dump_file(version, project.engine).read_text()
    project.sql(dumped.replace(DATABASE, project.value("select current_database()")))


def assert_only_upgraded(stream, before, after):
    """Between two stored states, the stream's tombstones have moved, its ledger says so, and nothing else is new."""
    table = f"analytics.{stream}"
    assert after[table] == [row for row in before[table] if not row["_tidemark_deleted"]]
    assert after[f"{table}__tombstones"] == [row for row in before[table] if row["_tidemark_deleted"]]
    assert after[f"{table}__journal"] == before[f"{table}__journal"]

    earlier = sorted(before[f"{table}__batches"], key=itemgetter("batch"))
    *kept, added = sorted(after[f"{table}__batches"], key=itemgetter("batch"))
    assert [{name: row[name] for name in earlier[0]} for row in kept] == earlier
    standing = itemgetter("cursor_to", "held_to", "held_batch", "incident")
    assert (added["outcome"], added["format_version"], standing(added)) == ("upgraded", 3, standing(earlier[-1]))


def dump(project):
    statements = ["create schema if not exists raw;", "create schema analytics;", *_definitions(project)]
    for (table,) in project.sql(TABLES):
        if records := project.records(f"select * from {table}"):
            rows = [f"({', '.join(map(_literal, record.values()))})" for record in records]
            statements.append(f"insert into {table} values\n" + ",\n".join(rows) + ";")
    text = "\n\n".join(statements) + "\n"
    return text.replace(project.value("select current_database()"), DATABASE)


def _literal(value):
    return "null" if value is None else "'" + str(value).replace("'", "''") + "'"


def _definitions(project):
    engine = project.engine
    if engine.name == "duckdb":
        return [sql for (sql,) in project.sql("select sql from duckdb_tables() order by schema_name, table_name")]
    address = " ".join(f"{name}={value}" for name, value in engine.address().items())
    dumped = subprocess.check_output([engine.server.binaries / "pg_dump", "--schema-only", "--no-owner", address])
    statements = re.findall(r"^(?:CREATE (?!SCHEMA)|ALTER )[^;]*;", dumped.decode(), re.MULTILINE)
    return [" ".join(statement.split()) for statement in statements]
