"""What an operation needs first, and only dbt can do: compiling a model, and making its tables."""

from tidemark._dbt import Project
from tidemark._errors import TidemarkError


def compiled_sql(project: Project, name: str) -> str:
    selector = project.call("_start_report", name=name)["selector"]
    stream_only = f"{selector},config.materialized:incremental_versioned"
    return project.compile(stream_only, project.stream_id(name))


def ensure_built(project: Project, name: str) -> None:
    """Makes a stream's tables without reading its source, so that it can start from an extract."""
    stream = project.call("_start_report", name=name)
    if not stream["is_built"]:
        # A name also selects a folder of that name, and --empty would empty any plain table in it.
        selector = f"{stream['selector']},config.materialized:incremental_versioned"
        for error in project.run(["--empty", "--select", selector]).values():
            raise TidemarkError(error)
