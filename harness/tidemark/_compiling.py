"""A model's SQL as it is now, for the operations, which cannot compile it themselves."""

from tidemark._dbt import Project


def compiled_sql(project: Project, name: str) -> str:
    selector = project.call("_start_report", name=name)["selector"]
    stream_only = f"{selector},config.materialized:incremental_versioned"
    results = project.invoke(["compile", "--select", stream_only, "--indirect-selection", "empty", "--no-write-json"])
    wanted = project.call("_stream_node", name=name)["unique_id"]
    return str(next(result.node.compiled_code for result in results if result.node.unique_id == wanted))
