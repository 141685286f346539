"""fakesnow, a third party's emulator on DuckDB, with the checks and translations that it lacks.

It overlooks letter case, so sqlglot resolves each query's names by Snowflake's rules. It has no blocks, so those that
commit a batch are played here, a statement at a time.
"""

import os
import re
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

import sqlglot
import yaml
from snowflake import connector
from snowflake.connector.cursor import SnowflakeCursor
from sqlglot import TokenType, exp
from sqlglot.optimizer.qualify import qualify

from support.postgres import free_port
from support.stand_ins.fakesnow_sql import description_of, for_fakesnow

_HOME = Path(sys.prefix).parent
_execute = SnowflakeCursor.execute
_BLOCK = re.compile(
    r"execute immediate \$\$\s*begin\s(.*;)\s*exception\s+when other then\s+rollback;\s+raise;\s+end\s*\$\$", re.DOTALL
)


class Server:
    def __init__(self, lint):
        self.port, self.statements, self._lint = free_port(), set(), lint

    def login(self):
        address = {"account": "none", "host": "127.0.0.1", "port": self.port, "protocol": "http"}
        return address | {"user": "tests", "password": "none", "platform_detection_timeout_seconds": 0}

    def new_database(self):
        name = f"test_{uuid.uuid4().hex[:8]}"
        with closing(connector.connect(**self.login())) as connection:
            connection.cursor().execute(f"create database {name}")
        return name

    def execute(self, cursor, sql, parameters=None, **options):
        session = vars(cursor.connection).setdefault("_stand_in", {"columns": {}})
        sql = re.sub(r"^(\s|--.*|/\*.*?\*/)+|(\s|;|/\* \{.*?\*/)+$", "", sql)
        if block := _BLOCK.fullmatch(sql):
            try:
                self._play(cursor, block[1])
            except Exception:
                _execute(cursor, "rollback")
                raise
            return cursor
        if sql == "describe result last_query_id()":
            return _execute(cursor, description_of(_execute(cursor, session["last"]).description))
        if parameters:
            return _execute(cursor, sql, parameters)
        self._lint.see(sql, "snowflake")
        self.statements.add(sql)
        tree = sqlglot.parse_one(sql, dialect="snowflake")
        _resolve_names(cursor, tree, session["columns"])
        if isinstance(tree, exp.Create | exp.Alter | exp.Drop):
            session["columns"].clear()
        session["last"] = sql if isinstance(tree, exp.Command | exp.Show) else for_fakesnow(tree)
        return _execute(cursor, session["last"], **options)

    def _play(self, cursor, block):
        """It knows only as much of Snowflake Scripting as the engine writes."""
        known = {}
        for statement in _statements(block):
            statement = re.sub(
                r"^begin\s+(?!transaction)|\B:(seen|taken)\b", lambda it: known.get(it[1], ""), statement
            )
            if statement == "let taken integer := sqlrowcount":
                known["taken"] = str(cursor.rowcount)
            elif found := re.fullmatch(r"let (\w+) \w+ := \((.*)\)", statement, re.DOTALL):
                (value,) = self.execute(cursor, found[2]).fetchone()
                known[found[1]] = "null" if value is None else str(value)
            elif found := re.fullmatch(r"declare\s+refused exception \(-20001, ('.*')\)", statement):
                known["refused"] = found[1]
            elif re.fullmatch(r"if \(not holds\) then\s+raise refused", statement):
                if known["holds"] != "True":
                    raise connector.ProgrammingError(known["refused"])
            elif statement not in ("end", "end if"):
                self.execute(cursor, statement)


def _statements(script):
    start = None
    for token in sqlglot.tokenize(script, read="snowflake"):
        if token.token_type == TokenType.SEMICOLON:
            yield script[start : token.start].strip()
            start = None
        elif start is None:
            start = token.start


