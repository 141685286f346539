"""What the next run, or a full refresh, would do to each stream."""

from tidemark._dbt import Project, Report
from tidemark._planning.intentions import Intention
from tidemark._planning.rehearsal import Rehearsal, rehearse
from tidemark._planning.replaced import replaced_settings

_SAMPLE_KINDS = {"insert": "added", "delete": "removed", "update": "changed"}


def plan_reports(project: Project, intentions: dict[str, Intention]) -> list[Report]:
    def reports(rehearsal: Rehearsal) -> list[Report]:
        return [_as_intended(rehearsal, node, intentions.get(node, Intention())) for node in rehearsal.plans]

    # A setting that is lost modifies no model, so a selection by state would miss it.
    streams = [node for node in project.stream_names if project.is_selected(node) or project.options.state]
    replaced = replaced_settings(project, streams)
    plans = {plan["name"]: plan for plan in rehearse(project, project.selected, intentions, False, reports)}
    for node, detail in replaced.items():
        plan = project.call("_planned", id=node, action="replaced", detail=detail)
        plans[plan["name"]] = plan | {"fails": True, "intended": []}
    return sorted(plans.values(), key=lambda plan: (not plan["fails"], not plan["command"], plan["name"]))


def _as_intended(rehearsal: Rehearsal, node: str, intention: Intention) -> Report:
    """Its command is then all that production is to be given."""
    plan = rehearsal.plans[node] | {"intended": intention.actions}
    if not intention.actions:
        return plan
    commands = []
    for action in intention.actions:
        command = rehearsal.scratch.call("_planned", id=node, action=action, detail="")["command"]
        commands.append(f"{command} {intention.migrate_options()}".strip() if action == "migrate" else command)
    return plan | {
        "detail": f"with the intended {' and '.join(intention.actions)}: {plan['detail']}",
        "command": plan["command"] if plan["fails"] else " && ".join(filter(None, [*commands, plan["command"]])),
    }


def diff_reports(project: Project, stream: str | None, intentions: dict[str, Intention]) -> list[Report]:
    selected = project.selected
    if stream is not None:
        plain = set() if selected is None else selected - project.stream_names.keys()
        selected = plain | {project.stream_id(stream)}

    def diffs(rehearsal: Rehearsal) -> list[Report]:
        return [_diff(rehearsal, node) for node in rehearsal.plans if selected is None or node in selected]

    return sorted(rehearse(project, selected, intentions, True, diffs), key=lambda report: report["name"])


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
