"""A throwaway Trino cluster on loopback: a coordinator, and a worker in a process of its own."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import httpx
import tenacity

from support.postgres import free_port

START_SECONDS = 300
JAVA_OPTIONS = [
    "-Xmx4G",
    "-XX:+UseParallelGC",
    "-XX:ReservedCodeCacheSize=512M",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
]
# Tests run thousands of small statements, which never repay the optimizing compiler.
QUICK_TO_WARM = ["-XX:TieredStopAtLevel=1"]


@dataclass(frozen=True)
class Cluster:
    port: int
    folder: Path

    def connect(self, **options):
        import trino

        return closing(trino.dbapi.connect(host="127.0.0.1", port=self.port, user="tests", **options))

    def sql(self, statement):
        with self.connect() as connection:
            return connection.cursor().execute(statement).fetchall()

    def rows_read(self, query_id):
        """From files, as Trino itself reports it."""
        address = f"http://127.0.0.1:{self.port}/v1/query/{query_id}"
        return httpx.get(address, headers={"X-Trino-User": "tests"}).json()["queryStats"]["physicalInputPositions"]

    def new_catalog(self):
        """An empty Iceberg catalog, kept in files."""
        name = f"test_{uuid.uuid4().hex}"
        self.sql(f"""
            create catalog {name} using iceberg with (
                "iceberg.catalog.type" = 'TESTING_FILE_METASTORE',
                "hive.metastore.catalog.dir" = '{(self.folder / name).as_uri()}'
            )
        """)
        # The worker hears of a catalog only when it is first asked to use it.
        self.sql(f"create schema {name}.probe")
        _retry(lambda: self.sql(f"create table if not exists {name}.probe.probe as select 1 as probe"))
        return name


def find_home():
    """Where `make test-trino` installs the server, or TRINO_HOME."""
    home = Path(os.environ.get("TRINO_HOME") or Path(__file__).parents[3] / ".trino/opt/trino-server")
    return home if (home / "plugin" / "iceberg").is_dir() else None


@contextmanager
def running_cluster(home, java_options=QUICK_TO_WARM):
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="tidemark-trino-"))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        (folder / "plugins").mkdir()
        (folder / "plugins" / "iceberg").symlink_to(home / "plugin" / "iceberg")

        cluster = Cluster(free_port(), folder)
        nodes = [
            stack.enter_context(_running_node(home, cluster, name, java_options)) for name in ("coordinator", "worker")
        ]
        _wait_until_ready(cluster, nodes)
        yield cluster


@contextmanager
def _running_node(home, cluster, name, java_options):
    folder = cluster.folder / name
    folder.mkdir()
    settings = {
        "coordinator": str(name == "coordinator").lower(),
        "http-server.http.port": cluster.port if name == "coordinator" else free_port(),
        "http-server.log.enabled": "false",
        "discovery.uri": f"http://127.0.0.1:{cluster.port}",
        "plugin.dir": cluster.folder / "plugins",
        "catalog.management": "dynamic",
        "node.environment": "tests",
        "node.id": name,
        **{f"node.{address}": "127.0.0.1" for address in ("bind-ip", "internal-address", "external-address")},
    }
    if name == "coordinator":
        settings |= {"catalog.store": "memory", "node-scheduler.include-coordinator": "false"}
    (folder / "config.properties").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))

    command = [
        "java",
        "-cp",
        f"{home}/lib/*",
        *JAVA_OPTIONS,
        *java_options,
        "-Dconfig=config.properties",
        "io.trino.server.TrinoServer",
    ]
    environment = os.environ | {"AWS_EC2_METADATA_DISABLED": "true"}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def _wait_until_ready(cluster, nodes):
    import trino

    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and all(node.poll() is None for node in nodes):
        try:
            if cluster.sql("select count(*) from system.runtime.nodes where state = 'active'") == [[len(nodes)]]:
                return
        except trino.exceptions.Error:
            pass
        time.sleep(1)
    logs = "\n".join(log.read_text()[-3000:] for log in cluster.folder.glob("*/log"))
    raise RuntimeError(f"Trino did not start.\n{logs}")


def _retry(action):
    import trino

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(trino.exceptions.Error),
        stop=tenacity.stop_after_attempt(5),
        reraise=True,
    )
    return retrying(action)


def merges_into(table):
    return re.compile(rf'merge into \S+[."]{table}"? as').match


@contextmanager
def dying(dies):
    """Stops the work on a connection at the first statement for which `dies(connection's name, sql)`."""
    from dbt.adapters.sql import SQLConnectionManager
    from dbt_common.exceptions import DbtRuntimeError

    add_query = SQLConnectionManager.add_query

    def intercept(manager, sql, *arguments, **options):
        if dies(
            manager.get_thread_connection().name.rpartition(".")[2], re.sub(r"^/\*.*?\*/", "", sql.strip()).strip()
        ):
            raise DbtRuntimeError("the runner has died")
        return add_query(manager, sql, *arguments, **options)

    with mock.patch.object(SQLConnectionManager, "add_query", intercept):
        yield
