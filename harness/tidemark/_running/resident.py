"""Staying resident between rounds: when to go again, when to parse again, and when to stop."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from tidemark._dbt import Project
from tidemark._errors import TidemarkError
from tidemark._interrupts import on_interrupt

_PROJECT_FILES = {".sql", ".yml", ".yaml", ".csv", ".md", ".py", ".j2", ".jinja", ".jinja2"}
# Even after a round that ran over, so that a process waiting for a DuckDB file gets its turn.
_LEAST_PAUSE_SECONDS = 0.5


def rounds(project: Project, seconds: float) -> Iterator[Project]:
    """Gives the project once every `seconds`, parsed afresh after an edit. A signal ends it after the current round."""
    received: SimpleQueue[int] = SimpleQueue()  # Unlike an Event, it is safe in a signal's handler.
    with on_interrupt(lambda number, _: received.put(number)):
        folders = project.source_paths()
        parsed_files = _modification_times(folders)
        while received.empty():
            started = time.monotonic()
            if (files := _modification_times(folders)) != parsed_files:
                project = Project(project.options)
                with suppress(TidemarkError):  # The round tells of it.
                    folders = project.source_paths()
                parsed_files = files
            yield project
            with suppress(Empty):
                received.get(timeout=max(started + seconds - time.monotonic(), min(seconds, _LEAST_PAUSE_SECONDS)))
                return


def _modification_times(paths: list[Path]) -> dict[Path, tuple[int, int]]:
    times = {}
    for path in paths:
        for file in path.rglob("*") if path.is_dir() else [path]:
            try:
                if file == path or file.suffix in _PROJECT_FILES:
                    times[file] = (file.stat().st_mtime_ns, file.stat().st_size)
            except FileNotFoundError:  # An editor is replacing it; the next round sees the new one.
                continue
    return times
