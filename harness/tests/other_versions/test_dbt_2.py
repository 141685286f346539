"""What the cases do not reach on dbt 2: its Jinja, operations, kills, and a warehouse that changes hands."""

import json
import os
import random
import re
import shutil
import subprocess
import time

import pytest

from support.dbt2 import QUIET
from support.operations import CHANGES, write_snapshot
from support.project import ROOT
from support.sources import CHANGE_SETTINGS, SIGNED, Extracts, Log
from support.states import Backup, stored_state

DERIVED = {"mode": "derived"}
SUMS = """
    select value % 2 as parity, {} as total
    from {{{{ tidemark.follow(ref('readings'), on={{'parity': 'value % 2'}}) }}}} as readings
    group by 1
"""
# Its groups are not in the order of their names, into which dbt 2 sorts a marker's.
GROUPED = """
    {{ config(materialized='incremental', meta={'tidemark': {'trust_on': true}}) }}
    select version as z, value % 2 as a, count(*) as n
    from {{ tidemark.active(ref('readings')) }} as readings
    where {{ tidemark.in_changed_groups(ref('readings'), {'z': 'version', 'a': 'value % 2'}) }}
    group by 1, 2
"""
AWKWARD = "é{0}{1} \\ ' \" ~\x7f€😀"


@pytest.fixture(scope="module")
def project(new_project):
    return new_project("dbt2")


def test_the_jinja_helpers_give_what_they_do_on_dbt_1(new_project):
    project = new_project("dbt2")
    project.write(
        "models/helpers.sql",
        """
        {% set text = var('text') %}
        select {{ tidemark._literal(tidemark._json([
            {'z': text, 'a': [1, 0.5, true, none, {'y': 1, 'B': 2}]},
            tidemark._json({'z': 1, 'B': {'y': 1, 'x': 2}, 'a': 3}, sort_keys=true),
            tidemark._bytes(text),
            tidemark._fill('{0}|{1}|{0}', [text, 'second']),
            tidemark._full_match('(?i)(a|ab)(c)?', 'AB'),
            tidemark._full_match('a', 'ab'),
            tidemark._first([]),
            tidemark._shortened(text * 9, 40),
            tidemark._count(1234567, 'row'),
            tidemark._later('2026-01-01T23:59:59.999999Z', '0.000001'),
            tidemark._debezium_unsent_spellings('__debezium_unavailable_value').texts,
        ])) }} as results
        """,
    )
    project.write("dbt_project.yml", {"name": "user", "profile": "user", "vars": {"text": AWKWARD}})
    results = []
    for dbt in (project.dbt_1, project.dbt):
        assert list(dbt("run").results) == ["helpers"]  # And none of the package's examples.
        results.append(project.value("select results from analytics.helpers"))
    assert results[0] == results[1]
    assert json.loads(results[0])[0]["z"] == AWKWARD


def test_the_macro_plan_compares_with_what_is_stored(new_project):
    project = new_project("dbt2")
    same, grown, rekeyed = (Log(project, name) for name in ("same", "grown", "rekeyed"))
    for log in (same, grown, rekeyed):
        log.add((1, "A", 1, False, 1))
    project.dbt("run")
    grown.define("*, value * 2 as twice", on_schema_change="append_new_columns")
    rekeyed.key = ["id", "value"]
    rekeyed.define()
    said = project.operate("plan", select=["same", "grown"])
    assert "same fits what is stored" in said
    assert "grown would change its columns: adds twice" in said
    assert "[needs_migrate]" in project.operate("plan", check=False)


SESSION = re.compile(r'"session": "\w+"')


