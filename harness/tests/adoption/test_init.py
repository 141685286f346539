"""What `init` does to a folder."""

import json
import shutil

import duckdb
import pytest
import yaml
from click.testing import CliRunner
from dbt.cli.main import dbtRunner

from support.project import ROOT
from tidemark._cli import main

ENTRY = {"local": "vendor/tidemark"}


def tidemark(*arguments, exit_code=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def existing(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    return tmp_path


@pytest.mark.slow
def test_a_new_project_runs_after_it_is_moved_and_cleaned(tmp_path, monkeypatch):
    tidemark("init", tmp_path / "tidemark")
    moved = (tmp_path / "tidemark").rename(tmp_path / "moved")
    monkeypatch.chdir(moved)
    assert (moved / "dbt_packages/tidemark/macros").is_dir()
    shutil.rmtree(moved / "dbt_packages")

    assert dbtRunner().invoke(["deps", "--quiet"]).success
    done = json.loads(tidemark("run", "--json").stdout)
    assert [(stream["name"], stream["cursor"]) for stream in done["streams"]] == [("customers", "6")]
    assert [node["status"] for node in done["nodes"] if node["kind"] == "test"] == ["pass"]
    tested = tidemark("test", "--json")
    assert (json.loads(tested.stdout)["passed"], tested.stderr) == (2, "")


@pytest.mark.slow
def test_a_new_project_on_postgres_reads_a_table(tmp_path, monkeypatch, new_project):
    warehouse = new_project("postgres")
    warehouse.sql("""create table raw."Items" as select 1 as id, 1 as seq""")
    for variable, part in {"PGHOST": "host", "PGPORT": "port", "PGUSER": "user", "PGDATABASE": "dbname"}.items():
        monkeypatch.setenv(variable, str(warehouse.engine.address()[part]))
    monkeypatch.chdir(tmp_path)
    made = json.loads(tidemark("init", "--adapter", "postgres", "--from", 'raw."Items"', "--json").stdout)
    assert (made["stream"]["name"], made["files"]["models/items.sql"]) == ("items", "created")
    tidemark("run", "--select", "items")
    assert warehouse.live("items", "id") == [(1,)]


def test_a_new_project_holds_no_path_of_this_machine(tmp_path):
    duckdb.connect(tmp_path / "data.duckdb").close()
    tidemark("init", tmp_path / "shop", "--database", tmp_path / "data.duckdb")
    everything = b"".join(contents(tmp_path / "shop").values())
    assert bytes(tmp_path) not in everything and bytes(ROOT) + b"/" not in everything
    assert str((tmp_path / "shop/dbt_packages/tidemark").readlink()) == "../vendor/tidemark"
    assert "path: ../data.duckdb" in (tmp_path / "shop/profiles.yml").read_text()


def test_files_that_are_there_stay_and_a_second_run_changes_nothing(tmp_path):
    (tmp_path / "profiles.yml").write_text("mine: {}\n")
    (tmp_path / ".gitignore").write_text("mine\n")
    before = contents(tmp_path)
    tidemark("init", tmp_path)
    after = contents(tmp_path)
    assert before.items() < after.items()
    assert yaml.safe_load((tmp_path / "dbt_project.yml").read_text())["profile"] == "mine"
    tidemark("init", tmp_path)
    assert contents(tmp_path) == after


@pytest.mark.parametrize(
    ("file", "text", "others"),
    [
        ("packages.yml", "# ours\npackages:\n    - package: a/b # pinned\n      version: 1\n", 1),
        ("packages.yml", "packages:\r\n- local: ../b # ours\r\n", 1),
        ("packages.yml", "packages: [{local: ../b}] # ours", 1),
        ("packages.yml", "packages: [] # ours", 0),
        ("packages.yml", "packages: # ours\n", 0),
        ("packages.yml", "# ours", 0),
        ("dependencies.yml", "projects: [{name: b}]\npackages:\n  # ours\n  - local: ../b\n", 1),
    ],
)
def test_the_package_is_listed_and_no_line_is_lost(existing, file, text, others):
    (existing / file).write_bytes(text.encode())
    tidemark("init", existing)
    edited = (existing / file).read_bytes().decode()
    packages = yaml.safe_load(edited)["packages"]
    assert (packages[0], len(packages)) == (ENTRY, 1 + others)
    remaining = iter(edited)
    assert all(character in remaining for character in text)
    assert {path.name for path in existing.iterdir()} == {"dbt_project.yml", file, "vendor", "dbt_packages"}


def test_a_package_from_elsewhere_is_left_alone(existing):
    (existing / "packages.yml").write_text("packages: [{git: 'https://example.com/dbt-tidemark.git'}]")
    before = contents(existing)
    assert tidemark("init", existing).stderr == ""
    assert "from elsewhere" in tidemark("init", existing, "--upgrade").stderr
    assert contents(existing) == before


@pytest.mark.slow
def test_an_upgrade_proves_the_derived_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tidemark("init")
    (tmp_path / "models/plans.sql").write_text(
        "{{ config(materialized='incremental_versioned', unique_key='plan', meta={'tidemark': {'mode': 'derived'}}) }}"
        "select plan, count(*) as n from {{ tidemark.follow(ref('customers')) }} as customers group by 1"
    )
    tidemark("prove", "--check", exit_code=1)
    assert json.loads(tidemark("init", "--upgrade", "--json").stdout)["files"]["macros/tidemark_proofs.sql"]
    assert tidemark("prove", "--check").stdout == "plans   customers by plan\n"


def test_only_upgrade_replaces_the_package(existing):
    tidemark("init", existing)
    current = contents(existing)
    (existing / "vendor/tidemark/macros/since_removed.sql").touch()
    (existing / "vendor/tidemark/macros/incremental_versioned.sql").write_text("older")
    older = contents(existing)
    assert "--upgrade" in tidemark("init", existing).stderr
    assert contents(existing) == older
    tidemark("init", existing, "--upgrade")
    assert contents(existing) == current


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("packages.yml", "packages: [", "is not valid YAML"),
        ("packages.yml", "packages: 5", "is not a list"),
        ("packages.yml", "{}", "cannot be edited safely"),
        ("vendor/tidemark/notes.txt", "mine", "is not the Tidemark package"),
    ],
)
def test_what_it_cannot_add_to_is_refused_untouched(existing, file, text, message):
    (existing / file).parent.mkdir(parents=True, exist_ok=True)
    (existing / file).write_text(text)
    before = contents(existing)
    assert message in tidemark("init", existing, "--upgrade", exit_code=1).stderr
    assert contents(existing) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--from absent.csv", "there is no file"),
        ("--from raw.orders", "Add --database"),
        ("--key id", "with --from"),
        ("--name ../x", "is not a name"),
        ("--upgrade", "nothing to upgrade"),
    ],
)
def test_wrong_usage_makes_nothing(tmp_path, arguments, message):
    assert message in tidemark("init", tmp_path / "new", *arguments.split(), exit_code=2).stderr
    assert not (tmp_path / "new").exists()
