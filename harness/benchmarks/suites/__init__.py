"""The measures. Each suite yields results, and raises if any contender's table is wrong."""

from benchmarks.suites.against_dbt import dbt_2, extracts, large, narrow, narrow_large, small
from benchmarks.suites.audit import audit
from benchmarks.suites.growth import growth, growth_on_postgres
from benchmarks.suites.harness import harness, keep_history, long_life
from benchmarks.suites.history import first_snapshot
from benchmarks.suites.installed import installed
from benchmarks.suites.landing import landing, other_landings
from benchmarks.suites.many_streams import distant_postgres, many_streams
from benchmarks.suites.pipelines import join, join_break_even, join_on_postgres, partitions, unproved_join
from benchmarks.suites.plain_tables import plain_tables
from benchmarks.suites.postgres import postgres
from benchmarks.suites.trino import trino

SUITES = {
    suite.__name__: suite
    for suite in (
        installed,
        small,
        large,
        narrow,
        narrow_large,
        dbt_2,
        many_streams,
        distant_postgres,
        extracts,
        first_snapshot,
        harness,
        long_life,
        keep_history,
        landing,
        other_landings,
        postgres,
        join,
        join_break_even,
        unproved_join,
        join_on_postgres,
        plain_tables,
        partitions,
        audit,
        growth,
        growth_on_postgres,
        trino,
    )
}
