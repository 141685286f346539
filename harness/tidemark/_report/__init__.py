"""The report page: `gather` asks the warehouse, `chart` lays out the bars, and `page` fills in the templates."""

from pathlib import Path

from tidemark._dbt import Project, Report
from tidemark._report.gather import gather
from tidemark._report.page import render, save


def write_report(project: Project, output: Path, *, samples: bool = True) -> list[Report]:
    """Writes the page for the selected streams, and gives them in its order."""
    with project.keeping_open():
        overview = gather(project, samples=samples)
    save(render(overview), output)
    return overview.streams
