"""What the next run, or a full refresh, would do to each stream."""

from tidemark._dbt import Project, Report
from tidemark._planning.rehearsal import Rehearsal, rehearse

_SAMPLE_KINDS = {"insert": "added", "delete": "removed", "update": "changed"}


def plan_reports(project: Project) -> list[Report]:
    plans = rehearse(project, project.selected, False, lambda rehearsal: list(rehearsal.plans.values()))
    return sorted(plans, key=lambda plan: (not plan["fails"], not plan["command"], plan["name"]))


def diff_reports(project: Project, stream: str | None) -> list[Report]:
    selected = project.selected
    if stream is not None:
        plain = set() if selected is None else selected - project.stream_names.keys()
        selected = plain | {project.stream_id(stream)}

    def diffs(rehearsal: Rehearsal) -> list[Report]:
        return [_diff(rehearsal, node) for node in rehearsal.plans if selected is None or node in selected]

    return sorted(rehearse(project, selected, True, diffs), key=lambda report: report["name"])


def _diff(rehearsal: Rehearsal, node: str) -> Report:
    plan = rehearsal.plans[node]
    report = {"name": plan["name"], "schema_changes": plan["columns"], "warnings": plan["warnings"]}
    if plan["fails"] or plan["action"] == "unknown":
        counts = dict.fromkeys(["added", "removed", "changed", "unread", "is_built"])
        return report | counts | {"columns": {}, "samples": [], "error": plan["detail"]}
    found = rehearsal.scratch.call("_diff_report", id=node, batch=plan["batch"])
    return report | {
        "is_built": plan["batch"] is not None,
        **{word: found[f"{kind}s"] for kind, word in _SAMPLE_KINDS.items()},
        "unread": found["unread"],
        "columns": found["columns"],
        "samples": [sample | {"change": _SAMPLE_KINDS[sample["change"]]} for sample in found["samples"]],
        "error": None,
    }
