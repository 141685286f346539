"""A stream together with the source that feeds it."""

CHANGE_COLUMNS = {"seq": "bigint", "id": "varchar", "version": "integer", "deleted": "boolean", "value": "integer"}
CHANGE_SETTINGS = {"cursor": "seq", "version": "version", "deleted": "deleted"}
SIGNED = {"by": "on-call", "note": "checked with the source"}


def states_of(table):
    """A stream's live rows and tombstones together, to select from."""
    return f"(select * from {table} union all select * from {table}__tombstones) as states"


class _Stream:
    def __init__(self, project, name):
        self.project = project
        self.name = name
        self.source = f"raw.{name}"
        self.table = f"analytics.{name}"
        self.states = states_of(self.table)

    def _declare(self, tables):
        for table, columns in tables.items():
            definitions = ", ".join(f'"{column}" {kind}' for column, kind in columns.items())
            self.project.sql(f"create table raw.{table} ({definitions})")
        source = {"name": self.name, "schema": "raw", "tables": [{"name": table} for table in tables]}
        self.project.write(f"models/{self.name}_sources.yml", {"sources": [source]})

    def _source(self, suffix=""):
        return f"source('{self.name}', '{self.name}{suffix}')"

    def define(self, select="*", where="true", settings=None, **config):
        """Writes the model, or edits it. `settings` go over those that it was made with."""
        query = f"select {select} from {{{{ {self._source()} }}}} where {self._window} and {where}"
        self.project.stream(self.name, query, self.settings | (settings or {}), self.key, **self.config | config)

    def run(self, *flags, check=True):
        return self.project.dbt("run", "--select", self.name, *flags, check=check)

    def error(self, *flags):
        return self.run(*flags, check=False).failures()[self.name]

    def call(self, macro, **arguments):
        """Calls a public operation, signed."""
        return self.project.call(macro, stream=self.name, **SIGNED | arguments)

    def ledger(self):
        return self.project.ledger(self.name)

    def batch(self, nth):
        """The number of the nth ledger row. On Trino, claims take numbers too."""
        return self.ledger()[nth - 1]["batch"]

    def newest(self, *fields):
        row = self.ledger()[-1]
        return tuple(row[field] for field in fields) if len(fields) > 1 else row[fields[0]]

    def live(self, columns="id, value"):
        return self.project.live(self.name, columns)

    def tombstones(self, columns="id"):
        return self.project.tombstones(self.name, columns)

    def store_as_format(self, version):
        """Puts its tombstones back into its table, where the formats before 3 have them."""
        self.project.sql(f"""
            insert into {self.table} select * from {self.table}__tombstones;
            drop table {self.table}__tombstones;
            update {self.table}__batches set format_version = {version}
        """)

    def count(self, suffix="", where="true"):
        return self.project.value(f"select count(*) from {self.table}{suffix} where {where}")

    def reconcile(self, **arguments):
        return self.project.call("_reconciliation_report", name=self.name, **arguments)

    def status(self):
        return self.project.call("_status_report", name=self.name)


class Log(_Stream):
    """A stream over a change log."""

    def __init__(self, project, name, settings=None, columns=None, key="id", bounded=False, **config):
        super().__init__(project, name)
        self.settings, self.key, self.config = settings or CHANGE_SETTINGS, key, config
        tables = {name: columns or CHANGE_COLUMNS}
        partition = self.settings.get("partition")
        if bounded:
            named = {partition: "integer"} if partition else {}
            tables[f"{name}_bounds"] = named | {"retained_from": "bigint", "complete_to": "bigint"}
        self._declare(tables)
        if bounded and not partition:
            self.bound(None, None)
        bounds = f", bounds={self._source('_bounds')}" if bounded else ""
        partitioned = f", partition={partition!r}" if partition else ""
        self._window = f"{{{{ tidemark.in_window({self.settings['cursor']!r}{bounds}{partitioned}) }}}}"
        self.define()

    def add(self, *rows):
        self.project.insert(self.source, rows)

    def feed(self, *rows):
        self.add(*rows)
        return self.run()

    def drop(self, predicate):
        self.project.sql(f"delete from {self.source} where {predicate}")

    def bound(self, retained_from, complete_to):
        self.bound_partitions((retained_from, complete_to))

    def bound_partitions(self, *rows):
        self.project.sql(f"delete from {self.source}_bounds")
        self.project.insert(f"{self.source}_bounds", rows)


class Extracts(_Stream):
    """A stream over full copies: `listed` in a manifest, only `numbered`, or `overwritten`."""

    def __init__(self, project, name, settings=None, shape="listed", **config):
        super().__init__(project, name)
        self.shape, self.key, self.config, self.copies = shape, "id", config, 0
        self.settings = {"mode": "extracts"} | (settings or {})
        tables = {name: {"extract_id": "integer", "id": "integer", "value": "varchar", "published_at": "timestamp"}}
        self._window = "true"
        if shape == "listed":
            counts = {"expected_rows": "integer", "unreadable_rows": "integer"}
            tables[f"{name}_manifest"] = {"extract_id": "integer", "extracted_at": "timestamp"} | counts
            self._window = f"{{{{ tidemark.in_window('extract_id', manifest={self._source('_manifest')}) }}}}"
        if shape != "overwritten":
            self.settings["cursor"] = "extract_id"
        self._declare(tables)
        self.define()

    def add(self, ranges, published_at=None, extracted_at=None, expected=None, unreadable=None, listed=True):
        """Adds the next copy. `ranges` maps spans of keys, such as "1-100", to their value."""
        self.copies += 1
        if self.shape == "overwritten":
            self.project.sql(f"delete from {self.source}")
        number = 0 if self.shape == "overwritten" else self.copies
        published = f"timestamp '{published_at} 00:00:00'" if published_at else "null"
        for span, value in ranges.items():
            first, last = span.split("-")
            keys = f"{self.project.engine.series(first, last)} as keys (n)"
            self.project.sql(f"insert into {self.source} select {number}, n, '{value}', {published} from {keys}")
        if self.shape == "listed" and listed:
            row = (self.copies, extracted_at or f"2026-08-{self.copies:02}", expected, unreadable)
            self.project.insert(f"{self.source}_manifest", [row])

    def feed(self, ranges, **copy):
        self.add(ranges, **copy)
        return self.run()

    def counts(self):
        return dict(self.project.sql(f"select value, count(*) from {self.table} group by 1"))
