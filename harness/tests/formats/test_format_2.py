"""What format 2 added is opened as it was left, and goes on from there."""

from formats.dumps import load


def test_partitions_truncates_erasures_and_the_horizon_still_hold(project):
    load(project, version=2)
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
