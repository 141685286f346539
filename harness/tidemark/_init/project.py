"""The files of a new dbt project."""

import os
import re
from pathlib import Path

from tidemark._dbt import Project
from tidemark._errors import TidemarkError
from tidemark._init.folder import Folder, as_yaml
from tidemark._terminal import warn

_STARTER = Path(__file__).parent / "starter"
_IGNORED = "target/\nlogs/\ndbt_packages/\n.user.yml\n*.duckdb\n*.duckdb.*\ntidemark-report.html\n"
_NOT_OWN = {"vendor", "dbt_packages", "target"}
_FOLLOWS = re.compile(rb"tidemark\.(follow|in_changed_groups)\b")
_POSTGRES = {
    "host": "{{ env_var('PGHOST', '127.0.0.1') }}",
    "port": "{{ env_var('PGPORT', '5432') | as_number }}",
    "user": "{{ env_var('PGUSER', 'postgres') }}",
    "password": "{{ env_var('DBT_ENV_SECRET_PGPASSWORD', '') }}",
    "dbname": "{{ env_var('PGDATABASE', 'postgres') }}",
}


def create_project(folder: Folder, adapter: str, database: Path | None) -> None:
    name = _project_name(folder.root)
    path = Path(os.path.relpath(database.resolve(), folder.root)).as_posix() if database else "warehouse.duckdb"
    output = {"type": adapter} | (_POSTGRES if adapter == "postgres" else {"path": path}) | {"schema": "analytics"}
    # A profile that is there already is the user's, so the project takes its name.
    profile = next((str(key) for key in folder.mapping("profiles.yml") if key != "config"), name)

    settings = {"name": name, "profile": profile, "flags": {"send_anonymous_usage_stats": False}}
    folder.create("dbt_project.yml", as_yaml(settings))
    folder.create("profiles.yml", as_yaml({name: {"target": "dev", "outputs": {"dev": output}}}))
    folder.create(".gitignore", _IGNORED)
    folder.create(".dbtignore", "tests/scenarios/\n")


def add_starter(folder: Folder) -> None:
    """A small stream over a seed, so that a new project has something to run."""
    for file in sorted(_STARTER.rglob("*.*")):
        folder.create(file.relative_to(_STARTER).as_posix(), file.read_text(encoding="utf-8"))


def renew_proofs(folder: Folder, project: Project) -> None:
    """A release may prove more than the last, or withdraw a proof. A project that follows nothing starts no dbt."""
    from tidemark._prove.project import prove_project

    own = (file for file in folder.root.rglob("*.sql") if _NOT_OWN.isdisjoint(file.relative_to(folder.root).parts))
    if not any(_FOLLOWS.search(file.read_bytes()) for file in own):
        return
    try:
        outcome = prove_project(project, writes=True)
    except TidemarkError as error:
        warn(f"the package is upgraded, but its models are not proved. Run `tidemark prove`. {error}")
        return
    if outcome.path.exists():
        folder.done[os.path.relpath(outcome.path, folder.root)] = "updated" if outcome.outdated else "kept"


def _project_name(root: Path) -> str:
    name = re.sub("[^a-z0-9]+", "_", root.name.lower()).strip("_")
    # Under the package's own profile name its examples would run, and dbt keeps its own names.
    taken = "tidemark|dbt(_(bigquery|duckdb|postgres|snowflake|spark|trino))?"
    is_usable = re.match("[a-z].", name) and not re.fullmatch(taken, name)
    return name if is_usable else f"project_{name}".strip("_")
