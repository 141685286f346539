"""One round of `dbt build`, with the checkpoints around it and a receipt in the warehouse."""

import subprocess
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tidemark._dbt import EventHandler, Project
from tidemark._errors import Exit, MacroError, TidemarkError, plain_message

Report = dict[str, Any]

DIFFERENCES = ("missing", "extra", "different", "duplicate")


@dataclass
class Round:
    run_id: str
    started_at: datetime
    streams: list[Report]
    nodes: list[Report]
    reconciliations: list[Report] = field(default_factory=list)
    is_selection: bool = False

    def failures(self) -> list[Report]:
        return [node for node in self.nodes if node["status"] in ("error", "fail")]

    def exit_code(self) -> Exit:
        if self.failures() or not all(report["ok"] for report in self.reconciliations):
            return Exit.FAILED
        return exit_code_of(self.streams)


def exit_code_of(streams: list[Report]) -> Exit:
    if any(stream["error"] for stream in streams):
        return Exit.FAILED
    return Exit.HELD if any(needs_a_person(stream) for stream in streams) else Exit.DONE


def needs_a_person(stream: Report) -> bool:
    """Whether it has a hold that nobody has decided. A stream that is in error may have one too."""
    return bool(stream["reason"]) and not stream["acknowledged"]


def problems_first(streams: list[Report]) -> list[Report]:
    def urgency(stream: Report) -> tuple[bool, ...]:
        has_failed = stream["error"] or stream.get("result", "success") != "success"
        return not needs_a_person(stream), not has_failed, not stream["reason"], not stream.get("source_error")

    return sorted(streams, key=urgency)


def checkpoint(project: Project, name: str) -> Report:
    """What the ledger says. Each stream is asked on a connection of its own, so that a broken one hides no other."""
    try:
        return dict(project.call("_checkpoint_report", name=name), error=None)
    except MacroError as error:
        unknown = dict.fromkeys(["is_built", "cursor", "batch", "reason", "explanation", "incident"])
        return {"name": name, "state": "error", "acknowledged": False, "error": str(error)} | unknown


def run_round(
    project: Project,
    on_event: EventHandler,
    *,
    full_refresh: bool = False,
    reconcile: bool = False,
    resident: bool = False,
) -> Round:
    """A `resident` round writes none of dbt's artifacts, and no receipt if it found nothing to do."""
    started_at = datetime.now(UTC)
    flags = ["--full-refresh"] * full_refresh + ["--no-write-json"] * resident + project.options.comparison()
    flags += ["--threads", str(project.options.threads)] if project.options.threads else []
    names = project.streams()
    with project.keeping_open():
        before = {name: checkpoint(project, name) for name in names}
        selection = project.options.selection()
        build = project.invoke(["build", *selection, *flags], on_event)
        if not build.results and selection and not project.options.state:
            raise TidemarkError(f"nothing matches {' '.join(selection)}. `dbt ls` lists the names.")

        nodes = _node_reports(project, build.results)
        streams = problems_first([_stream_report(project, earlier, nodes) for earlier in before.values()])
        built = [stream["name"] for stream in streams if stream["result"] == "success"]
        reconciliations = reconciled(project, built) if reconcile else []
        done = Round(_invocation_id(), started_at, streams, list(nodes.values()), reconciliations, bool(selection))

        moved = any(stream["batch"] != before[stream["name"]]["batch"] for stream in streams)
        if moved or done.exit_code() == Exit.FAILED or not resident:
            store_receipt(project, started_at, _receipt_rows(done))
    return done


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
                | dict.fromkeys([*figures, "cursor", "batch", "not_covered"])
                | {"samples": [], "books": [], "unchecked_columns": []}
            )
    return sorted(reports, key=lambda report: (report["ok"], report["checked"] == report["keys"]))


def coverage(report: Report) -> str:
    """How much a reconciliation has checked."""
    keys = f"{report['checked']:,} of {report['keys']:,} key{'s' * (report['keys'] != 1)}"
    return f"some columns of {keys}" if report["unchecked_columns"] else keys


def ensure_built(project: Project, name: str) -> None:
    """Makes a stream's tables without reading its source, so that it can start from an extract."""
    stream = project.call("_start_report", name=name)
    if not stream["is_built"]:
        # A name also selects a folder of that name, and --empty would empty any plain table in it.
        selector = f"{stream['selector']},config.materialized:incremental_versioned"
        for result in project.invoke(["run", "--empty", "--select", selector]).results:
            if result.status == "error":
                raise TidemarkError(plain_message(result.message))


def store_receipt(project: Project, started_at: datetime, rows: list[Report]) -> None:
    shared = {
        "run_id": _invocation_id(),
        "git_revision": _git_revision(project),
        "started_at": started_at.replace(tzinfo=None),
        "finished_at": datetime.now(UTC).replace(tzinfo=None),
    }
    if rows:
        project.call("_store_receipt", rows=[row | shared for row in rows])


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


def _stream_report(project: Project, earlier: Report, nodes: dict[str, Report]) -> Report:
    results = (node for unique_id, node in nodes.items() if project.stream_names.get(unique_id) == earlier["name"])
    result = next(results, {"status": "skipped", "message": None})
    now = checkpoint(project, earlier["name"])
    error = result["message"] if result["status"] == "error" else now["error"]
    return now | {
        "cursor_before": earlier["cursor"],
        "result": result["status"],
        "message": result["message"],
        "error": error,
    }


def _receipt_rows(done: Round) -> list[Report]:
    rows = [node for node in done.nodes if node["kind"] == "test"]
    for stream in done.streams:
        status = stream["state"] if stream["result"] == "success" else stream["result"]
        rows.append(stream | {"kind": "stream", "status": status, "cursor_after": stream["cursor"]})
    return [*rows, *map(reconciliation_receipt, done.reconciliations)]


def _node_reports(project: Project, results: list[Any]) -> dict[str, Report]:
    """By id. A name that two packages have is given with its package."""

    def own_name(node: Any) -> str:
        return str(node.unique_id.split(".", 2)[2] if node.resource_type == "model" else node.name)

    def name(node: Any) -> str:
        own = own_name(node)
        return project.stream_names.get(node.unique_id, f"{node.package_name}.{own}" if packages[own] > 1 else own)

    known = {(own_name(node), node.package_name) for node in project.manifest.nodes.values()}
    packages = Counter(own for own, _ in known)
    return {
        result.node.unique_id: {
            "kind": str(result.node.resource_type).removeprefix("unit_"),
            "name": name(result.node),
            "status": str(result.status),
            "message": plain_message(result.message) if result.message else None,
            "failures": result.failures,
        }
        for result in results
    }


def _invocation_id() -> str:
    from dbt_common.invocation import get_invocation_id

    return str(get_invocation_id())


def _git_revision(project: Project) -> str | None:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        described = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)
    except OSError:
        return None
    return described.stdout.strip() or None
