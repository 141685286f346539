"""What the package costs a project that has it installed and does not use it."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench
from benchmarks.measuring import median
from benchmarks.projects import OWN_BIN, DbtProject
from benchmarks.results import Comparison, Result

_MODELS, _CHAIN = 200, 10
_COMMANDS = {"a cold parse": (("parse", "--no-partial-parse"), 1.3), "`dbt run`": (("run",), 1.15)}


def installed(bench: Bench) -> Iterator[Result]:
    projects = [bench.project("with", None), DbtProject(bench.scratch / "without", None, tools=OWN_BIN)]
    for project in projects:
        for number in range(_MODELS):
            source = f"{{{{ ref('m{number - 1}') }}}}" if number % _CHAIN else "(select 0 as id) as origin"
            (project.folder / f"models/m{number}.sql").write_text(f"select id + 1 as id from {source}")
        project.dbt("run")

    for name, (arguments, target) in _COMMANDS.items():
        rounds = [[project.dbt(*arguments) for project in projects] for _ in range(bench.repeats)]
        ours, theirs = (replace(cost, wall=cost.cpu) for cost in map(median, zip(*rounds, strict=True)))
        yield Comparison(f"CPU time of {name}, {_MODELS} other models", "without the package", target, ours, theirs)
