"""Which of the package's macros dbt parses."""

import pytest

from support.project import ROOT


@pytest.mark.slow
def test_only_the_adapters_engine_is_parsed_also_when_the_target_changes(new_project):
    project = new_project("duckdb")
    # Parsing does not connect.
    server = {"host": "127.0.0.1", "port": 1, "user": "nobody", "database": "shop", "schema": "analytics"}
    project.stream("orders", "select 1 as seq, 1 as id", {"cursor": "seq"})
    everywhere = {folder.name for folder in (ROOT / "macros").iterdir()}

    for output, engines in [
        (project.engine.profile(), {"duckdb"}),
        (server | {"type": "trino"}, {"trino", "iceberg", "claims"}),
        (server | {"type": "postgres", "password": ""}, {"postgres"}),
    ]:
        project.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})
        macros = project.parsed().manifest.macros.values()
        paths = [macro.original_file_path.split("/") for macro in macros if macro.package_name == "tidemark"]
        assert {path[2] for path in paths if path[1] == "engines"} == engines
        assert {path[1] for path in paths} == everywhere
        assert (project.folder / "target/partial_parse.msgpack").exists()
