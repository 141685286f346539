"""What the sandbox lets through to the engine."""

import pytest

from tidemark._dbt.sandbox.guard import Guard, Refused

ENGINES = ["duckdb", "postgres", "trino", "unheard_of"]
INSIDE = [
    "select 'delete from raw.t; drop table raw.t' as \"update\" -- insert into raw.t",
    "select coalesce(update, 0), t.delete from raw.t as t for update",
    'insert into "DB"."scratch"."t" select * from raw.t on conflict (id) do update set v = 1',
    "with gone as (delete from scratch.t returning *) select * from gone",
    "merge into scratch.t using raw.t on true when matched then update set v = 1 when not matched then insert",
    "begin; create or replace temporary table w as select 1; analyze w; delete from w; drop table if exists w; commit",
    "create table if not exists scratch.t (like raw.t including all)",
    "create unique index on scratch.t (id); alter table scratch.t rename to u; drop view scratch.a, scratch.b cascade",
    "copy scratch.t from 'seed.csv' (header true)",
    "set time zone 'UTC';;",
]
OUTSIDE = [
    "delete from raw.t",
    '/* select */ DELETE -- x\n FROM ONLY raw . "t"',
    "delete from t",
    "delete from other.scratch.t",
    'delete from "scratch.t"',
    "select 1; update raw.t set v = 1",
    "select ';' ; truncate scratch.t, raw.t",
    "with gone as (delete from raw.t returning *) select * from gone",
    "with kept as materialized (update raw.t as t set v = 1 returning *) select 1",
    "with one as (select 1) insert into raw.t select * from one",
    "create temporary table w as with gone as (delete from raw.t returning *) select * from gone",
    "insert or replace into raw.t values (1)",
    "merge into raw.t using scratch.t on true when matched then delete",
    "select * into raw.copy from scratch.t",
    "select * into table copied from scratch.t",
    "copy raw.t from 'rows.csv'",
    "copy scratch.t to 'rows.csv'",
    "copy (select * from scratch.t) to 'rows.csv'",
    "copy from database scratch to db",
    "create or replace view raw.v as select 1",
    "create table temp as select 1",
    "create table temp.t (id integer)",
    "create index i on raw.t (id)",
    "drop table scratch.t, raw.t",
    "drop schema raw cascade",
    "drop schema scratch, raw cascade",
    "alter table scratch.t set schema raw",
    "alter table scratch.t rename to raw.t",
    "explain analyze delete from raw.t",
    "grant all on raw.t to public",
    "call wipe()",
    "do $$ begin delete from raw.t; end $$",
    "attach 'other.duckdb'",
    "insert overwrite raw.t select 1",
    "delete raw.t where true",
    "merge raw.t using scratch.t on true when matched then delete",
    "select 'never closed",
]
READS = {
    "select * from scratch.a, raw.b": [("raw", "b")],
    "select * from scratch.a where id in (select id from db.raw.b)": [("db", "raw", "b")],
    "select * from b": [("b",)],
    "with b as (select * from b) select * from b": [("b",)],
    "with a as (select 1), B as (select * from a) select * from b union all select * from (select * from a) as c": [],
    "with recursive a as (select 1 union all select * from a) select * from a": [],
    "select extract(day from raw.b), x is distinct from raw.c from scratch.a as raw, unnest(raw.d)": [],
    "select * from information_schema.tables": [],
}


def guard(engine):
    return Guard([engine], {("db", "scratch"), ("scratch",)})


@pytest.mark.parametrize("sql", INSIDE)
def test_it_lets_through_what_stays_inside(sql):
    assert [guard(engine).require_inside(sql) for engine in ENGINES] == [None] * len(ENGINES)


@pytest.mark.parametrize("sql", OUTSIDE)
def test_it_refuses_what_could_write_outside(sql):
    for engine in ENGINES:
        with pytest.raises(Refused):
            guard(engine).require_inside(sql)


@pytest.mark.parametrize("text", ["$$'$$", "E'\\''", "1 /* /* */ ' */"])
def test_no_quote_of_postgresql_hides_a_write(text):
    with pytest.raises(Refused, match=r"delete from raw\.t"):
        guard("postgres").require_inside(f"select {text}; delete from raw.t; select {text}")


@pytest.mark.parametrize(
    ("engine", "script"),
    [
        ("bigquery", "begin transaction; assert true as 'it\\'s'; {}; commit transaction"),
        ("bigquery", "begin {}; exception when error then rollback transaction; raise; end"),
        ("bigquery", "begin begin transaction; exception when error then {}; end"),
        ("snowflake", "execute immediate $$ begin {}; exception when other then rollback; raise; end $$"),
        ("snowflake", "execute immediate 'declare e exception (-20001, ''x''); begin if (true) then {}; end if; end'"),
    ],
)
def test_it_reads_the_statements_of_a_script(engine, script):
    guard(engine).require_inside(script.format("delete from scratch.t where true"))
    for outside in ("delete from raw.t where true", "drop table raw.t", "execute immediate :text"):
        with pytest.raises(Refused):
            guard(engine).require_inside(script.format(outside))


@pytest.mark.parametrize("sql", READS)
def test_it_finds_the_real_tables_of_a_query(sql):
    assert [guard(engine).read_outside(sql) for engine in ENGINES] == [READS[sql]] * len(ENGINES)


def test_in_a_query_that_it_cannot_parse_any_dotted_name_may_be_a_table():
    sql = "select a.id from scratch.a, raw.b with some new clause ("
    assert guard("duckdb").read_outside(sql) is None
    assert guard("duckdb").dotted_names(sql) == [("a", "id"), ("raw", "b")]
