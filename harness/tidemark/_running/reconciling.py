"""Compares streams with their sources."""

from tidemark._dbt import Project, Report
from tidemark._errors import MacroError

DIFFERENCES = ("missing", "extra", "different", "duplicate")


def reconciled(project: Project, names: list[str], against: str | None = None) -> list[Report]:
    """A report on each stream, with those that fail first, and then those that could be checked only in part."""
    reports = []
    for name in names:
        try:
            with project.connect() as warehouse:
                reports.append(warehouse.call("_reconciliation_report", name=name, against=against))
                warehouse.commit()
        except MacroError as error:
            figures = [*DIFFERENCES, "lagging", "set_aside", "uncovered", "keys", "quarantined_rows"]
            reports.append(
                {"name": name, "ok": False, "error": str(error), "against": against or "source", "checked": 0}
                | dict.fromkeys([*figures, "state", "explanation", "cursor", "batch", "not_covered"])
                | {"samples": [], "books": [], "unchecked_columns": []}
            )
    return sorted(reports, key=lambda report: (report["ok"], report["checked"] == report["keys"]))


def coverage(report: Report) -> str:
    """How much a reconciliation has checked."""
    keys = f"{report['checked']:,} of {report['keys']:,} key{'s' * (report['keys'] != 1)}"
    return f"some columns of {keys}" if report["unchecked_columns"] else keys


def reconciliation_receipt(report: Report) -> Report:
    receipt = {"kind": "reconciliation", "name": report["name"]}
    if report["error"]:
        return receipt | {"status": "error", "message": report["error"]}
    found = ", ".join(f"{report[kind]:,} {kind}" for kind in DIFFERENCES)
    return receipt | {
        "status": "pass" if report["ok"] else "fail",
        "message": f"checked {coverage(report)} against {report['against']}: {found}",
        "cursor_after": report["cursor"],
        "batch": report["batch"],
        "failures": sum(report[kind] for kind in DIFFERENCES) + sum(problem["found"] for problem in report["books"]),
    }
