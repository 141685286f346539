"""A user's dbt project with the package installed. Models build in `analytics`; sources live in `raw`."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from click.testing import CliRunner

from tidemark._cli import main
from tidemark._dbt import DbtOptions, Project

ROOT = Path(__file__).parents[3]


@dataclass
class Run:
    """What one dbt command did: results by node name, and the warnings it raised."""

    results: dict
    warnings: list

    def message(self, name):
        return self.results[name].message

    def status(self, name):
        return str(self.results[name].status)

    def failures(self):
        return {name: self.message(name) for name in self.results if self.status(name) in ("error", "fail")}


class UserProject:
    def __init__(self, folder, engine, threads=1):
        self.folder = folder
        self.engine = engine
        self.options = DbtOptions(project_dir=str(folder), profiles_dir=str(folder))
        output = engine.profile() | {"schema": "analytics", "threads": threads}
        self.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})
        self.write("dbt_project.yml", {"name": "user", "profile": "user"})
        self.write("packages.yml", {"packages": [{"local": str(ROOT)}]})
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages" / "tidemark").symlink_to(ROOT)
        self.sql("create schema if not exists raw")

    def write(self, path, content):
        """Writes text as it is, and anything else as YAML."""
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        content = self.engine.translated(content) if file.suffix == ".sql" else content
        file.write_text(content if isinstance(content, str) else yaml.safe_dump(content), encoding="utf-8")
        self._parsed = None
        return file

    def stream(self, name, query, settings, key="id", **config):
        config = {"materialized": "incremental_versioned", "unique_key": key, "meta": {"tidemark": settings}} | config
        arguments = ", ".join(f"{option}={value!r}" for option, value in config.items())
        self.write(f"models/{name}.sql", f"{{{{ config({arguments}) }}}}\n{query}\n")

    def set_vars(self, **variables):
        self.write("dbt_project.yml", {"name": "user", "profile": "user", "vars": variables})

    def package(self, name):
        """Installs an empty package, whose models build in a schema of their own, and gives its folder."""
        self.write(f"dbt_packages/{name}/dbt_project.yml", {"name": name, "models": {name: {"+schema": name}}})
        return f"dbt_packages/{name}"

    def parsed(self):
        """The harness's view of the project, parsed again only after a `write`."""
        self._parsed = self._parsed or Project(self.options)
        return self._parsed

    def dbt(self, *arguments, check=True):
        warnings = []

        def on_event(event):
            if event.info.level == "warn":
                warnings.append(event.info.msg)

        outcome = self.parsed().invoke([*arguments, "--no-write-json", "--log-level-file", "none"], on_event)
        run = Run({result.node.name: result for result in getattr(outcome, "results", [])}, warnings)
        assert not (check and run.failures()), "\n".join(f"{name}: {text}" for name, text in run.failures().items())
        return run

    def call(self, macro, /, **arguments):
        """Calls one of the package's macros. Far quicker than the command that wraps it."""
        return self.parsed().call(macro, **arguments)

    def tidemark(self, *arguments, exit_code=0):
        """Runs a command in this process, and gives Click's result."""
        result = CliRunner().invoke(main, [*map(str, arguments), *self.options.flags()], catch_exceptions=False)
        if arguments[0] == "prove":
            self._parsed = None
        assert exit_code in (None, result.exit_code), result.output
        return result

    def prove(self, *selectors):
        """Writes the proofs of the selected models, and gives the `on` of each one's inputs."""
        models = self.report("prove", *(["--select", *selectors] if selectors else []), exit_code=None)["models"]
        errors = [model["error"] for model in models if model["error"]]
        assert not errors, errors
        return {model["name"]: [each["on"] for each in model["inputs"]] for model in models}

    def report(self, *arguments, exit_code=0):
        return json.loads(self.tidemark(*arguments, "--json", exit_code=exit_code).stdout)

    def command_line(self, *arguments):
        """The same command for a process of its own."""
        return [sys.executable, "-m", "tidemark", *map(str, arguments), *self.options.flags()]

    def sql(self, statement):
        with self.engine.cursor() as cursor:
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def value(self, query):
        return self.sql(query)[0][0]

    def records(self, query):
        with self.engine.cursor() as cursor:
            cursor.execute(query)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def insert(self, table, rows):
        rows = list(rows)
        if rows:
            values = ", ".join([f"({', '.join(self.engine.placeholders(table, len(rows[0])))})"] * len(rows))
            with self.engine.cursor() as cursor:
                cursor.execute(f"insert into {table} values {values}", [value for row in rows for value in row])

    def ledger(self, stream):
        return self.records(f"select * from analytics.{stream}__batches where outcome <> 'claimed' order by batch")

    def tombstones(self, stream, columns="id"):
        return self.live(f"{stream}__tombstones", columns)

    def live(self, stream, columns="id, value"):
        return sorted(self.sql(f"select {columns} from analytics.{stream}"), key=repr)
