"""dbt 1.12 keeps a view on the latest version of a model, and PostgreSQL changes no column that a view reads."""

from importlib.metadata import version

import pytest

from support.sources import Log

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(version("dbt-core").startswith("1.11."), reason="dbt-core 1.11 makes no such view"),
]


def test_the_view_does_not_block_a_change_of_columns(new_project):
    project = new_project("postgres")
    log = Log(project, "readings", on_schema_change="sync_all_columns")
    pointer = {"latest_version_pointer": {"enabled": True, "alias": "latest_readings"}}
    model = {"name": "readings", "config": pointer, "versions": [{"v": 1, "defined_in": "readings"}]}
    project.write("models/versions.yml", {"models": [model]})
    log.feed((1, "a", 1, False, 1))

    log.define("seq, id, version, deleted, cast(value as bigint) * 3000000000 as value")
    log.add((2, "b", 1, False, 2))
    project.tidemark("plan")
    log.run()
    assert project.live("latest_readings") == [("a", 1), ("b", 6000000000)]

    log.define("seq, id, version, deleted")
    log.run()
    assert "value" not in project.records("select * from analytics.latest_readings")[0]
