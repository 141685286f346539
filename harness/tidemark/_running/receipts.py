"""The record in the warehouse of what a command found."""

import subprocess
from datetime import UTC, datetime

from tidemark._dbt import Project, Report


def store_receipt(project: Project, started_at: datetime, rows: list[Report]) -> None:
    shared = {
        "run_id": project.invocation_id,
        "git_revision": _git_revision(project),
        "started_at": started_at.replace(tzinfo=None),
        "finished_at": datetime.now(UTC).replace(tzinfo=None),
    }
    if rows:
        project.call("_store_receipt", rows=[row | shared for row in rows])


def _git_revision(project: Project) -> str | None:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        described = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)
    except OSError:
        return None
    return described.stdout.strip() or None
