"""Generated graphs of derived streams, each equal to its whole query whatever happens to its inputs.

Twenty graphs share one project, its inputs and its dbt runs. Each is skipped and killed on its own.
"""

import itertools
import os
import random
import signal
from collections import Counter

import pytest

from proofs.graphs import Inputs, new_graph
from support.faults import Forked, is_write, wait_until
from support.seed import SEED

pytestmark = pytest.mark.slow

GRAPHS = int(os.environ.get("TIDEMARK_GRAPHS", 3))
TOGETHER, STEPS = 20, 4


def run(project, streams):
    project.dbt("run", "--select", *(stream.name for stream in streams))


def run_and_kill(project, streams, writes_before):
    """Sends a run SIGKILL ahead of one of its writes, and says whether it got that far."""
    writes = itertools.count()

    def before(number, sql, connection):
        # dbt commits before it starts a model too. Only the writes from a batch's first on are counted.
        if is_write(sql) and (started or "__journal" in sql or "__batches" in sql):
            started.append(number)
            if next(writes) == writes_before:
                os.kill(os.getpid(), signal.SIGKILL)

    started = []
    forked = Forked(lambda: run(project, streams), before)
    wait_until(forked.has_finished, "the run has ended")
    try:
        assert forked.error() is None
    except EOFError:
        forked.process.join()
        assert forked.process.exitcode == -signal.SIGKILL
        return True
    return False


def assert_equal_to_whole_queries(project, nodes, step):
    with project.engine.cursor() as cursor:
        for node in nodes:
            cursor.execute(f"select * from analytics.{node.name}")
            stored = Counter(row[:-2] for row in cursor.fetchall())
            cursor.execute(node.whole_query)
            assert stored == Counter(cursor.fetchall()), f"{node.name} after step {step}: {node.whole_query}"


def happenings(inputs):
    """How often each thing has happened to the inputs, by what they have stored."""
    ledger = [row for stream in inputs.streams for row in stream.ledger()]
    outcomes = Counter(row["outcome"] for row in ledger)
    return {
        "late rows": sum(row["rows_stale"] for row in ledger),
        "deletes": sum(row["deletes"] or 0 for row in ledger),
        "truncates": sum(row["_truncates"] is not None for row in ledger if row["outcome"] == "published"),
        "retractions": outcomes["retracted"],
        "resyncs": outcomes["resynced"],
        "backfills": outcomes["backfilled"],
    }


@pytest.mark.parametrize("first", range(0, GRAPHS, TOGETHER))
def test_each_derived_stream_equals_its_whole_query(new_project, engine_name, first):
    dice, project = random.Random(f"{SEED}/{engine_name}/{first}"), new_project(engine_name)
    inputs = Inputs(project, dice)
    numbers = range(first, min(first + TOGETHER, GRAPHS))
    graphs = [new_graph(project, dice, f"graph_{number}", inputs.streams) for number in numbers]
    nodes = [node for graph in graphs for node in graph]
    inputs.load()
    project.prove(*(node.name for node in nodes if dice.random() < 0.75), nodes[0].name)
    run(project, inputs.streams + nodes)
    assert_equal_to_whole_queries(project, nodes, step=0)

    # Operations come before a step's new rows, which a resync would otherwise pass over.
    operations = dice.sample([inputs.retract, inputs.retract, inputs.resync, inputs.backfill], STEPS)
    rare = [inputs.delete_and_come_late, dice.choice([inputs.truncate, inputs.change_topic])]
    rare += dice.sample([inputs.truncate, inputs.delete_and_come_late], 2)
    disturbed = Counter()
    for step, (operation, change) in enumerate(zip(operations, rare, strict=True), 1):
        operation()
        change()
        for common in dice.sample([inputs.change_log, inputs.change_topic, inputs.change_extracts], 2):
            common()
        disturbed["kills"] += run_and_kill(project, inputs.streams, dice.randrange(4 if step == 1 else 15))
        run(project, inputs.streams)
        assert [stream.name for stream in inputs.streams if stream.newest("held_batch")] == []

        for graph in dice.sample(graphs, -(-len(graphs) // 8)):
            disturbed["kills"] += run_and_kill(project, graph, dice.randrange(5 * len(graph)))
        # A graph that is skipped runs its first streams, or none, and has several batches to catch up on later.
        skipped = dice.sample(graphs, -(-len(graphs) // 3)) if step < STEPS else []
        due = [node for graph in graphs for node in graph[: dice.randrange(len(graph)) if graph in skipped else None]]
        disturbed["skipped runs"] += len(skipped)
        if due:
            run(project, due)
        assert_equal_to_whole_queries(project, due, step)

    with project.parsed().connect() as warehouse:
        assert [node.name for node in nodes if not warehouse.call("_reconciliation_report", name=node.name)["ok"]] == []
    happened = happenings(inputs) | disturbed
    print(f"\n{len(graphs)} graphs of {len(nodes)} derived streams: {happened}")
    assert all(happened.values()), happened
