name: tidemark
version: 0.3.0
profile: tidemark
require-dbt-version: [">=1.11.0", "<3.0.0"]

flags:
  send_anonymous_usage_stats: false

clean-targets: [target, logs]

# So that `status` knows of a stream that failed or was skipped, and `erase` of a table that was rebuilt.
on-run-end: >-
  {{ tidemark._mark_failures(results) ~ tidemark._note_rebuilds(results) if execute and results is defined }}

# dbt pays for every macro that it parses, so it gets only its adapter's engine. One from outside gets the strategies.
macro-paths: >-
  {{ ((['proofs'] if target.profile_name == 'tidemark' else [])
  + ['macros/api', 'macros/core', 'macros/features', 'macros/formats'] + {
    'bigquery': ['macros/engines/bigquery', 'macros/engines/guarded', 'macros/engines/shared'],
    'duckdb': ['macros/engines/duckdb'],
    'postgres': ['macros/engines/postgres'],
    'snowflake': ['macros/engines/snowflake', 'macros/engines/guarded', 'macros/engines/shared'],
    'spark': ['macros/engines/spark', 'macros/engines/iceberg', 'macros/engines/claims', 'macros/engines/shared'],
    'trino': ['macros/engines/trino', 'macros/engines/iceberg', 'macros/engines/claims', 'macros/engines/shared'],
  }.get(target.type, ['macros/engines/claims', 'macros/engines/guarded', 'macros/engines/shared'])) | as_native }}

# The examples are read under this project's own profile only. A project that installs the package parses none.
# dbt 2 would take an empty list for the default, so the other folder is one that does not exist.
model-paths: "{{ (['models'] if target.profile_name == 'tidemark' else ['none']) | as_native }}"
seed-paths: "{{ (['seeds'] if target.profile_name == 'tidemark' else ['none']) | as_native }}"
snapshot-paths: "{{ (['snapshots'] if target.profile_name == 'tidemark' else ['none']) | as_native }}"
test-paths: "{{ (['tests'] if target.profile_name == 'tidemark' else ['none']) | as_native }}"
