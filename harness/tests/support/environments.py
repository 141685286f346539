"""A project's other targets, beside `analytics`, which stands for production."""

import copy
from dataclasses import replace

import yaml

from tidemark._dbt import Project


def add_target(project, name, **output):
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    outputs = profiles["user"]["outputs"]
    outputs[name] = outputs["test"] | output
    project.write("profiles.yml", profiles)


def on_target(project, name):
    """The project as it is written now, on another target."""
    other = copy.copy(project)
    other.options = replace(project.options, target=name)
    other._parsed = Project(other.options)
    return other


def keep_state(project):
    """Keeps the project's manifest as production's, and gives its folder."""
    state = project.folder / "production"
    state.mkdir(exist_ok=True)
    project.parsed().manifest.write(str(state / "manifest.json"))
    return str(state)


def contents(project, schema="analytics"):
    """Every column and row in a schema."""
    tables = project.sql(f"select table_name from information_schema.tables where table_schema = '{schema}'")
    return {name: sorted(map(repr, project.records(f'select * from {schema}."{name}"'))) for (name,) in tables}


def ci_role(project):
    """On PostgreSQL, a profile's entries for a role that can only read production and its sources."""
    if project.engine.name != "postgres":
        return {}
    role = f"ci_{project.engine.database}"
    project.sql(f"create role {role} login; grant usage on schema raw, analytics to {role}")
    project.sql(f"grant select on all tables in schema raw, analytics to {role}")
    project.sql(f"alter default privileges in schema raw, analytics grant select on tables to {role}")
    return {"user": role}