class Life:
    """Streams of each kind, with a snapshot and derived models, and the changes that come to them."""

    def __init__(self, project):
        self.project = project
        self.readings, self.lots = Log(project, "readings"), Extracts(project, "lots")
        columns = {"part": "varchar", "seq": "bigint", "id": "varchar", "värde": "integer"}
        self.topic = Log(project, "topic", {"cursor": "seq", "partition": "part"}, columns)
        project.stream("sums", SUMS.format("sum(value)"), DERIVED, key="parity")
        project.write("models/grouped.sql", GROUPED)
        write_snapshot(project, "readings")
        self.restart = Backup(project.engine).restore

    def live(self, *dbts):
        self.restart()
        self.lots.copies = 0
        copies = [{"1-4": "a"}, {"1-5": "a"}, {"1-1": "b"}, None]  # The third is held.
        for step, (dbt, changes, copy) in enumerate(zip(dbts, CHANGES, copies, strict=True)):
            self.readings.add(*changes)
            self.topic.add((AWKWARD, step, "a", step), ("p", step, "b", step))
            if copy:
                self.lots.add(copy)
            dbt("build")
            assert len({row["transform_version"] for row in self.readings.ledger()}) == 1
        return comparable(self.project)


def comparable(project):
    """Without the saved queries, which differ in their spaces, and the session's settings, which differ by DuckDB."""
    state = {table: rows for table, rows in stored_state(project).items() if not table.endswith("__query")}
    for row in (row for rows in state.values() for row in rows):
        row |= {name: SESSION.sub("", value) for name, value in row.items() if isinstance(value, str)}
    for row in state["analytics.topic__batches"]:
        row["pruned_before"] = bool(row["pruned_before"])
    for row in state["analytics.readings__batches"]:
        del row["recorded_at"]  # Under dbt 1, an erasure has one time in all its streams.
    return state


@pytest.fixture(scope="module")
def life(project):
    return Life(project)


def test_a_warehouse_goes_back_and_forth(life):
    one, two = life.project.dbt_1, life.project.dbt
    on_dbt_1 = life.live(one, one, one, one)
    assert on_dbt_1["analytics.lots__batches"][-1]["outcome"] == "held"
    assert life.live(two, two, one, two) == on_dbt_1


def test_operations_store_what_they_do_on_dbt_1(life):
    project = life.project
    life.restart()
    life.lots.copies = 0
    life.readings.add(*CHANGES[0])
    life.lots.add({"1-4": "a"})
    life.lots.add({"1-1": "b"})
    life.topic.add((AWKWARD, 1, "a", 1))
    project.dbt("run", "--select", "readings", "lots", "sums", "topic")
    life.readings.add(*CHANGES[1])
    life.topic.add((AWKWARD, 2, "a", 2))
    project.sql("create table raw.archive as select 0::bigint seq, 'z' id, 1 as version, false deleted, 90 as value")
    project.dbt("build", "--select", "readings", "topic", "sums", "readings_history")
    operations = [
        ("erase", {"stream": "readings", "keys": ["c"], "drop_history": True}),
        ("resolve", {"stream": "lots", "decision": "accept", "dry_run": True}),
        ("resolve", {"stream": "lots", "decision": "accept"}),
        ("backfill", {"stream": "readings", "relation": "raw.archive", "id": "2019"}),
        ("retract", {"stream": "readings", "batch": 2}),
        ("resync", {"stream": "readings", "relation": "raw.archive", "position": "6"}),
        ("erase", {"stream": "readings", "keys": ["c"], "readmit": True}),
        ("prune", {"stream": "topic", "before": "0 seconds"}),
    ]
    start, states = project.engine.path.read_bytes(), []
    for operate in (project.call, project.operate):
        project.engine.path.write_bytes(start)
        for macro, arguments in operations:
            operate(macro, **arguments, **SIGNED)
        states.append(comparable(project))
    assert states[0] == states[1]

    assert "readings" in project.operate("status")
    assert "truncated" in project.operate("show", stream="lots", batch=2)
    assert "nothing is held" in project.operate("resolve", check=False, stream="lots", decision="accept", **SIGNED)
    assert "RESET" in project.operate("reset", stream="readings", **SIGNED)
    life.readings.run()
    assert life.readings.live() == [("a", 11), ("c", 30), ("d", 40)]
    assert len(life.readings.ledger()) == 1


