"""What a stream's ledger says, and how urgent that is."""

from tidemark._dbt import Project, Report
from tidemark._errors import Exit, MacroError


def exit_code_of(streams: list[Report]) -> Exit:
    if any(map(has_failed, streams)):
        return Exit.FAILED
    return Exit.HELD if any(needs_a_person(stream) for stream in streams) else Exit.DONE


def has_failed(stream: Report) -> bool:
    return bool(stream["error"]) or stream["state"] == "failing"


def is_in_doubt(stream: Report) -> bool:
    """Whether it is held, waiting or incomplete. A stream that has failed may be held too."""
    return bool(stream["reason"]) or stream["state"] in ("waiting", "incomplete")


def needs_a_person(stream: Report) -> bool:
    return is_in_doubt(stream) and not stream["acknowledged"]


def in_words(stream: Report) -> str:
    """Why a stream is not ok, and what to do about it."""
    name = stream["name"]
    if stream["reason"]:
        told = f"{name} is {'failing, and ' * (stream['state'] == 'failing')}held as {stream['reason']}"
        advice = "Acknowledged." if stream["acknowledged"] else f"Decide with `tidemark show {name}`."
        return f"{told}: {stream['explanation']}. {advice}"
    return f"{name} is {stream['state']}. {stream['explanation']}{' Acknowledged.' * stream['acknowledged']}"


def problems_first(streams: list[Report]) -> list[Report]:
    def urgency(stream: Report) -> tuple[bool, ...]:
        is_broken = has_failed(stream) or stream.get("result", "success") != "success"
        return not needs_a_person(stream), not is_broken, not is_in_doubt(stream), not stream.get("source_error")

    return sorted(streams, key=urgency)


def checkpoint(project: Project, name: str) -> Report:
    """What the ledger says. Each stream is asked on a connection of its own, so that a broken one hides no other."""
    try:
        return dict(project.call("_checkpoint_report", name=name), error=None)
    except MacroError as error:
        unknown = dict.fromkeys(["is_built", "cursor", "batch", "reason", "explanation", "incident"])
        return {"name": name, "state": "error", "acknowledged": False, "error": str(error)} | unknown
