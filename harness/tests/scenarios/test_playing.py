"""`tidemark test` on a user's project."""

import json
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import yaml

from support.faults import wait_until

PLAYED = (Path(__file__).parent / "played.yml").read_text()
NAMES = [scenario["name"] for scenario in yaml.safe_load(PLAYED)["scenarios"]]
WINDOW = "where {{ tidemark.in_window('seq') }}"


@pytest.fixture(scope="module")
def shop(project):
    columns = "seq bigint, id integer, amount decimal(9, 2), note varchar, seen timestamp with time zone"
    project.sql(f"create table raw.changes ({columns})")
    project.sql("insert into raw.changes (seq, id, amount) values (1, 99, 99)")
    tables = [{"name": "changes"}, {"name": "prices"}]
    project.write("models/sources.yml", {"sources": [{"name": "shop", "schema": "raw", "tables": tables}]})
    project.write("seeds/more_changes.csv", "seq,id,amount,note\n3,7,4,seeded\n")
    project.write("models/staged.sql", "select * from {{ source('shop', 'changes') }}")
    staged = f"select * from {{{{ ref('staged') }}}} {WINDOW}"
    settings = {"cursor": "seq", "checks": {"positive": "amount > 0"}, "gates": {"max_bad_ratio": False}}
    project.stream("orders", staged, settings, schema="sales", post_hook="delete from raw.changes")
    project.stream("misspelled", staged, {"cursor": "sq"})
    project.stream("prices", "select * from {{ source('shop', 'prices') }}", {"mode": "extracts"})
    totals = "select note, sum(amount) as total from {{ tidemark.follow(ref('orders'), on='note') }} as o group by 1"
    project.stream("totals", totals, {"mode": "derived"}, key="note")
    history = "{% snapshot history %}{{ tidemark.bitemporal(ref('orders')) }}{% endsnapshot %}"
    project.write("snapshots/history.sql", history)
    project.write("models/reads_by_name.sql", "select changes.id from (select 1) as one, raw.changes")
    project.write("models/writes_by_name.sql", "{% do run_query('delete from raw.changes') %} select 1 as id")
    project.write("tests/scenarios/played.yml", PLAYED)
    return project


def schemas(project):
    return {name for (name,) in project.sql("select schema_name from information_schema.schemata") if "pg_" not in name}


@pytest.fixture(scope="module")
def played(shop):
    before, junit = schemas(shop), shop.folder / "out/scenarios.xml"
    result = shop.tidemark("test", "--json", "--junit", junit, exit_code=1)
    report = json.loads(result.stdout)
    by_name = {scenario["name"]: scenario for scenario in report["scenarios"]}
    return SimpleNamespace(report=report, by_name=by_name, junit=junit, before=before, stderr=result.stderr)


@pytest.mark.trino
@pytest.mark.parametrize("name", NAMES)
def test_status(played, name):
    assert played.by_name[name]["status"] == name.partition(",")[0], played.by_name[name]["problems"]


def test_a_failure_shows_the_difference_by_key(played):
    rows, applied = played.by_name["fail, by key <&>"]["problems"]
    assert rows["details"] == [
        "different   id=1: amount is 1, expected 5; note is '\\x1b[2J', expected x",
        "missing     id=3, amount=3, note=NULL",
        "unexpected  id=2, amount=2, note=NULL",
    ]
    assert (PLAYED.splitlines()[applied["line"] - 1].strip(), applied["run"]) == ("rows_applied: 3", 1)
    assert applied["details"] == ["expected 3, got 2"]
    assert [problem["details"] for problem in played.by_name["fail, on a row too few"]["problems"]] == [
        ["unexpected  amount=1"],
        ["expected 'anything', got no error"],
    ]


def test_a_run_that_reads_nothing_has_no_outcome_and_no_counts(played):
    assert [problem["details"] for problem in played.by_name["fail, on the counts of an earlier run"]["problems"]] == [
        ["expected published, got NULL", "the run found nothing new to read"],
        ["expected 1, got 0", "the run found nothing new to read"],
    ]


