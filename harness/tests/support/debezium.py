"""Real Debezium, embedded in a process of its own, which appends each message of a PostgreSQL source to a file."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from support.faults import wait_until


class Debezium:
    def __init__(self, engine, folder, **properties):
        address = engine.address()
        self._folder, self._messages, self._taken = folder, folder / "messages.jsonl", 0
        self._messages.touch()
        self._properties = {
            "name": "shop",
            "topic.prefix": "shop",
            "connector.class": "io.debezium.connector.postgresql.PostgresConnector",
            "plugin.name": "pgoutput",
            "database.hostname": address["host"],
            "database.port": address["port"],
            "database.user": address["user"],
            "database.dbname": address["dbname"],
            "offset.storage.file.filename": str(folder / "offsets"),
            "offset.flush.interval.ms": 0,
            "poll.interval.ms": 50,
            "skipped.operations": "none",
        } | properties

    @contextmanager
    def running(self, *, keeps_its_place=True, **properties):
        """Ends with `kill -9`. Unless it `keeps_its_place`, the next start sends the same messages again."""
        arguments = [json.dumps(self._properties | properties), self._messages, "yes" if keeps_its_place else ""]
        with (
            (self._folder / "debezium.log").open("a") as log,
            subprocess.Popen(
                [sys.executable, "-P", __file__, *arguments],
                cwd=self._folder,
                env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
                stdout=log,
                stderr=log,
            ) as self._process,
        ):
            try:
                yield
            finally:
                self._process.kill()

    def take(self, last):
        """The messages since those taken before, up to the first that holds the text `last`."""

        def lines():
            assert self._process.poll() is None, (self._folder / "debezium.log").read_text()[-4000:]
            return self._messages.read_text().split("\n")[self._taken : -1]

        wait_until(lambda: any(last in line for line in lines()), f"Debezium has sent {last}")
        count = next(number for number, line in enumerate(lines(), 1) if last in line)
        taken, self._taken = lines()[:count], self._taken + count
        return taken


def _serve(properties, messages, keeps_its_place):
    import jpype
    from pydbzengine.engine.jvm import ensure_jvm_started

    ensure_jvm_started(["-XX:TieredStopAtLevel=1"])  # Starts in half the time.

    def handle(records, committer):
        if keeps_its_place:
            for record in records:
                committer.markProcessed(record)
            committer.markBatchFinished()
        with Path(messages).open("a") as file:
            file.writelines(f"{record.value() or 'null'}\n" for record in records)

    settings = jpype.JClass("java.util.Properties")()
    settings.putAll({name: str(value) for name, value in json.loads(properties).items()})
    consumer = jpype.JProxy("io.debezium.engine.DebeziumEngine$ChangeConsumer", dict={"handleBatch": handle})
    builder = jpype.JClass("io.debezium.engine.DebeziumEngine").create(jpype.JClass("io.debezium.engine.format.Json"))
    builder.using(settings).notifying(consumer).build().run()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
