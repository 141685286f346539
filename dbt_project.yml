name: tidemark
version: 0.1.0
profile: tidemark
# dbt 2 opens no implicit transaction, and a batch's single commit rests on one.
require-dbt-version: [">=1.11.0", "<2.0.0"]

flags:
  send_anonymous_usage_stats: false

clean-targets: [target, logs]

# The examples run under this project's own profile only, so installing the package adds none.
models:
  tidemark: &examples
    +enabled: "{{ (target.profile_name == 'tidemark') | as_bool }}"
seeds:
  tidemark: *examples
snapshots:
  tidemark: *examples
data_tests:
  tidemark: *examples
unit_tests:
  tidemark: *examples
sources:
  tidemark: *examples
