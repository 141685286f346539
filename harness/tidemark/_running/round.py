"""One round of `dbt build`, with the checkpoints around it and a receipt in the warehouse."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tidemark._dbt import EventHandler, Project, Report, plain_message
from tidemark._errors import Exit, TidemarkError
from tidemark._running.receipts import store_receipt
from tidemark._running.reconciling import reconciled, reconciliation_receipt
from tidemark._status.checkpoints import checkpoint, exit_code_of, problems_first

_PASSED = ("success", "pass", "warn", "no-op", "reused")  # Unlike "partial success", for one.


@dataclass
class Round:
    run_id: str
    started_at: datetime
    streams: list[Report]
    nodes: list[Report]
    reconciliations: list[Report] = field(default_factory=list)
    is_selection: bool = False

    def failures(self) -> list[Report]:
        return [node for node in self.nodes if node["status"] not in (*_PASSED, "skipped")]

    def exit_code(self) -> Exit:
        # As in dbt, a skipped node fails the run too, unless it is an exposure, which builds nothing.
        is_whole = all(node["status"] in _PASSED or node["kind"] == "exposure" for node in self.nodes)
        if not is_whole or not all(report["ok"] for report in self.reconciliations):
            return Exit.FAILED
        return exit_code_of(self.streams)


def run_round(
    project: Project,
    on_event: EventHandler,
    *,
    full_refresh: bool = False,
    reconcile: bool = False,
    resident: bool = False,
) -> Round:
    """A `resident` round writes none of dbt's artifacts, and no receipt if it found nothing to do."""

    def hear(event: Any) -> None:
        if event.info.name == "GenericExceptionOnRun":  # A microbatch model's result leaves out why a batch failed.
            errors.setdefault(event.data.unique_id, event.data.exc.removeprefix("Exception on worker thread. "))
        on_event(event)

    errors: dict[str, str] = {}
    started_at = datetime.now(UTC)
    flags = ["--full-refresh"] * full_refresh + ["--no-write-json"] * resident + project.options.comparison()
    flags += ["--threads", str(project.options.threads)] if project.options.threads else []
    names = project.streams()
    with project.keeping_open():
        before = {name: checkpoint(project, name) for name in names}
        selection = project.options.selection()
        build = project.invoke(["build", *selection, *flags], hear)
        if not build.results and selection and not project.options.state:
            raise TidemarkError(f"nothing matches {' '.join(selection)}. `dbt ls` lists the names.")

        nodes = _node_reports(project, build.results, errors)
        streams = problems_first([_stream_report(project, earlier, nodes) for earlier in before.values()])
        built = [stream["name"] for stream in streams if stream["result"] == "success"]
        reconciliations = reconciled(project, built) if reconcile else []
        done = Round(project.invocation_id, started_at, streams, list(nodes.values()), reconciliations, bool(selection))

        moved = any(stream["batch"] != before[stream["name"]]["batch"] for stream in streams)
        if moved or done.exit_code() == Exit.FAILED or not resident:
            store_receipt(project, started_at, _receipt_rows(done))
    return done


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


def _node_reports(project: Project, results: list[Any], errors: dict[str, str]) -> dict[str, Report]:
    """By id. A name that two packages have is given with its package."""

    def own_name(node: Any) -> str:
        return str(node.unique_id.split(".", 2)[2] if node.resource_type == "model" else node.name)

    def name(node: Any) -> str:
        own = own_name(node)
        return project.stream_names.get(node.unique_id, f"{node.package_name}.{own}" if packages[own] > 1 else own)

    def message(result: Any) -> str | None:
        cause = errors.get(result.node.unique_id) if getattr(result, "batch_results", None) else None
        return ": ".join(plain_message(text) for text in (result.message, cause) if text) or None

    known = {(own_name(node), node.package_name) for node in project.manifest.nodes.values()}
    packages = Counter(own for own, _ in known)
    return {
        result.node.unique_id: {
            "kind": str(result.node.resource_type).removeprefix("unit_"),
            "name": name(result.node),
            "status": str(result.status),
            "message": message(result),
            "failures": result.failures,
        }
        for result in results
    }