def test_an_error_names_its_cause(played):
    line = PLAYED.splitlines().index("        expect: {rows: [{amont: 1}]}") + 1
    causes = [
        "cannot hold 2026-03-04 09:00:00.0000001",
        f"played.yml:{line}: ref('orders') has no column amont. Did you mean amount?",
        "these rows do not fit source('shop', 'changes')",
        "reads raw.changes by name",
        "could change real data",
    ]
    for name, cause in zip([name for name in NAMES if name.startswith("error")], causes, strict=True):
        assert cause in played.by_name[name]["problems"][0]["details"][0]


@pytest.mark.trino
def test_real_data_is_untouched_and_no_schema_is_left(shop, played):
    assert (shop.sql("select id from raw.changes"), schemas(shop)) == ([(99,)], played.before)


def test_junit_has_what_json_has(played):
    root = ElementTree.parse(played.junit).getroot()
    assert [played.report[name] for name in ("ok", "passed", "failed", "errors")] == [False, 4, 4, 5]
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["13", "4", "5"]
    assert [case.get("name") for case in root.iter("testcase")] == NAMES
    assert "missing     id=3" in root.find(".//failure").text


def test_it_says_when_dbtignore_lacks_the_folder(played):
    assert "Add the line tests/scenarios/ to .dbtignore" in played.stderr


def test_what_does_not_fit_the_project_is_refused_with_file_and_line(shop):
    given = "given: {{\"source('shop', '{}')\": [{{{}}}]}}, expect: {{rows: []}}"
    faults = [
        ("ordrs", "expect: {rows: []}", "the project has no ref('ordrs'), or it is disabled. Did you mean"),
        ("orders", given.format("chnges", "id: 1"), "the project has no source('shop', 'chnges')"),
        ("orders", given.format("prices", "id: 1"), "is no input here: orders does not read it"),
        ("orders", given.format("changes", "amont: 1"), "has no column amont. Did you mean amount?"),
        ("orders", given.format("changes", "amount: 1.234"), "cannot hold 1.234"),
        ("orders", given.format("changes", "id: 5e-1"), "cannot hold 5e-1"),
        ("orders", "expect: {rows_stal: 1}", "Did you mean rows_stale?"),
        ("staged", "expect: {outcome: held}", "outcome cannot be expected of staged"),
        ("orders", "expect: {rows: {seed: staged}}", "is not a seed"),
        ("prices", "expect: {rows: []}", "its columns are not known"),
    ]
    lines = [f"  - {{name: s{n}, model: {model}, runs: [{{{run}}}]}}" for n, (model, run, _) in enumerate(faults)]
    file = shop.write("other/faults.yml", "\n".join(["scenarios:", *lines]))
    result = shop.tidemark("test", file, exit_code=1)
    refusals = [line for line in result.stderr.splitlines() if str(file) in line]
    for line, (refusal, (_, _, cause)) in enumerate(zip(refusals, faults, strict=True), 2):
        assert f"{file}:{line}: " in refusal and cause in refusal
    assert result.stdout == ""


@pytest.mark.slow
def test_a_selection_plays_only_the_scenarios_of_its_models(shop):
    assert shop.tidemark("test", "--select", "prices", "misspelled", "--scenario", "HOLD").stdout.splitlines() == [
        f"PASS  prices: {NAMES[2]}",
        "1 scenario: 1 passed, 0 failed, 0 errors",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("engine_name", "interrupt"), [("duckdb", signal.SIGINT), ("postgres", signal.SIGTERM)])
def test_an_interrupt_ends_a_long_query_and_leaves_no_schema(new_project, engine_name, interrupt):
    project = new_project(engine_name, threads=2)
    many = project.engine.series(1, 1_000_000)
    endless = f"select sum(a.n % b.n) as total from {many} as a (n), {many} as b (n)"
    project.write("models/endless.sql", f"{{{{ config(materialized='table') }}}} {endless}")
    project.write("models/quick.sql", "select 1 as total")
    runs = [{"expect": {"rows": []}}]
    models = ["quick", "endless", "endless", "endless"]
    listed = [{"name": f"s{number}", "model": model, "runs": runs} for number, model in enumerate(models)]
    project.write("tests/scenarios/endless.yml", {"scenarios": listed})
    before = schemas(project)
    with subprocess.Popen(project.command_line("test"), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().startswith(b"FAIL  quick")
            process.send_signal(interrupt)
            wait_until(lambda: process.poll() is not None, "the command has ended")
        finally:
            process.kill()
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, schemas(project)) == (1, before)
