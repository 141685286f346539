"""One batch of a stream, with the commands that would resolve its hold."""

import shlex

from tidemark._dbt import DbtOptions, Project, Report


def batch_report(project: Project, stream: str, batch: int | None = None, *, shown: DbtOptions | None = None) -> Report:
    """The commands carry the options `shown`, which by default are the project's."""
    report: Report = project.call("_batch_report", name=stream, batch=batch)
    flags = (shown or project.options).flags()
    for decision in report["decisions"]:
        words = ["tidemark", "resolve", report["name"], decision["decision"], *["--as-change"] * decision["as_change"]]
        words += ["--batch", str(report["batch"]["batch"]), *flags, "--by", "WHO", "--note", "WHY"]
        decision["command"] = shlex.join(words)
    return report
