"""Streams on an engine with other names for its types, which folds names to upper case and sorts NULLs first."""

from pathlib import Path

import pytest
import sqlglot

from support.faults import intercepted, undisturbed
from support.sources import Log

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def unlike(new_project):
    project = new_project("duckdb")
    output = project.engine.profile() | {"schema": "analytics"}
    output["settings"] |= {"default_null_order": "nulls_first_on_asc_last_on_desc"}
    project.write("profiles.yml", {"user": {"outputs": {"default": output}}})
    project.write("macros/engine.sql", (Path(__file__).parent / "unlike_duckdb.sql").read_text())
    return project


def test_a_log_is_read_and_widened_and_backfilled(unlike):
    columns = {"seen": "timestamptz", "id": "varchar", "version": "bigint", "gone": "boolean", "value": "decimal(4,1)"}
    log = Log(unlike, "prices", {"cursor": "seen", "lookback": 0, "version": "version", "deleted": "GONE"}, columns)
    with intercepted(undisturbed) as statements:
        log.feed(("2026-01-01 12:00:00+02", "a", 2, False, 1), ("2026-01-01 12:00:00+02", "b", 1, False, 2))
        unlike.sql(f"alter table {log.source} alter column value type decimal(6,1)")
        log.feed(("2026-01-01 13:00:00+02", "a", 1, False, 3), ("2026-01-01 13:00:00+02", "b", 2, True, 4))
        assert log.newest("CURSOR_TO", "ROWS_STALE") == ("2026-01-01T11:00:00.000000Z", 1)

        # Of two rows with one version, the one that has a position comes first.
        unlike.sql(f"create table raw.archive as select * from {log.source} where false")
        unlike.insert("raw.archive", [(None, "c", 1, False, 5), ("2025-01-01 00:00:00+00", "c", 1, False, 6)])
        log.call("backfill", relation="raw.archive", id="archive")
        assert log.reconcile()["ok"]

    assert log.live() == [("a", 1), ("c", 6)]
    assert unlike.value(f"select typeof(value) from {log.table}") == "DECIMAL(6,1)"
    tokens = (token for sql in statements for token in sqlglot.tokenize(sql, "duckdb"))
    quoted = {token.text for token in tokens if token.token_type == sqlglot.TokenType.IDENTIFIER}
    folded = {"ID", "BATCH", "_TIDEMARK_BATCH"}
    assert {name for name in quoted if name.upper() in folded} == folded


def test_a_name_that_is_not_folded_is_quoted_as_it_is_stored(unlike):
    listed = [unlike.call("_column", name=name, type="STRING") for name in ("ID", "low", "Mixed", "TWIN", "twin")]
    assert [(column["name"], column["sql"]) for column in unlike.call("_unfolded", columns=listed)] == [
        ("id", '"ID"'),
        ("low", '"low"'),
        ("Mixed", '"Mixed"'),
        ("TWIN", '"TWIN"'),
        ("twin", '"twin"'),
    ]


def test_a_type_that_holds_two_others_is_spelled_as_the_engine_does(unlike):
    one, other = (unlike.call("_column", name="amount", type=name) for name in ("INT64", "DEC(6,2)"))
    assert unlike.call("_holding_both", one=one, other=other)["type"] == "DEC(21,2)"
