"""What the next run, or a full refresh, would do to each stream. Macros rehearse it; this goes on past a failure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tidemark._dbt import Project, Report, Warehouse
from tidemark._errors import MacroError, TidemarkError

_SAMPLE_KINDS = {"insert": "added", "delete": "removed", "update": "changed"}


def plan_reports(project: Project) -> list[Report]:
    with _rehearsed(project, project.selected, full_refresh=False) as (_, _, reports):
        return sorted(reports.values(), key=lambda report: (not report["fails"], not report["command"], report["name"]))


def diff_reports(project: Project, stream: str | None) -> list[Report]:
    selected = project.selected
    if stream is not None:
        plain = set() if selected is None else selected - project.stream_names.keys()
        selected = plain | {project.stream_id(stream)}
    with _rehearsed(project, selected, full_refresh=True) as (warehouse, rehearsal, reports):
        return [
            _diff(warehouse, rehearsal, node, reports[node])
            for node in sorted(reports, key=project.stream_names.__getitem__)
            if selected is None or node in selected
        ]


@contextmanager
def _rehearsed(
    project: Project, selected: set[str] | None, full_refresh: bool
) -> Iterator[tuple[Warehouse, Any, dict[str, Report]]]:
    """Gives each stream's report by its id, while the sandbox is still there."""
    project.apply_deferral()
    names = project.stream_names
    with project.connect() as warehouse:
        try:
            rehearsal = warehouse.attempt("_rehearsal", selected=selected, loads_seeds=True)
        except MacroError as error:
            raise TidemarkError(
                f"cannot make room for copies of the streams: {error}\nThis only reads production, but needs the right "
                "to make temporary tables, or on Trino a schema."
            ) from error
        try:
            yield warehouse, rehearsal, _play(warehouse, rehearsal, names, full_refresh)
        finally:
            warehouse.rollback()
            warehouse.call("_close_sandbox", sandbox=rehearsal["sandbox"])


def _play(warehouse: Warehouse, rehearsal: Any, names: dict[str, str], full_refresh: bool) -> dict[str, Report]:
    def failure(node: str, action: str, detail: str, command: str | None = None) -> Report:
        report = warehouse.call("_planned", name=names[node], action=action, detail=detail)
        return dict(report, fails=True, command=command)

    def refusal(node: str) -> Report:
        detail = errors[node].removeprefix(f"model {names[node]}: ")
        action, command = _way_out(detail, names[node], steps[node]["selector"])
        return failure(node, action, detail, command)

    steps, reports = rehearsal["steps"], {}
    errors: dict[str, str] = {}
    for node, step in steps.items():
        try:
            warehouse.attempt("_copy_for_rehearsal", rehearsal=rehearsal, id=node)
        except MacroError as error:
            errors[node] = str(error)
            uncopied = failure(node, "unknown", f"{step['stored']} was not copied: {error}")
            reports[node] = refusal(node) if "renamed_from" in errors[node] else uncopied

    causes = {node: node for node in errors}
    for node, step in steps.items():
        if node in errors:
            continue
        if cause := next((causes[parent] for parent in step["parents"] if parent in causes), None):
            causes[node] = cause
            if step["how"] == "run" and cause in names:
                reports[node] = failure(node, "skip", f"it comes after {names[cause]}")
            elif step["how"] == "run":
                reports[node] = failure(node, "skip", f"{steps[cause]['node']['name']} would fail: {errors[cause]}")
            continue
        try:
            if report := warehouse.attempt("_plan_step", node, rehearsal=rehearsal, id=node, full_refresh=full_refresh):
                reports[node] = dict(report, warnings=[_as_stored(text, steps) for text in report["warnings"]])
        except MacroError as error:
            causes[node], errors[node] = node, _as_stored(str(error), steps)
            if step["how"] == "run":
                reports[node] = refusal(node)
    return reports


def _way_out(error: str, name: str, selector: str) -> tuple[str, str | None]:
    """The action and the command that a run's own error asks for."""
    if "`tidemark migrate " in error:
        return "migrate", f"tidemark migrate {name} --by WHO --note WHY"
    if "a new name and run with" in error:  # The model must change first.
        return "fail", None
    if "--full-refresh" in error:
        return "refresh", f"dbt run --full-refresh --select {selector}"
    if "`tidemark reset " in error:
        return "reset", f"tidemark reset {name} --by WHO --note WHY"
    return "fail", None


def _as_stored(text: str, steps: dict[str, Any]) -> str:
    """With the names of the real tables for those of their copies, and of the tables beside them."""
    for step in sorted(steps.values(), key=lambda step: -len(str(step["relation"]))):
        if step["how"] != "ephemeral":
            text = text.replace(str(step["relation"]).rstrip('"'), str(step["stored"]).rstrip('"'))
    return text


def _diff(warehouse: Warehouse, rehearsal: Any, node: str, plan: Report) -> Report:
    report = {"name": plan["name"], "schema_changes": plan["columns"], "warnings": plan["warnings"]}
    if plan["fails"] or plan["action"] == "unknown":
        counts = dict.fromkeys(["added", "removed", "changed", "unread", "is_built"])
        return report | counts | {"columns": {}, "samples": [], "error": plan["detail"]}
    found = warehouse.call("_diff_report", rehearsal=rehearsal, id=node, batch=plan["batch"])
    return report | {
        "is_built": plan["batch"] is not None,
        **{word: found[f"{kind}s"] for kind, word in _SAMPLE_KINDS.items()},
        "unread": found["unread"],
        "columns": found["columns"],
        "samples": [sample | {"change": _SAMPLE_KINDS[sample["change"]]} for sample in found["samples"]],
        "error": None,
    }
