"""The preview engines as support/engines.py has the others. Each stand-in has one database."""

import re
from contextlib import closing, contextmanager

from support.engines import Engine
from support.project import UserProject


class PreviewProject(UserProject):
    allowed = {"tidemark_preview": True}  # noqa: RUF012

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.set_vars()

    def set_vars(self, **variables):
        super().set_vars(**self.allowed | variables)


class _Preview(Engine):
    project_kind = PreviewProject
    placeholder = "%s"

    def __init__(self, server):
        self.server = server

    def translated(self, sql):
        for pattern, spelling in self.spellings.items():
            sql = re.sub(pattern, spelling, sql)
        return sql


class BigQuery(_Preview):
    name = "bigquery"
    server_fixture = "bigquery_stand_in"
    spellings = {  # noqa: RUF012
        r"\btimestamp\b(?![(]| with)": "datetime",
        r"\btimestamptz\b|\btimestamp with time zone\b": "TIMESTAMP",
        r"\bvarchar\b|(?<= )text(?=[,)])": "string",
        r"\bdouble precision\b": "float64",
        r'(?<=[ (])"(\w+)"(?= )': r"`\1`",
        "schema if not exists raw": "schema if not exists local.raw",
    }

    def __init__(self, server):
        super().__init__(server)
        for dataset in ("raw", "analytics", "dev"):
            server.datasets.drop(dataset)
        self._address = f"http://127.0.0.1:{server.server_port}"

    def profile(self):
        login = {"method": "oauth-secrets", "token": "none", "api_endpoint": self._address}
        return {"type": "bigquery", "project": "local", "job_retries": 0, **login}

    @contextmanager
    def cursor(self):
        from google.auth.credentials import AnonymousCredentials
        from google.cloud import bigquery

        with closing(
            bigquery.Client("local", AnonymousCredentials(), client_options={"api_endpoint": self._address})
        ) as client:
            yield _BigQueryCursor(client, self.translated)


class _BigQueryCursor:
    def __init__(self, client, translated):
        self._client, self._translated = client, translated

    def execute(self, sql, parameters=()):
        for value in parameters:
            sql = sql.replace("%s", "null" if value is None else repr(value), 1)
        self._rows = self._client.query(self._translated(sql)).result()
        self.description = [(field.name,) for field in self._rows.schema]

    def fetchall(self):
        return [tuple(row) for row in self._rows]


class Snowflake(_Preview):
    name = "snowflake"
    server_fixture = "snowflake_stand_in"
    spellings = {r"\btimestamp with time zone\b": "timestamp_tz", r'(?<=[ (])"(\w+)"(?= )': r"\1"}  # noqa: RUF012

    def __init__(self, server):
        super().__init__(server)
        self.database = server.new_database()

    def profile(self):
        return {"type": "snowflake", "database": self.database, **self.server.login()}

    @contextmanager
    def cursor(self):
        from snowflake import connector

        with closing(connector.connect(**self.server.login(), database=self.database, schema="raw")) as connection:
            yield _SnowflakeCursor(connection.cursor(), self.translated)


class _SnowflakeCursor:
    def __init__(self, cursor, translated):
        self._cursor, self._translated, self.fetchall = cursor, translated, cursor.fetchall

    def execute(self, sql, parameters=None):
        self._cursor.execute(self._translated(sql), parameters)
        self.description = [(column.name.lower(),) for column in self._cursor.description]
