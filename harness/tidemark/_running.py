"""One round of `dbt build`, with the checkpoints around it and a receipt in the warehouse."""

import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tidemark._dbt import EventHandler, Project, Warehouse, plain_message, stream_name
from tidemark._errors import Exit, TidemarkError

Report = dict[str, Any]


@dataclass
class Round:
    run_id: str
    started_at: datetime
    streams: list[Report]
    nodes: list[Report]
    reconciliations: list[Report] = field(default_factory=list)

    def failures(self) -> list[Report]:
        return [node for node in self.nodes if node["status"] in ("error", "fail")]

    def exit_code(self) -> Exit:
        if self.failures() or not all(report["ok"] for report in self.reconciliations):
            return Exit.FAILED
        return held_exit_code(self.streams)


def held_exit_code(streams: list[Report]) -> Exit:
    return Exit.HELD if any(needs_a_person(stream) for stream in streams) else Exit.DONE


def needs_a_person(stream: Report) -> bool:
    return stream["state"] == "held" and not stream["acknowledged"]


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
    flags = ["--full-refresh"] * full_refresh + ["--no-write-json"] * resident
    names = project.streams()
    with project.keeping_open():
        with project.connect() as warehouse:
            before = {name: warehouse.call("_checkpoint_report", name=name) for name in names}

        build = project.invoke(["build", *project.options.selection(), *flags], on_event)
        if not build.results and project.options.select:
            raise TidemarkError(
                f"nothing matches --select {' '.join(project.options.select)}. `dbt ls` lists the names."
            )
        done = Round(_invocation_id(), started_at, [], [_node_report(result) for result in build.results])

        with project.connect() as warehouse:
            done.streams = [_stream_report(warehouse, earlier, done.nodes) for earlier in before.values()]
            built = [stream["name"] for stream in done.streams if stream["result"] == "success"]
            done.reconciliations = [reconciled(warehouse, name) for name in built if reconcile]
            moved = any(stream["batch"] != before[stream["name"]]["batch"] for stream in done.streams)
            if moved or done.exit_code() == Exit.FAILED or not resident:
                store_receipt(project, warehouse, started_at, _receipt_rows(done))
    return done


def reconciled(warehouse: Warehouse, name: str, against: str | None = None) -> Report:
    report: Report = warehouse.call("_reconciliation_report", name=name, against=against)
    warehouse.commit()  # Lets go of the stream, so that a writer need not wait for the others.
    return report


def ensure_built(project: Project, name: str) -> None:
    """Makes a stream's tables without reading its source, so that it can start from an extract."""
    stream = project.call("_checkpoint_report", name=name)
    if not stream["is_built"]:
        # A name also selects a folder of that name, and --empty would empty any plain table in it.
        selector = f"{stream['name']},config.materialized:incremental_versioned"
        for result in project.invoke(["run", "--empty", "--select", selector]).results:
            if result.status == "error":
                raise TidemarkError(plain_message(result.message))


def store_receipt(project: Project, warehouse: Warehouse, started_at: datetime, rows: list[Report]) -> None:
    shared = {
        "run_id": _invocation_id(),
        "git_revision": _git_revision(project),
        "started_at": started_at.replace(tzinfo=None),
        "finished_at": datetime.now(UTC).replace(tzinfo=None),
    }
    if rows:
        warehouse.call("_store_receipt", rows=[row | shared for row in rows])


def reconciliation_receipt(report: Report) -> Report:
    kinds = ("missing", "extra", "different", "duplicate")
    return {
        "kind": "reconciliation",
        "name": report["name"],
        "status": "pass" if report["ok"] else "fail",
        "message": f"against {report['against']}: " + ", ".join(f"{report[kind]:,} {kind}" for kind in kinds),
        "cursor_after": report["cursor"],
        "batch": report["batch"],
        "failures": sum(report[kind] for kind in kinds) + sum(problem["found"] for problem in report["books"]),
    }


def _stream_report(warehouse: Warehouse, earlier: Report, nodes: list[Report]) -> Report:
    results = (node for node in nodes if node["kind"] == "model" and node["name"] == earlier["name"])
    result = next(results, {"status": "skipped", "message": None})
    now: Report = warehouse.call("_checkpoint_report", name=earlier["name"])
    return now | {"cursor_before": earlier["cursor"], "result": result["status"], "message": result["message"]}


def _receipt_rows(done: Round) -> list[Report]:
    rows = [node for node in done.nodes if node["kind"] == "test"]
    for stream in done.streams:
        status = stream["state"] if stream["result"] == "success" else stream["result"]
        rows.append(stream | {"kind": "stream", "status": status, "cursor_after": stream["cursor"]})
    return [*rows, *map(reconciliation_receipt, done.reconciliations)]


def _node_report(result: Any) -> Report:
    kind = str(result.node.resource_type)
    return {
        "kind": "test" if kind == "unit_test" else kind,
        "name": stream_name(result.node) if kind == "model" else result.node.name,
        "status": str(result.status),
        "message": plain_message(result.message) if result.message else None,
        "failures": result.failures,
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
