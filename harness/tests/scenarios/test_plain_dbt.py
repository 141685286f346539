"""The sandbox lets dbt's own materializations do all that they need, in a scenario and in a plan."""

import pytest

from support.sources import CHANGE_SETTINGS

pytestmark = [pytest.mark.slow, pytest.mark.trino]

MODELS = {  # Each reads the one before it.
    "viewed": "materialized='view'",
    "tabled": "materialized='table', indexes=[{'columns': ['id']}]",
    "merged": "materialized='incremental', unique_key='id', incremental_strategy='merge'",
    "swapped": "materialized='incremental', unique_key='id', incremental_strategy='delete+insert'",
}
SNAPSHOT = """{% snapshot past %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
select id, value from {{ tidemark.live(ref('orders')) }} as live {% endsnapshot %}"""


@pytest.fixture(scope="module")
def layered(project):
    project.write("seeds/changes.csv", "seq,id,version,deleted,value\n1,A,1,false,1\n")
    for above, (name, config) in zip(["changes", *MODELS], MODELS.items(), strict=False):
        project.write(f"models/{name}.sql", f"{{{{ config({config}) }}}} select * from {{{{ ref('{above}') }}}}")
    project.stream(
        "orders", "select * from {{ ref('swapped') }} where {{ tidemark.in_window('seq') }}", CHANGE_SETTINGS
    )
    project.write("snapshots/past.sql", SNAPSHOT)
    return project


def test_a_scenario_builds_each_twice(layered):
    rows = [{"seq": number, "id": "A", "version": number, "deleted": False, "value": number} for number in (1, 2)]
    runs = [{"replace": {"ref('changes')": [row]}, "expect": {"current": [{"value": row["value"]}]}} for row in rows]
    layered.write("tests/scenarios/past.yml", {"scenarios": [{"name": "twice", "model": "past", "runs": runs}]})
    assert layered.report("test")["passed"] == 1


def test_a_plan_builds_what_is_missing_and_then_copies_what_is_stored(layered):
    assert [each["detail"] for each in layered.report("plan")["streams"]] == ["PUBLISHED start..1: 1 applied"]
    layered.dbt("build", "--select", "+orders")
    query = "select seq, id, version, deleted, value + 1 as value from {{ ref('swapped') }}"
    layered.stream("orders", query + " where {{ tidemark.in_window('seq') }}", CHANGE_SETTINGS)
    assert [each["columns"] for each in layered.report("diff")["streams"]] == [{"value": 1}]
    assert layered.live("orders") == [("A", 1)]
    assert not layered.sql("select 1 from information_schema.schemata where schema_name like '%tidemark%'")
