"""The measures. Each suite yields results, and raises if any contender's table is wrong."""

from benchmarks.suites.against_dbt import extracts, large, small
from benchmarks.suites.harness import harness, long_life
from benchmarks.suites.installed import installed
from benchmarks.suites.landing import landing
from benchmarks.suites.pipelines import join, join_on_postgres, partitions
from benchmarks.suites.postgres import postgres
from benchmarks.suites.trino import trino

SUITES = {
    suite.__name__: suite
    for suite in (
        installed,
        small,
        large,
        extracts,
        harness,
        long_life,
        landing,
        postgres,
        join,
        join_on_postgres,
        partitions,
        trino,
    )
}
