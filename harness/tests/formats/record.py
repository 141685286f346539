"""Writes the fixtures of the current stored format. Those of a released format are never written again.

PYTHONPATH=harness/tests python -m formats.record
"""

import os
import tempfile
from pathlib import Path

from formats.dumps import add_models, dump, dump_file
from support import engines, postgres
from support.project import UserProject
from support.sources import SIGNED
from support.subscribers import SECRET, running_webhook

HEADER = "-- A warehouse as stored in format {}, written by record.py. Every later release must open it: do not edit.\n"


def live_through(project, webhook):
    """Leaves rows in each kind of stored relation, and work undone in each that keeps a position."""

    def arrive(readings, prices, parcels):
        project.insert("raw.readings", readings)
        project.sql(f"delete from raw.prices; insert into raw.prices values ('tea', {prices}, '2026-03-01 09:00:00')")
        project.write(f"inbox/parcels-2026-03-0{prices}.csv", "id,zone\n" + parcels)
        project.tidemark("pull")

    project.sql("create table raw.readings (seq bigint, id varchar, version integer, deleted boolean, value integer)")
    project.sql("create table raw.prices (id varchar, value decimal(6, 2), priced_at timestamp)")

    first = [(1, "a", 1, False, 10), (2, "b", 1, False, 20), (3, "c", 2, False, 31), (4, None, 1, False, 0)]
    arrive(first, 1, "1,R1\n2,R1\n3,R1\nshort\n")
    project.dbt("run")
    arrive([(5, "a", 2, False, 999)], 2, "1,wrong\n2,R1\n3,R1\n")
    project.dbt("build")
    arrive([(6, "b", 2, True, None), (7, "c", 1, False, 29), (8, "d", 1, False, 40)], 3, "1,wrong\n2,C1\n3,R1\n")
    project.dbt("build")

    # The snapshot and the totals stay behind these. That of prices is of its newest batch, which is then held.
    for stream, batch in {"readings": 2, "parcels": 2, "prices": 3}.items():
        project.call("retract", stream=stream, batch=batch, **SIGNED)

    # One event is taken, one refused, and the others wait in the queue.
    answers = iter([204, 422])
    webhook.answer = lambda event: next(answers, 500)
    project.tidemark("deliver", "readings", "--to", webhook.url, "--name", "billing", "--attempts", 1, exit_code=1)

    webhook.answer = lambda event: 204
    project.insert("raw.readings", [(10, "e", 1, False, 51)])
    project.write("inbox/parcels-2026-03-04.csv", "id,zone\n3,R1\n")
    project.write("inbox/other-columns.csv", "name\nAda\n")
    project.tidemark("pull", "county.parcels", exit_code=1)
    project.tidemark("run", "--select", "readings parcels prices", "--alert-to", webhook.url, exit_code=3)


def grow_old(project):
    """Leaves what came with format 2: partitions, a truncate, a derived stream, an erased key and a horizon."""
    project.sql("create table raw.topic (part int, offs bigint, id varchar, version int, wipe boolean, value int)")
    for rows in (
        [(0, 1, "a", 1, False, 1), (1, 1, None, 2, True, None), (1, 2, "b", 3, False, 2), (0, 2, "c", 4, False, 3)],
        [(1, 3, "b", 5, False, 4), (0, 3, "d", 6, False, 5)],
    ):
        project.insert("raw.topic", rows)
        project.dbt("run", "--select", "topic+")
    project.call("erase", stream="topic", keys=["c"], drop_history=True, **SIGNED)
    project.call("prune", stream="topic", before="0 seconds", **SIGNED)


def record(folder, engine):
    project = UserProject(folder, engine)
    version = project.call("_format_version")
    add_models(project, version)
    grow_old(project)
    with running_webhook() as webhook:
        live_through(project, webhook)
    dump_file(version, engine).write_text(HEADER.format(version) + dump(project))


if __name__ == "__main__":
    os.environ["TIDEMARK_WEBHOOK_SECRET"] = SECRET
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        record(Path(one), engines.DuckDB(Path(one)))
        with postgres.running_server(postgres.find_binaries()) as server:
            record(Path(other), engines.Postgres(server))