def _resolve_names(cursor, tree, known):
    """Fails for a column that Snowflake would not find, as `batch` where the table has "batch"."""
    query = tree if isinstance(tree, exp.Query) else tree.args.get("expression")
    tables = {table.sql("snowflake"): table for table in map(_bare, tree.find_all(exp.Table)) if table.db}
    if isinstance(tree, exp.Delete | exp.Update):
        sources = [tree.this, *([tree.args["from_"].this] if tree.args.get("from_") else [])]
        query = (
            exp.select(1, *(pair.expression for pair in tree.expressions))
            .from_(sources[0].copy())
            .where(tree.args["where"].this)
        )
        query = query.join(sources[1].copy(), join_type="cross") if sources[1:] else query
    if not isinstance(query, exp.Query) or "information_schema" in "".join(tables).lower():
        return
    schema = sqlglot.MappingSchema(dialect="snowflake")
    for table in map(_bare, query.find_all(exp.Table)):
        if (name := table.sql("snowflake")) in tables:
            known[name] = known.get(name) or [it.name for it in _execute(cursor, f"from {name} limit 0").description]
            table.set("catalog", table.args.get("catalog") or exp.to_identifier(cursor.connection.database))
            schema.add_table(table, {f'"{column}"': "unknown" for column in known[name]})
    try:
        qualify(query.copy(), schema=schema, catalog=cursor.connection.database, dialect="snowflake")
    except sqlglot.errors.OptimizeError as error:
        raise connector.ProgrammingError(f"by Snowflake's rules for names: {error}") from error


def _bare(table):
    return exp.Table(**{part: table.args[part].copy() for part in ("this", "db", "catalog") if table.args.get(part)})


@contextmanager
def running_server(lint):
    server = Server(lint)
    sys.setrecursionlimit(5000)  # sqlglot parses the casts of times to a great depth.
    script = Path(__file__).with_name("serve_fakesnow.py")
    with (
        subprocess.Popen([_HOME / "fakesnow/bin/python", "-I", "-Wignore", script, str(server.port)]) as process,
        mock.patch.object(SnowflakeCursor, "execute", lambda *given, **options: server.execute(*given, **options)),
    ):
        try:
            while socket.socket().connect_ex(("127.0.0.1", server.port)):
                assert process.poll() is None, "fakesnow did not start"
                time.sleep(0.2)
            yield server
        finally:
            process.kill()


def require_parsed_by_dbt_2(statements, folder):
    """dbt 2 has a parser of Snowflake's queries. It is given one of each shape, and a faulty one that it must find."""
    queries = {"faulty": "select 1 offset 1 limit 1"}
    for statement in sorted(statements):
        query = re.sub(r"^(create .* as\s|insert into \S+ (\([^)]*\))?)\s*(?=(select|with)\b)", "", statement)
        query = re.sub(r"^delete from", "select 1 from", query)
        if query.startswith(("select", "with")):
            queries[re.sub(r"'(\\.|[^'])*'|\w*\d\w*|/\*.*?\*/", "", query)] = query
    (folder / "models").mkdir()
    for number, query in enumerate(queries.values()):
        (folder / f"models/query_{number}.sql").write_text(f"{{% raw %}}{query}{{% endraw %}}")
    output = {
        "type": "snowflake",
        "account": "none",
        "user": "none",
        "password": "none",
        "database": "d",
        "schema": "s",
    }
    (folder / "profiles.yml").write_text(yaml.safe_dump({"sent": {"target": "it", "outputs": {"it": output}}}))
    (folder / "dbt_project.yml").write_text(yaml.safe_dump({"name": "sent", "profile": "sent"}))
    command = [_HOME / "dbt2/bin/dbt", "compile", "--static-analysis", "baseline"]
    quiet = os.environ | {"DBT_DISABLE_VERSION_CHECK": "1", "RUST_BACKTRACE": "0", "DO_NOT_TRACK": "1"}
    done = subprocess.run(command, cwd=folder, env=quiet, capture_output=True, text=True, check=False)
    printed = done.stdout + done.stderr
    assert set(re.findall(r"models/query_(\d+)\.sql:", printed)) == {"0"}, printed[-6000:]
