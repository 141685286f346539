"""These need dbt 2 and DuckLake, which .ci/dbt2-and-ducklake installs into an environment of their own."""

import os

collect_ignore_glob = [] if os.environ.get("TIDEMARK_DBT2") else ["test_*.py"]
