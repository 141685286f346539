"""What a stream's ledger says, and how urgent that is."""

from tidemark._dbt import Project, Report
from tidemark._errors import Exit, MacroError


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
