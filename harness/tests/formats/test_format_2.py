"""What format 2 added is opened as that format or a later one left it, and goes on from there."""

import pytest

from formats.dumps import load
from support.sources import SIGNED
from tidemark._errors import TidemarkError

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("version", [2, 3])
def test_partitions_truncates_erasures_and_the_horizon_still_hold(new_project, engine_name, version):
    project = new_project(engine_name)
    load(project, version)
    if version == 2:  # Since then a saved query is sealed with the name of its database, which the fixture lacks.
        assert project.call("_reconciliation_report", name="parities")["ok"]
    truncated, pruned, erased = (0, 4, "z", 1, False, 9), (1, 4, "b", 3, False, 2), (0, 5, "c", 7, False, 9)
    project.insert("raw.topic", [truncated, pruned, erased, (2, 1, "e", 8, False, 7)])
    project.dbt("build")

    assert project.live("topic") == [("b", 4), ("d", 5), ("e", 7)]
    newest = project.ledger("topic")[-1]
    # The fifth row is the tombstone that the truncate gives z.
    assert (newest["rows_read"], newest["rows_duplicate"], newest["rows_erased"]) == (5, 2, 1)
    assert project.live("parities", "parity, total") == [(0, 4), (1, 12)]
    assert project.ledger("parities")[-1]["explanation"].startswith("whole, since it has no proof")
    assert [project.call("_reconciliation_report", name=name)["ok"] for name in ("topic", "parities")] == [True, True]
    assert project.call("_status_report", name="readings")["reason"] == "gap"

    with pytest.raises(TidemarkError, match="parities, since it"):
        project.call("erase", stream="topic", keys=["b"], **SIGNED)
    project.call("erase", stream="topic", keys=["b"], drop_history=True, **SIGNED)
    assert project.sql("select parity, total from analytics.parities__journal") == [(1, 12)]
