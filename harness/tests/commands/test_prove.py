"""`tidemark prove` and its file, from the command to the record that a run gets. proofs/ tests the reasoning."""

import pytest

from support.environments import add_target, on_target
from support.proving import ORDERS, PROBES, add_probes, probe, record, scopes
from support.sources import Log

BY_ID = [[{"id": '"id"'}]]
STREAM, RATES = "model.user.orders", "source.user.lookups.rates"


@pytest.fixture(scope="module")
def proved(project):
    """The file and the report from before anything is built. Then everything is."""
    add_probes(project)
    report = project.report("prove")
    text = (project.folder / "macros/tidemark_proofs.sql").read_text()
    project.dbt("build")
    return text, {model["name"]: model["inputs"] for model in report["models"]}


@pytest.fixture
def file(project, proved):
    yield project.folder / "macros/tidemark_proofs.sql"
    project.write("macros/tidemark_proofs.sql", proved[0])
    probe(project, "paired", PROBES["paired"])


def test_a_run_gets_what_was_proved_before_anything_was_built(project, proved):
    assert proved[1]["joined"] == [
        {"name": "orders", "on": {"id": "id"}, "reason": None},
        {"name": "lookups.rates", "on": None, "reason": "it is not followed"},
    ]
    joined = record(project, "joined")
    assert (joined["whole"], joined["stamps"], joined["unfollowed"]) == (None, ["at", "run"], [RATES])
    assert [(call["number"], call["input"], call["cuts"]) for call in joined["calls"]] == [(0, STREAM, True)]
    assert joined["reaches"][STREAM] == [{"level": "rows", "by": {"id": '"id"'}}]
    assert joined["reaches"][RATES] == [{"level": "groups", "by": {"value": '"code"'}}]
    assert scopes(project, "paired") == [*BY_ID, [{"value": '"version"'}]]
    assert scopes(project, "dated") == BY_ID


def test_the_file_is_the_same_once_all_is_built_and_types_are_then_reported(project, proved):
    (unlike,) = [model for model in project.report("prove", "--check")["models"] if model["name"] == "unlike"]
    (call,) = record(project, "unlike")["calls"]
    assert (call["scopes"], unlike["inputs"][0]["reason"]) == ([], call["reason"])
    assert '"ratio" of rates is double' in call["reason"]


def test_a_cast_that_may_fail_on_a_row_which_the_query_leaves_out_is_not_used(project, proved):
    parsed = record(project, "parsed")
    assert (scopes(project, "parsed"), parsed["reaches"][STREAM]) == ([[]], [{"level": "all", "by": {}}])
    assert "may fail on a text" in parsed["calls"][0]["reason"]
    assert scopes(project, "measured") == [[{"number": 'CAST(length("id") AS INT)'}]]


@pytest.mark.parametrize("engine_name", ["duckdb"], indirect=True)
def test_an_equality_under_a_collation_and_a_name_that_has_come_are_not_believed(project, proved):
    assert scopes(project, "labelled") == [[{"label": '"id"'}]]
    project.sql("create or replace table raw.rates (code bigint, label text collate nocase, ratio double, new int)")
    project.dbt("run", "--select", "labelled", "joined")
    assert "with a collation" in record(project, "labelled")["calls"][0]["reason"]
    assert scopes(project, "joined") == BY_ID

    project.sql("alter table raw.rates add column id text")
    project.dbt("run", "--select", "joined")
    project.sql("create or replace table raw.rates (code bigint, label text, ratio double)")
    assert record(project, "joined")["whole"].startswith("rates has other columns")
    assert record(project, "joined")["reaches"][STREAM] == [{"level": "all", "by": {}}]


def test_a_proof_belongs_to_one_query_and_each_target_keeps_its_own(project, file):
    by_target = f"select id from {ORDERS} as orders {{{{ 'limit 5' if target.name == 'dev' }}}}"
    probe(project, "paired", by_target)
    add_target(project, "dev", schema="dev")
    before = file.read_text()
    assert "out of date for paired" in project.tidemark("prove", "--check", exit_code=1).stderr
    project.dbt("run", "--select", "paired")
    assert "is for other SQL" in record(project, "paired")["whole"]
    assert file.read_text() == before

    assert "paired     orders by id\n" in project.tidemark("prove").stdout
    dev = on_target(project, "dev")
    assert dev.report("prove")["outdated"] == ["paired"]
    dev.dbt("run", "--select", "+joined", "paired")
    project.write("macros/tidemark_proofs.sql", file.read_text())
    project.dbt("run", "--select", "paired")
    assert "limit 5" in record(project, "paired", "dev")["calls"][0]["reason"]
    assert scopes(project, "paired") == scopes(project, "joined", "dev") == BY_ID


@pytest.mark.parametrize("engine_name", ["duckdb"], indirect=True)
def test_damage_spoils_only_its_lines_and_is_mended(project, proved, file):
    lines = proved[0].replace('"version\\"', '"seq\\"').splitlines()
    assert "\n".join(lines) != proved[0].strip()
    conflict = [*lines[:2], "<<<<<<< ours", lines[2], "=======", lines[2][:90], ">>>>>>> theirs", *lines[3:]]
    project.write("macros/tidemark_proofs.sql", "\r\n".join(conflict))
    project.dbt("run", "--select", "paired", "joined")
    assert (scopes(project, "joined"), scopes(project, "paired")) == (BY_ID, [[], []])

    file.write_text(proved[0][:-200])
    assert "is damaged" in project.tidemark("prove", "--check", exit_code=1).stderr
    project.tidemark("prove")
    assert file.read_text() == proved[0]


@pytest.mark.parametrize("engine_name", ["duckdb"], indirect=True)
def test_sql_that_cannot_be_parsed_is_no_failure_but_a_log_that_groups_is(project, file):
    probe(project, "paired", f"select from where {ORDERS} nonsense (")
    log = Log(project, "totals")
    log.define(where="value > 0")
    printed = project.tidemark("prove").stdout
    assert "not proved, since sqlglot cannot parse it" in printed
    assert "note: a row that later leaves `value > 0`" in printed

    log.define("id, max(seq) as seq", where="true group by id")
    (review,) = project.report("prove", "--select", "totals", exit_code=1)["logs"]
    log.define()
    assert review["problems"][0].startswith("group by id would cover only the rows of one run")


def test_a_change_feed_passes_the_review_and_can_be_followed(project, file):
    project.sql("create table raw.topic (seq bigint, message varchar)")
    project.write("models/topic.yml", {"sources": [{"name": "raw", "tables": [{"name": "topic"}]}]})
    feed = "tidemark.debezium(source('raw', 'topic'), 'id', {'id': 'integer'}, 'seq', 'message', connector='mysql')"
    settings = {"cursor": "seq", "version": "_version", "deleted": "_deleted"}
    project.stream("feed", f"select * from {{{{ {feed} }}}} as events", settings)
    probe(project, "paired", "select * from {{ tidemark.follow(ref('feed')) }} as feed")
    report = project.report("prove", "--select", "feed+")
    assert report["logs"] == [{"name": "feed", "problems": [], "notes": []}]
    assert report["models"][0]["inputs"] == [{"name": "feed", "on": {"id": "id"}, "reason": None}]
