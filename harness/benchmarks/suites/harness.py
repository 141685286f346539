"""`tidemark run`, once and resident."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks import contenders, projects
from benchmarks.bench import BATCH, SMALL, Bench, copied
from benchmarks.contenders import PACED_RUN, Contender, in_turn
from benchmarks.measuring import measure, median
from benchmarks.results import Comparison, Finding, Result
from benchmarks.workload import NarrowLog, opened


def harness(bench: Bench) -> Iterator[Result]:
    by_harness, by_dbt = (bench.project(name, projects.STREAM) for name in ("harness", "plain"))
    build = bench.contender(by_dbt, SMALL, "build")
    build.load()
    cold = replace(copied(build, by_harness), refresh=partial(by_harness.tidemark, "run"))
    cold.refresh()
    dlt = contenders.dlt(bench.work, bench.scratch / "dlt", bench.scaled(SMALL))
    peers = {"dlt": dlt, "SQLMesh": contenders.sqlmesh(bench.work, bench.scratch / "sqlmesh", bench.scaled(SMALL))}
    for peer in peers.values():
        peer.load()

    staying = copied(build, bench.project("resident", projects.STREAM))
    with staying.staying(PACED_RUN) as rounds:
        everyone = {"cold": cold, "build": build, "round": rounds, **peers}
        costs = in_turn(everyone, bench.repeats, bench.scaled(BATCH))
        yield Comparison("`tidemark run`", "`dbt build` of the same project", 1.0, costs["cold"], costs["build"])
        for name in peers:
            yield Comparison("`tidemark run`", name, None, costs["cold"], costs[name])
        for name in peers:
            yield Comparison("A resident round", name, 0.5, costs["round"], costs[name])

        with dlt.staying([*contenders.dlt_command(bench.work), "--resident"]) as dlt_rounds:
            costs = in_turn({"round": rounds, "dlt": dlt_rounds}, bench.repeats, bench.scaled(BATCH))
        yield Comparison("A resident round", "dlt, also kept resident", 0.95, costs["round"], costs["dlt"])

        both = {"round": rounds, "run": replace(build, refresh=partial(by_dbt.dbt, "run"))}
        for rows, label in [(1000, "1,000 changes"), (0, "no change")]:
            costs = in_turn(both, bench.repeats, rows)
            yield Comparison(f"A resident round, {label}", "a cold `dbt run`", 0.15, costs["round"], costs["run"])
    yield _help(bench)


def _help(bench: Bench) -> Finding:
    command = [sys.executable, "-X", "importtime", "-m", "tidemark", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    of_dbt = sum(line.rpartition("|")[2].strip().startswith("dbt") for line in imports)
    cost = median([measure([projects.OWN_BIN / "tidemark", "--help"], bench.scratch) for _ in range(bench.repeats)])
    return Finding("`tidemark --help` does not import dbt", f"{cost.wall:.2f} s; {of_dbt} modules of dbt", not of_dbt)


def long_life(bench: Bench) -> Iterator[Result]:
    """A thousand resident rounds of 100 changes: does a batch get slower, or the process larger?"""
    old, young = (bench.project(name, projects.STREAM) for name in ("old", "young"))
    stream = bench.contender(old, SMALL, "run")
    stream.load()
    with stream.staying(PACED_RUN) as resident:
        rounds = [resident.take(100) for _ in range(10)]
        after_ten = copied(stream, young)
        rounds += [resident.take(100) for _ in range(bench.scaled(990))]

    both = {"old": replace(stream, refresh=old.model_time), "young": replace(after_ten, refresh=young.model_time)}
    costs = in_turn(both, bench.repeats, bench.scaled(BATCH))
    yield Comparison("The model's own time after 1,000 batches", "after 10", 1.3, costs["old"], costs["young"])

    tenth = len(rounds) // 10
    early, late = median(rounds[tenth : 2 * tenth]).megabytes, median(rounds[-tenth:]).megabytes
    yield Finding(
        "Memory grows by less than 5% over 1,000 resident rounds",
        f"{early:,.0f} MB in rounds 101 to 200, {late:,.0f} MB in the last 100",
        late < 1.05 * early,
    )


def keep_history(bench: Bench) -> Iterator[Result]:
    """Rounds that update the same keys again and again: does what is stored stop growing?"""
    keeping = projects.STREAM.replace("'deleted'}", "'deleted', 'keep_history': '5 seconds'}")
    project = bench.project("keeping", keeping, projects.BITEMPORAL)
    stream = Contender(project.database, NarrowLog(bench.scaled(100_000)), partial(project.dbt, "build"))
    stream.load()
    stored, rounds = [], 60
    with stream.staying(PACED_RUN) as resident:
        for _ in range(rounds):
            resident.take(bench.scaled(10_000))
            with opened(project.database) as connection:
                both = "select (select count(*) from accounts__journal) + (select count(*) from history)"
                stored.append(connection.execute(both).fetchone()[0])
    stream.verify()
    early, late = max(stored[rounds // 3 : -rounds // 3]), max(stored[-rounds // 3 :])
    yield Finding(
        "With `keep_history`, the journal and snapshot of 100,000 keys stop growing",
        f"At most {early:,} rows in rounds 21 to 40, and {late:,} in rounds 41 to 60",
        late < 1.2 * early,
    )
