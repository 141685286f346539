"""The lint that every module's statements pass through: that it finds each construct, and whose it is."""

import pytest

from lint.authors import Authors
from lint.portability import RULES_FOR_A_TARGET, RULES_FOR_THE_CORE, Lint, faults

KEYS = "select * from kept as stored where"
OTHER = "select 1 from given as other where"
# By rule, SQL that breaks it and the same mended.
CONSTRUCTS = [
    ("bare set operation", "select a from t union select a from u", "select a from t union distinct select a from u"),
    ("bare set operation", "select a from t except select a from u", "select * except (a) from t"),
    ("change of every row", "select 1; delete from t", "delete from t where true"),
    ("change of every row", "update t set a = 'where'", "update t set a = 1 where true"),
    ("values as a table", "select * from (values (1)) as t", "insert into t (a) values (1)"),
    ("names after an alias", "select * from (select 1) as t (a)", "with t as (select 1), u as (select 2) select 3"),
    ("offset before limit", "select a from t offset 4 limit 1", "select a from t limit 1"),
    ("rank without an order", "select row_number() over () from t", "select count(*) over () from t"),
    (
        "named window",
        "select lag(a) over later from t window later as (order by a)",
        "select lag(a) over (order by a) from t",
    ),
    ("one word in brackets", "select * from t where (true /* a marker */)", "select * from t where ((true))"),
    ("remainder sign", "select a % 3 from t", "select mod(a, 3) from t where b like '% of %'"),
    (
        "untyped null",
        "select a, b from t union all select a, null from t group by a",
        "select a, b from t union all select a, null from t",
    ),
    ("where without from", "select 1 as a where false", "select a from (select 1 as a) as t where false"),
    ("having alone", "select 1 from t having sum(a) > 0", "select sum(a) from t having sum(a) > 0"),
    (
        "aggregate of an alias",
        "select max(a) as a from t having max(a) > 0",
        "select max(a) as a from t having max(t.a) > 0",
    ),
    ("trim from", "select trim(both 'x' from a) from t", "select trim(a) from t"),
    ("trim of one end", "select rtrim(a, 'Z') from t", "select ltrim(a) from t"),
    ("strpos", "select strpos(a, b) from t", "select 'strpos(a, b)' -- or strpos("),
    ("lateral join", "select * from t cross join lateral (select 1) as u", "select * from t cross join u"),
    ("unnest", "select unnest(a) from t", "select a from t"),
    ("change of type by a value", "alter table t alter column a set data type date using b", "alter table t drop a"),
    ("cast with digits", "select cast(a as decimal(38, 0)) from t", "create table t (a decimal(38, 0))"),
    ("at time zone", "select a at time zone 'UTC' from t", "select a from t"),
    ("interval", "select a + interval '1' day from t", "select a from t"),
    ("word that BigQuery reserves", "select a as hash from t", "select a as hashed from t"),
    ("word that Snowflake reserves", "select a as start from t", "select a as started from t"),
    ("escape in a text", "select 'it''s'", "select ''"),
    ("escape in a text", "select 'a\\d'", "select 'a'"),
    ("doubled quote", "select 'it''s'", "select 'it\\'s', ''"),
    ("name in lower case", 'select "_tidemark_batch" from t', 'select "_TIDEMARK_BATCH", "id" from t'),
    ("name in lower case", 'create table t ("batch" int)', 'create table t ("BATCH" int)'),
]
PLANNABLE = f"{KEYS} not exists ({OTHER} other.id = stored.id and other.at > stored.at) and stored.at > 0"
CONSTRUCTS += [
    ("correlated subquery", faulty, PLANNABLE)
    for faulty in [
        f"{KEYS} exists ({OTHER} other.at > stored.at)",
        f"{KEYS} exists ({OTHER} other.id is not distinct from stored.id)",
        f"{KEYS} exists ({OTHER} other.id = stored.id or other.at = stored.at)",
        f"{KEYS} exists ({OTHER} stored.id = 7)",
        f"{KEYS} stored.id = 7 or exists ({OTHER} other.id = stored.id and other.at > stored.at)",
        f"{KEYS} exists ({OTHER} other.id = stored.id and exists (select 1 from t as third where third.a = stored.at))",
        f"{KEYS} (select sent.a from (select stored.id as a) as sent)",
        f"{KEYS} stored.at = (select other.at from given as other where other.id = stored.id)",
        f"select exists ({OTHER} other.id = stored.id and other.at > stored.at) from kept as stored",
        f"delete from kept as stored where exists ({OTHER} other.at > stored.at)",
    ]
]


def found(sql, dialect="duckdb", core=None, others=None):
    written_by = Authors(core or {"core.sql": sql}, others or {})
    return {fault.rule for fault in faults(sql, dialect, written_by)}


@pytest.mark.parametrize(("rule", "faulty", "mended"), CONSTRUCTS)
def test_each_construct_is_found(rule, faulty, mended):
    dialects = ["duckdb"] * (rule in RULES_FOR_THE_CORE)
    dialects += RULES_FOR_A_TARGET[rule].dialects if rule in RULES_FOR_A_TARGET else []
    assert [dialect for dialect in dialects if rule not in found(faulty, dialect)] == []
    assert [found(mended, dialect) for dialect in dialects] == [set()] * len(dialects)


def test_every_rule_is_shown_to_find_something():
    assert {rule for rule, *_ in CONSTRUCTS} == {*RULES_FOR_THE_CORE, *RULES_FOR_A_TARGET}


def test_a_target_is_held_only_to_its_own_rules():
    sql = "select a % 2 from t"
    assert (found(sql, "bigquery"), found(sql, "spark")) == ({"remainder sign"}, set())


def test_an_equality_may_stand_anywhere():
    is_known = f"exists ({OTHER} other.id = stored.id and other.at > 0)"
    assert found(f"select {is_known} from kept as stored where stored.at = 1 or {is_known}") == set()
    assert found(f"{KEYS} stored.at = (select max(other.at) from given as other where other.id = stored.id)") == set()


def test_the_engine_must_make_an_equality_of_null_safe_equal():
    sql = f"{KEYS} exists ({OTHER} (other.id) is not distinct from (stored.id))"
    assert (found(sql), found(sql, "bigquery")) == (set(), {"correlated subquery"})


def test_a_fragment_is_the_engines_but_what_the_core_puts_into_it_is_not():
    core = {"core.sql": "select {{ tidemark._sql('contains', 'told', name ~ ' % 2') }} from t"}
    engine = {"engine.sql": "{{ return({'contains': 'strpos({0}, {1}) > 0'}) }}"}
    assert found("select strpos(told, a % 2) > 0 from t", core=core, others=engine) == {"remainder sign"}


def test_a_model_is_the_users_but_a_macro_that_it_calls_is_not():
    core = {"core.sql": "{{ return('select 1' ~ ' as a where false') }} {{ 'union' if more }}"}
    user = {"test.py": "MODEL = 'select 2 as a union select * from ({{ macro() }}) as t'"}
    sql = "select 2 as a union select * from (select 1 as a where false) as t"
    assert found(sql, core=core, others=user) == {"where without from"}


def test_the_real_macros_are_told_apart_and_a_fault_is_reported_once():
    lint = Lint()
    lint.see("select row_number() over () as n from t where strpos(a, b) > 0", "duckdb")
    assert lint.report() == ""
    for number in (1, 2):
        lint.see(f'{"delete"} from "table {number}"', "duckdb")  # Spelled whole, it would be this test's.
        assert ("change of every row, on bigquery" in lint.report()) == (number == 1)
