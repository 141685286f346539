"""The state of each selected stream, with its lag, and the loads that have failed."""

from tidemark._dbt import Project, Report
from tidemark._errors import MacroError
from tidemark._status.checkpoints import checkpoint, problems_first
from tidemark._terminal import warn

_UNKNOWN_IN_ERROR = (
    *("mode", "held_batch", "checkpoint_moved_at", "idle_seconds", "source_position", "source_error", "recomputed"),
    *("live_rows", "held_rows", "quarantined_rows", "lag_rows", "pending_rows", "downstream_error"),
    *("audited_at", "audit_is_off"),
)
_EMPTY_IN_ERROR = ("followers", "subscribers", "inputs", "held_inputs")


def stream_statuses(project: Project) -> list[Report]:
    with project.keeping_open():
        names = project.streams()
        project.expect("_status_report", [{"name": name} for name in names])
        project.expect("_lag_report", [{"name": name, "opened": None} for name in names])
        return problems_first([stream_status(project, name) for name in names])


def stream_status(project: Project, name: str) -> Report:
    """A stream that cannot be read is in error, with what its ledger still tells."""
    try:
        stream = _own_and_downstream(project, name)
    except MacroError as error:
        ledger = checkpoint(project, name)
        known = ("name", "is_built", "reason", "explanation", "acknowledged", "cursor", "batch")
        told: Report = {"state": "error", "error": str(error)} | {field: [] for field in _EMPTY_IN_ERROR}
        return {field: ledger[field] for field in known} | dict.fromkeys(_UNKNOWN_IN_ERROR) | told
    stream |= _lag(project, name, stream["is_built"], stream.pop("opened"))
    return stream | {"pending_rows": stream["held_rows"] + (stream["lag_rows"] or 0), "error": None}


def is_cut_off(subscriber: Report) -> bool:
    return subscriber["state"] in ("failing", "lost")


def failed_loads(project: Project, streams: list[Report]) -> list[Report]:
    """Those of every source, or under --select those of the sources above the streams."""
    names = [stream["name"] for stream in streams] if project.options.selection() else None
    try:
        return list(project.call("_failed_loads", streams=names))
    except MacroError as error:
        warn(f"the failed loads cannot be read: {error}")
        return []


def failure_line(failure: Report) -> str:
    subject = ": ".join(filter(None, [failure["source"], failure["file_name"]]))
    line = f"{subject}: {failure['state']} as {failure['error_class']}: {failure['error']}"
    if failure["state"] == "failed":
        return f"{line} The next pull tries again."
    replay = " --replay" if failure["file_name"] else ""
    return f"{line} Once that is fixed, run `tidemark pull {failure['source']}{replay}`."


def _own_and_downstream(project: Project, name: str) -> Report:
    """Followers and subscribers have tables of their own, which may be closed to this user."""
    try:
        return dict(project.call("_status_report", name=name), downstream_error=None)
    except MacroError as error:
        return dict(project.call("_status_report", name=name, downstream=False), downstream_error=str(error))


def _lag(project: Project, name: str, is_built: bool, opened: Report | None) -> Report:
    """On a connection of its own, since a broken source must not hide the state of any stream."""
    lag: Report = {"lag_rows": None, "source_position": None, "source_error": None}
    try:
        return lag | project.call("_lag_report", name=name, opened=opened) if is_built else lag
    except MacroError as error:
        return lag | {"source_error": str(error)}
