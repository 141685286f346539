"""A throwaway Spark with its Thrift server on loopback. Iceberg's files and catalogs are in its memory."""

import os
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.postgres import free_port

START_SECONDS = 300
HOME = Path(__file__).parents[3] / ".spark"
ICEBERG = "snowpark_connect_deps_iceberg/jars/iceberg-spark-runtime-3.5_2.12-*.jar"
# Iceberg's catalog in plain files has no views and renames no table, so the tests keep theirs in H2.
H2 = Path(os.environ.get("H2_JAR", "/usr/share/java/h2.jar"))

ON_LOOPBACK = {"spark.ui.enabled": "false", "spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1"}
# Tests run thousands of small statements, which never repay a compiler or a second partition.
JAVA_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=256m", "-Xms3g", "-Xmn1g"]
FOR_SMALL_STATEMENTS = {
    "spark.sql.shuffle.partitions": 1,
    "spark.default.parallelism": 1,
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.iceberg.vectorization.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.maxPlanStringLength": 100,
    "spark.sql.ui.retainedExecutions": 10,
    "spark.broadcast.compress": "false",
    "spark.shuffle.compress": "false",
    "spark.buffer.pageSize": "64k",
}


@dataclass(frozen=True)
class Server:
    port: int

    def connect(self, settings=None):
        from pyhive import hive

        return closing(hive.connect("127.0.0.1", self.port, username="tests", auth="NOSASL", configuration=settings))

    def new_catalog(self):
        """The settings that give a connection an empty Iceberg catalog as its default."""
        name = uuid.uuid4().hex
        catalog = {
            "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type": "jdbc",
            "spark.sql.catalog.lake.uri": f"jdbc:h2:mem:{name};DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
            "spark.sql.catalog.lake.jdbc.schema-version": "V1",
            "spark.sql.catalog.lake.io-impl": "org.apache.iceberg.inmemory.InMemoryFileIO",
            "spark.sql.catalog.lake.warehouse": f"memory://{name}",
            "spark.sql.catalog.lake.cache-enabled": "false",
            "spark.sql.catalog.lake.table-default.write.parquet.compression-codec": "uncompressed",
        }
        with self.connect(of_session(catalog)) as connection:
            connection.cursor().execute("create schema lake.default")  # The driver starts in it.
        return of_session(catalog | {"spark.sql.defaultCatalog": "lake"})


def of_session(settings):
    """As the Thrift server takes them from a connection."""
    return {f"set:hiveconf:{name}": value for name, value in settings.items()}


def is_installed():
    return any(HOME.glob(ICEBERG)) and H2.is_file()


@contextmanager
def running_server():
    server = Server(free_port())
    settings = ON_LOOPBACK | FOR_SMALL_STATEMENTS
    settings |= {
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.log.level": "FATAL",
    }
    thrift = {
        "thrift.bind.host": "127.0.0.1",
        "thrift.port": server.port,
        "authentication": "NOSASL",
        "enable.doAs": "false",
        "logging.operation.enabled": "false",
    }
    with tempfile.TemporaryDirectory(prefix="tidemark-spark-") as folder:
        command = [
            HOME / "pyspark/bin/spark-submit",
            *("--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"),
            *("--master", "local[2]", "--driver-memory", "3g"),
            *("--driver-class-path", f"{next(HOME.glob(ICEBERG))}:{H2}"),
            *("--driver-java-options", " ".join([*JAVA_OPTIONS, f"-Djava.io.tmpdir={folder}"])),
            *(f"--conf={name}={value}" for name, value in settings.items()),
            "spark-internal",
            *(part for name, value in thrift.items() for part in ("--hiveconf", f"hive.server2.{name}={value}")),
            *("--hiveconf", f"hive.exec.scratchdir={folder}/hive"),
        ]
        environment = os.environ | {"SPARK_HOME": str(HOME / "pyspark"), "SPARK_LOCAL_IP": "127.0.0.1"}
        log = Path(folder, "log")
        with (
            log.open("w") as output,
            subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as process,
        ):
            try:
                _wait_until_ready(server, process, log)
                yield server
            finally:
                process.kill()


def _wait_until_ready(server, process, log):
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline and process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", server.port)) == 0:
                return
        time.sleep(0.5)
    raise RuntimeError(f"Spark did not start.\n{log.read_text()[-3000:]}")