def test_derived_streams_are_recomputed_erased_and_renamed(new_project):
    project = new_project("dbt2", threads=2)
    log = Log(project, "people", {"cursor": "seq"}, {"seq": "bigint", "id": "varchar", "value": "integer"})
    people = "{{ tidemark.follow(ref('people'), on='id') }} as people"
    stamps = "now() as loaded_at, '{{ run_started_at }}' as started_at, '{{ invocation_id }}' as run"
    project.stream("stamped", f"select id, 2 * value as value, {stamps} from {people}", DERIVED)
    project.stream("ranked", f"select id, rank() over (order by value) as value from {people}", DERIVED)
    log.add((1, "ann", 10), (2, "bo", 20), (3, "secret", 5))
    project.dbt("run")
    log.add((4, "cyd", 1))
    assert project.dbt("run").warnings == []
    assert project.live("ranked") == [("ann", 3), ("bo", 4), ("cyd", 1), ("secret", 2)]
    project.dbt_1("run")
    assert [batch["rows_applied"] for batch in project.ledger("stamped") if batch["rows_applied"]] == [3, 1]

    project.operate("erase", stream="people", where="value = 5", drop_history=True, **SIGNED)
    assert "secret" not in repr(stored_state(project))
    assert project.live("ranked") == [("ann", 2), ("bo", 3), ("cyd", 1)]

    (project.folder / "models/people.sql").unlink()
    renames = {"cursor": "seq", "renamed_from": "people", "renamed_columns": {"id": "name"}}
    query = "select seq, id as name, value from {{ source('people', 'people') }} where {{ tidemark.in_window('seq') }}"
    project.stream("persons", query, renames, key="name")
    for model in ("stamped", "ranked"):
        (project.folder / f"models/{model}.sql").unlink()
    log.add((5, "secret", 6), (6, "bo", 21))
    project.dbt("run")
    assert project.live("persons", "name, value") == [("ann", 10), ("bo", 21), ("cyd", 1)]
    assert [batch["reason"] for batch in project.ledger("persons")[-3:]] == ["model", "columns", None]


def test_rare_faults_of_a_source_are_noticed(new_project):
    project = new_project("dbt2", threads=2)

    def log(name, contract=False, **types):
        columns = {"seq": "bigint", "id": "varchar", "value": "integer"} | types
        return Log(project, name, {"cursor": "seq"}, columns, contract={"enforced": contract})

    days, leaping, restarted = log("days", seq="varchar"), log("leaping"), log("restarted")
    cased, priced = log("cased", id="varchar collate nocase"), log("priced", True, value="decimal(10,4)")

    def contract(kind):
        types = {"seq": "bigint", "id": "varchar", "value": kind}
        columns = [{"name": name, "data_type": own} for name, own in types.items()]
        project.write("models/priced.yml", {"models": [{"name": "priced", "columns": columns}]})
        priced.define(f"seq, id, cast(value as {kind}) as value")

    contract("decimal(10,4)")
    firsts = {days: "31/01/2024", leaping: 999, restarted: 2, cased: 1, priced: 1}
    for stream, position in firsts.items():
        stream.add((position, "A", "1.2345" if stream is priced else 1))
    project.dbt("run")
    restarted.drop("true")
    for stream, position in {days: "01/02/2024", leaping: 10, restarted: 1, cased: 2}.items():
        stream.add((position, "a", 2))
    run = project.dbt("run", "--exclude", "priced", check=False)
    assert "its key id has 'a' and 'A'" in run.failures()["cased"]
    assert [stream.newest("rows_late") for stream in (days, leaping)] == [1, 1]
    assert restarted.newest("outcome", "reason") == ("held", "rewound")
    contract("decimal(8,2)")
    assert "cannot hold 1 value (such as '1.2345')" in priced.error("--full-refresh")


def test_a_changed_macro_or_setting_and_a_header_are_heeded(new_project):
    project = new_project("dbt2")
    log = Log(project, "readings")
    log.define("*, {{ stamps() }}")
    log.add(*CHANGES[0])
    stamps = "'{{ run_started_at }}' as started_at, '{{ invocation_id }}' as run"
    project.write("macros/stamps.sql", f"{{% macro stamps() %}}{stamps}{{% endmacro %}}")

    def totals(dbt, total, **settings):
        header = "create or replace temporary macro doubled(n) as 2 * n;"
        project.stream("sums", SUMS.format("{{ total() }}"), DERIVED | settings, key="parity", sql_header=header)
        project.write("macros/total.sql", f"{{% macro total() %}}{total}{{% endmacro %}}")
        dbt("run")
        assert log.status()["state"] == "ok"
        return project.live("sums", "total"), len(project.ledger("sums"))

    assert totals(project.dbt_1, "sum(value)") == totals(project.dbt, "sum(value)") == ([(60,)], 1)
    assert totals(project.dbt, "sum(doubled(value))") == totals(project.dbt, "sum(doubled(value))") == ([(120,)], 2)
    totals(project.dbt, "sum(doubled(value))", checks={"small": "total < 100"})
    assert project.ledger("sums")[-1]["rows_quarantined"] == 1


