"""One project with every connector that the tests of `pull` use. Its models are from docs/features/connectors.md."""

import re
from dataclasses import replace

import yaml

from support.project import ROOT
from tidemark._pull.declaration import Declaration
from tidemark._pull.runner import pull_source
from tidemark._pull.sources import declared_sources


def documented(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/features/connectors.md").read_text(), re.DOTALL)


def table(name, **settings):
    return {"name": name, "config": {"meta": {"tidemark": settings}}}


def declare_connectors(project, api):
    whole, folder = map(yaml.safe_load, documented("yaml"))
    (directory,) = whole["sources"]
    directory["tables"][0]["config"]["meta"]["tidemark"]["scope"] = f"{api.origin}/delta"
    parcels = table("parcels", owner="county-clerk", tenant="county", options={"settle_seconds": 0}, **folder)
    county = {"name": "county", "schema": "raw", "tables": [parcels, {"name": "parcels__loads"}]}
    project.write("models/sources.yml", {"sources": [directory, county]})
    for name, model in zip(["parcels", "users"], documented("sql"), strict=True):
        project.write(f"models/{name}.sql", model)
    project.write("tickets.py", documented("python")[0])


class Feed:
    """A declared source and its stream, emptied."""

    def __init__(self, project, name, **settings):
        self.project, self.stream = project, name.split(".")[1]
        (self.source,) = declared_sources(project.parsed(), name)
        self.settings = self.source.declaration.record() | settings
        self.table = self.source.table
        project.sql("drop schema if exists analytics cascade; drop schema if exists raw cascade")

    def pull(self, replay=False, full=False, **settings):
        """Pulls as if the declaration had these settings too, which saves parsing the project again."""
        source = replace(self.source, declaration=Declaration.checked(self.settings | settings))
        return list(pull_source(self.project.parsed(), source, replay=replay, full=full))

    def build(self):
        return self.project.dbt("run", "--select", self.stream).message(self.stream)

    def rows(self, columns, condition="true"):
        order = "_tidemark_load, _tidemark_line"
        return self.project.sql(f"select {columns} from {self.table} where {condition} order by {order}")

    def loads(self, columns="_tidemark_load"):
        return self.project.sql(f"select {columns} from {self.table}__loads order by _tidemark_load")

    def failures(self, columns="state, error_class"):
        return self.project.sql(f"select {columns} from {self.table}__failed order by failure")

    def token(self):
        return self.project.value(f"select token from {self.table}__tokens")

    def items(self, columns="displayname", tenant="contoso"):
        """The latest landed row of each item that has not been removed."""
        rows = self.rows(f"_tidemark_id, _tidemark_removed, {columns}", f"_tidemark_tenant = '{tenant}'")
        latest = {id: None if removed else tuple(values) for id, removed, *values in rows}
        return {id: values for id, values in latest.items() if values is not None}
