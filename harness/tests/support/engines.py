"""An empty database on each engine: its dbt profile, and a connection of the test's own."""

import functools
import importlib.resources
import re
import uuid
from contextlib import closing, contextmanager, nullcontext
from datetime import date

import duckdb
import sqlparse

from support import spark
from support.dbt2 import OnDbt2
from support.project import UserProject

# Far from UTC, so that any dependence on the connection's zone shows in every test.
TIME_ZONE = "Asia/Kathmandu"


class Engine:
    """It is made from the fixture that `server_fixture` names, or without one from the project's folder."""

    server_fixture = None
    threads = 1
    project_kind = UserProject

    def placeholders(self, table, width):
        return [self.placeholder] * width

    def series(self, first, last):
        return f"generate_series({first}, {last})"

    def translated(self, sql):
        """A test's own SQL, or a model of its own, as this engine spells it."""
        return sql

    def kept_ready(self):
        """While this lasts, connecting is quick, and perhaps possible only from this process."""
        return nullcontext()


class DuckDB(Engine):
    name = "duckdb"
    placeholder = "?"

    def __init__(self, folder):
        self.path = folder / "warehouse.duckdb"

    def profile(self):
        return {"type": "duckdb", "path": str(self.path), "settings": {"TimeZone": TIME_ZONE}}

    def cursor(self):
        return closing(duckdb.connect(self.path))

    def kept_ready(self):
        return self.cursor() if type(self) is DuckDB else nullcontext()


class DuckDBOnDbt2(DuckDB):
    project_kind = OnDbt2


class DuckLake(DuckDB):
    """Its catalog is in a file. The extensions come from PyPI, which has them for only some versions of DuckDB."""

    name = "ducklake"

    def __init__(self, folder):
        self.folder = folder
        self.catalog = f"ducklake:{folder}/catalog.ducklake"

    @functools.cached_property
    def _config(self):
        folder = self.folder / "extensions"
        (platform,) = duckdb.sql("pragma platform").fetchone()
        installed = folder / f"v{duckdb.__version__}" / platform
        installed.mkdir(parents=True)
        for name in ("ducklake", "postgres_scanner"):
            (file,) = importlib.resources.files(f"duckdb_extension_{name}").rglob("*.duckdb_extension")
            (installed / file.name).symlink_to(file)
        return {"extension_directory": str(folder), "autoinstall_known_extensions": False}

    def profile(self):
        lake = {"path": self.catalog, "alias": "lake", "options": {"data_path": f"{self.folder}/data"}}
        settings = {"config_options": self._config, "settings": {"TimeZone": TIME_ZONE}}
        return {"type": "duckdb", "database": "lake", "attach": [lake], **settings}

    @contextmanager
    def cursor(self):
        with closing(duckdb.connect(config=self._config)) as connection:
            connection.execute(f"attach '{self.catalog}' as lake (data_path '{self.folder}/data'); use lake")
            yield connection


class DuckLakeOnPostgres(DuckLake):
    """Its catalog is in PostgreSQL, so several processes can write to it."""

    server_fixture = "postgres_and_folders"

    def __init__(self, place):
        server, folders = place
        self.folder = folders.mktemp("lake")
        address = " ".join(f"{part}={value}" for part, value in Postgres(server).address().items())
        self.catalog = f"ducklake:postgres:{address}"


class Postgres(Engine):
    name = "postgres"
    server_fixture = "postgres_server"
    placeholder = "%s"

    def __init__(self, server):
        self.server = server
        self.database = f"test_{uuid.uuid4().hex}"
        with self.cursor("postgres") as cursor:
            cursor.execute(f"create database {self.database}")
            cursor.execute(f"alter database {self.database} set timezone = '{TIME_ZONE}'")

    def address(self):
        return {"host": "127.0.0.1", "port": self.server.port, "user": "postgres", "dbname": self.database}

    def profile(self):
        return {"type": "postgres", "password": "", **self.address()}

    @contextmanager
    def cursor(self, database=None):
        import psycopg2

        with closing(psycopg2.connect(**self.address() | {"dbname": database or self.database})) as connection:
            connection.autocommit = True
            yield connection.cursor()


class Trino(Engine):
    name = "trino"
    server_fixture = "trino_cluster"
    threads = 3

    def __init__(self, cluster):
        self.cluster = cluster
        self.database = cluster.new_catalog()

    def profile(self):
        address = {"host": "127.0.0.1", "port": self.cluster.port, "user": "tests", "database": self.database}
        return {"type": "trino", "timezone": TIME_ZONE, **address}

    @contextmanager
    def cursor(self):
        with self.cluster.connect(catalog=self.database, schema="analytics", timezone=TIME_ZONE) as connection:
            yield _TrinoCursor(connection.cursor())

    def placeholders(self, table, width):
        """Trino converts no text by itself."""
        with self.cursor() as cursor:
            cursor.execute(f"describe {table}")
            return [f"cast(? as {kind})" for _, kind, *_ in cursor.fetchall()]

    def series(self, first, last):
        return f"unnest(sequence({first}, {last}))"


