"""The cases of logs and extracts on dbt 2. Each is one stream, and all advance together, a run per start of dbt."""

from types import SimpleNamespace

import pytest

from support.sources import SIGNED
from tidemark._conformance import cases
from tidemark._scenarios.checking import Observed

PARTS = ("changes", "extracts", "partitions")
CASES = {case.name.replace(" ", "_"): case for part in PARTS for case in cases.scenarios(part)}
DECLARED = cases.project()


def model_of(name):
    model = DECLARED["models"][CASES[name].model.parts[-1]]
    sources = {table: types for table, types in DECLARED["sources"].items() if f"'{table}')" in model["sql"]}
    return model | {"sources": sources}


def declare(project, name):
    model = model_of(name)
    tables = [{"name": table, "identifier": f"{name}_{table}"} for table in model["sources"]]
    project.write(f"models/{name}.yml", {"sources": [{"name": name, "schema": "raw", "tables": tables}]})
    project.stream(name, model["sql"].replace("'cases'", repr(name)), model["settings"], model["unique_key"])
    return [
        f"create table raw.{name}_{table} ({', '.join(f'{column} {kind}' for column, kind in types.items())})"
        for table, types in model["sources"].items()
    ]


def feed(warehouse, name, run):
    for replaces, feeds in ((True, run.replace), (False, run.given)):
        for source, given in feeds.items():
            columns = warehouse.call("_typed_columns", types=model_of(name)["sources"][source.parts[-1]])
            rows = [[row.get(column["name"]) for column in columns] for row in given.rows]
            table = f"raw.{name}_{source.parts[-1]}"
            warehouse.call("_fill_input", relation=table, columns=columns, rows=rows, replaces=replaces)


def differences(warehouse, node, run):
    """As `tidemark test` finds them."""
    relation = warehouse.adapter.Relation.create(node.database, node.schema, node.alias)
    place = SimpleNamespace(
        call=warehouse.call,
        layout=SimpleNamespace(relation=lambda unique_id: relation),
        session=SimpleNamespace(graph=SimpleNamespace(name=lambda node: node.name)),
    )
    observed = Observed(place, node)
    return [f"{each.place}: {each.field}: {line}" for each in run.expect for line in observed.differences(each)]


@pytest.fixture(scope="module")
def problems(new_project):
    project, found = new_project("dbt2", threads=2), {name: [] for name in CASES}
    project.sql(";".join(statement for name in CASES for statement in declare(project, name)))
    parsed = project.parsed()
    for number in range(max(len(case.runs) for case in CASES.values())):
        runs = {name: case.runs[number] for name, case in CASES.items() if number < len(case.runs) and not found[name]}
        with parsed.connect() as warehouse:
            for name, run in runs.items():
                feed(warehouse, name, run)
            warehouse.call("_execute", sql="select 1")
            warehouse.commit()
        for name, run in runs.items():
            for decision in run.decide.values():
                word, _, as_change = decision.partition(" ")
                project.operate("resolve", stream=name, decision=word, as_change=bool(as_change), **SIGNED)

        failures = {}
        for flags in ([], ["--full-refresh"]):
            if names := [name for name, run in runs.items() if run.full_refresh == bool(flags)]:
                failures |= project.dbt("run", *flags, "--select", *names, check=False).failures()
        with parsed.connect() as warehouse:
            for name, run in runs.items():
                node = parsed.manifest.nodes[f"model.user.{name}"]
                found[name] = [failures[name]] if name in failures else differences(warehouse, node, run)
    return found


@pytest.mark.parametrize("name", CASES)
def test_case(problems, name):
    assert problems[name] == []