def test_a_cursor_keeps_its_nanoseconds(new_project):
    columns = {"seq": "timestamp_ns", "id": "varchar", "value": "integer"}
    log = Log(new_project("dbt2"), "fine", {"cursor": "seq", "lookback": "0 seconds"}, columns)
    log.feed(("2026-01-01 00:00:00.123456789", "a", 1))
    assert log.newest("cursor_to") == "2026-01-01T00:00:00.123456789Z"


def test_an_engine_that_needs_open_transactions_is_refused(new_project):
    project = new_project("dbt2")
    log = Log(project, "readings")
    engine = "{{ return(dict(tidemark.duckdb___engine(), commit=tidemark._transactions())) }}"
    project.write("macros/engine.sql", f"{{% macro duckdb___engine() %}}{engine}{{% endmacro %}}")
    assert "which dbt 2 does not keep" in log.error()


def test_kill_9_leaves_whole_batches(new_project):
    project, chance = new_project("dbt2"), random.Random(0)
    log = Log(project, "killed", CHANGE_SETTINGS | {"batch_size": 1000})
    project.sql("insert into raw.killed select n, 'k' || n % 1500, n, false, n from generate_series(1, 12000) as s (n)")
    ends = """
        select
            (select max(cast(cursor_to as bigint)) from analytics.killed__batches),
            (select count(*) from analytics.killed__journal),
            (select max(value) from analytics.killed)
    """
    seen = []
    for _ in range(4):
        with project.start("run") as process:
            assert any("PUBLISHED" in line for line in process.stdout)
            time.sleep(chance.uniform(0, 0.25))  # Not a wait: any moment will do.
            process.kill()
        ((checkpoint, *others),) = project.sql(ends)
        assert others == [checkpoint, checkpoint]
        seen.append(checkpoint)
    assert seen[0] < 12000

    log.run()
    assert [batch["cursor_to"] for batch in log.ledger()] == [str(end) for end in range(1000, 12001, 1000)]
    assert log.live() == sorted((f"k{n % 1500}", n) for n in range(10501, 12001))


def test_a_fresh_clone_builds_without_a_warning(tmp_path):
    for folder in ("macros", "models", "proofs", "seeds", "snapshots", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("dbt_project.yml", "profiles.yml", ".dbtignore"):
        shutil.copy(ROOT / file, tmp_path)
    build = [os.environ["TIDEMARK_DBT2"], "build"]
    done = subprocess.run(build, cwd=tmp_path, env=os.environ | QUIET, capture_output=True, text=True, check=False)
    assert (done.returncode, "Finished 'build' successfully" in done.stdout) == (0, True), done.stdout + done.stderr
    assert "3 unit tests" in done.stdout


def test_readers_keep_the_filter_of_a_ref_and_raise_no_warning(new_project):
    project = new_project("dbt2")
    log = Log(project, "readings")
    write_snapshot(project, "readings")
    readers = {
        "pinned": "at_batch(ref('readings'), 1)",
        "ledger": "batches(ref('readings'))",
        "flag": "status(ref('readings'))",
        "stretches": "scd2(ref('readings_history'), 'label')",
    }
    log.define("*, 'a' as label")
    for model, call in readers.items():
        project.write(f"models/{model}.sql", f"select * from {{{{ tidemark.{call} }}}} as given")
    log.add(*CHANGES[0])
    for flags, has_rows in [((), True), (("--empty",), False)]:
        assert project.dbt("build", *flags).warnings == []
        assert {bool(project.sql(f"select 1 from analytics.{model}")) for model in readers} == {has_rows}
