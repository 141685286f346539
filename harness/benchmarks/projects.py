"""The dbt projects that are measured: Tidemark's, and the same job by hand."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from benchmarks.measuring import Cost, measure
from tidemark._init.package_files import package_root

OWN_BIN = Path(sys.executable).parent

STREAM = """
{{ config(materialized='incremental_versioned', unique_key='id',
    meta={'tidemark': {'cursor': 'seq', 'version': 'version', 'deleted': 'deleted'}}) }}
select * from raw.changes where {{ tidemark.in_window('seq') }}
"""
BITEMPORAL = "{% snapshot history %}{{ tidemark.bitemporal(ref('accounts')) }}{% endsnapshot %}"
OPEN_BELIEFS = "(from main.history where dbt_valid_to is null and _tidemark_valid_to is null)"
GUARDED_MERGE = """
{{ config(materialized='incremental', unique_key='id', incremental_strategy='merge',
    merge_update_condition='DBT_INTERNAL_SOURCE.version > DBT_INTERNAL_DEST.version') }}
select * from raw.changes
{% if is_incremental() %} where seq > (select max(seq) from {{ this }}) {% endif %}
qualify row_number() over (partition by id order by version desc) = 1
"""
GUARDED_TRINO_MERGE = """
{{ config(materialized='incremental', unique_key='id', incremental_strategy='merge') }}
select seq, id, version, deleted, name, status, amount, updated_at
from (
    select *, row_number() over (partition by id order by version desc) as nth from raw.changes
    {% if is_incremental() %} where seq > {{ run_query('select max(seq) from ' ~ this)[0][0] }} {% endif %}
) as change
where nth = 1
{% if is_incremental() %}
    and not exists (select 1 from {{ this }} as stored where stored.id = change.id and stored.version >= change.version)
{% endif %}
"""
ANTI_JOINED_MERGE = GUARDED_TRINO_MERGE.replace(
    "{{ run_query('select max(seq) from ' ~ this)[0][0] }}", "(select max(seq) from {{ this }})"
)
GUARDED_DELETE_INSERT = """
{{ config(materialized='incremental', unique_key='id', incremental_strategy='delete+insert') }}
select * from raw.changes as change
{% if is_incremental() %}
where seq > (select max(seq) from {{ this }})
    and not exists (from {{ this }} as stored where stored.id = change.id and stored.version >= change.version)
{% endif %}
qualify row_number() over (partition by id order by version desc) = 1
"""
TIMESTAMP_SNAPSHOT = """
{% snapshot history %}
{{ config(strategy='timestamp', unique_key='id', updated_at='updated_at') }}
select * from {{ ref('accounts') }}
{% endsnapshot %}
"""
EXTRACTS = """
{{ config(materialized='incremental_versioned', unique_key='id',
    meta={'tidemark': {'mode': 'extracts', 'published_at': 'updated_at'}}) }}
select * from raw.changes
"""
CHECK_SNAPSHOT = """
{% snapshot history %}
{{ config(strategy='check', unique_key='id', check_cols='all', hard_deletes='invalidate') }}
select * from raw.changes
{% endsnapshot %}
"""


class DbtProject:
    """`tools` is the bin folder of a peer's environment. Without it, the project has Tidemark installed."""

    def __init__(self, folder: Path, model: str | None, snapshot: str | None = None, tools: Path | None = None) -> None:
        self.folder, self.tools = folder, tools or OWN_BIN
        self.database = folder / "warehouse.duckdb"
        for path, text in {"models/accounts.sql": model, "snapshots/history.sql": snapshot}.items():
            (folder / path).parent.mkdir(parents=True)
            if text:
                (folder / path).write_text(text)
        (folder / "dbt_project.yml").write_text(yaml.safe_dump({"name": "bench", "profile": "bench"}))
        self.use_duckdb()
        if tools is None:
            (folder / "packages.yml").write_text(yaml.safe_dump({"packages": [{"local": str(package_root())}]}))
            (folder / "dbt_packages").mkdir()
            (folder / "dbt_packages" / "tidemark").symlink_to(package_root())

    def add_model(self, name: str, text: str) -> None:
        (self.folder / "models" / f"{name}.sql").write_text(text)

    def use_duckdb(self, **settings: str) -> None:
        self.connect_to({"type": "duckdb", "path": str(self.database), "settings": settings})

    def connect_to(self, output: dict[str, Any]) -> None:
        profile = {"bench": {"target": "bench", "outputs": {"bench": output | {"schema": "main"}}}}
        (self.folder / "profiles.yml").write_text(yaml.safe_dump(profile))

    def dbt(self, *arguments: str) -> Cost:
        return measure([self.tools / "dbt", *arguments], self.folder)

    def tidemark(self, *arguments: str) -> Cost:
        return measure([self.tools / "tidemark", *arguments], self.folder)

    def model_time(self, name: str = "accounts", command: str = "run") -> Cost:
        """Runs the model, and gives the time that dbt itself reports for it."""
        whole = self.dbt(command, "--select", name)
        results = json.loads((self.folder / "target" / "run_results.json").read_text())["results"]
        (result,) = (result for result in results if not result["unique_id"].startswith("operation."))
        return replace(whole, wall=result["execution_time"], cpu=0, megabytes=0)