class _TrinoCursor:
    """As the other drivers': it takes several statements, runs each to its end, and gives tuples."""

    def __init__(self, cursor):
        self._cursor = cursor

    def execute(self, statements, parameters=None):
        for statement in sqlparse.split(statements, strip_semicolon=True):
            self._rows = [tuple(row) for row in self._cursor.execute(statement, parameters).fetchall()]
        self.description = self._cursor.description

    def fetchall(self):
        return self._rows


class Spark(Engine):
    name = "spark"
    server_fixture = "spark_server"
    placeholder = "%s"

    def __init__(self, server):
        self.server = server
        self.settings = server.new_catalog() | spark.of_session({"spark.sql.session.timeZone": TIME_ZONE})

    def profile(self):
        address = {"method": "thrift", "host": "127.0.0.1", "port": self.server.port, "user": "tests", "auth": "NOSASL"}
        return {"type": "spark", "poll_interval": 0, "server_side_parameters": self.settings, **address}

    @contextmanager
    def cursor(self):
        with self.server.connect(self.settings) as connection:
            yield _SparkCursor(connection.cursor(), self.translated)

    def placeholders(self, table, width):
        """An insert converts no text by itself."""
        with self.cursor() as cursor:
            cursor.execute(f"describe {table}")
            return [f"cast(%s as {re.sub('^timestamp$', 'timestamp_ltz', kind)})" for _, kind, _ in cursor.fetchall()]

    def series(self, first, last):
        return f"range({first}, {last} + 1)"

    def translated(self, sql):
        for pattern, spelling in {
            r"\btimestamp(\(6\))? with time zone|\btimestamptz\b": "timestamp_ltz",
            r"\btimestamp(\(6\)|\b)(?![('])": "timestamp_ntz",
            r"\bvarchar\b(?![(])|(?<= as )text(?=[)])": "string",
            r"\bdouble precision\b": "double",
            r'(?<=[ (.])"(\w[\w ]*)"(?=[ ,)]|$)': r"`\1`",
        }.items():
            sql = re.sub(pattern, spelling, sql)
        return sql


class _SparkCursor:
    """As the other drivers': it takes several statements, and has a description only after a query."""

    def __init__(self, cursor, translated):
        self._cursor, self._translated = cursor, translated

    def execute(self, statements, parameters=None):
        statements = re.sub(r"information_schema\.(tables|schemata)\b", self._listed, statements)
        for statement in sqlparse.split(self._translated(statements), strip_semicolon=True):
            if dropped := re.fullmatch(r"drop schema (?:if exists )?(\w+) cascade", statement):  # Iceberg ignores that.
                for name in self._shown(f"tables in {dropped[1]}", 1) if dropped[1] in self._shown("schemas") else []:
                    self._cursor.execute(f"drop table {dropped[1]}.`{name}`")
            self._cursor.execute(statement, parameters and [each if each is None else str(each) for each in parameters])
        self.description = None if self._cursor.description[0][0] == "Result" else self._cursor.description

    def fetchall(self):
        """The driver gives a date as text."""
        dates = [kind == "DATE_TYPE" for _, kind, *_ in self._cursor.description]
        return [
            tuple(
                date.fromisoformat(value) if value and is_date else value
                for value, is_date in zip(row, dates, strict=True)
            )
            for row in self._cursor.fetchall()
        ]

    def _shown(self, what, column=0):
        self._cursor.execute(f"show {what}")
        return [row[column] for row in self._cursor.fetchall()]

    def _listed(self, view):
        """Spark has no information_schema."""
        schemas = self._shown("schemas")
        if view[1] == "schemata":
            return f"values {', '.join(f'({name!r})' for name in schemas)} as schemata (schema_name)"
        kinds = {
            (schema, name): kind
            for schema in schemas
            for what, kind in {"tables": "BASE TABLE", "views": "VIEW"}.items()
            for name in self._shown(f"{what} in {schema}", 1)
        }
        rows = ", ".join(repr((*path, kind)) for path, kind in kinds.items())
        return f"values {rows} as tables (table_schema, table_name, table_type)"


ENGINES = {engine.name: engine for engine in (DuckDB, DuckLake, Postgres, Spark, Trino)}
ENGINES |= {"dbt2": DuckDBOnDbt2, "ducklake_postgres": DuckLakeOnPostgres}
