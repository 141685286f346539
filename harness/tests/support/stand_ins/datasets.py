"""BigQuery's tables, in memory. ZetaSQL checks each statement as it was sent, and works out its rows as a query."""

import itertools
import re
from dataclasses import dataclass, field, replace

from support.stand_ins import zetasql
from support.stand_ins.zetasql import Row, of_kind

_OPAQUE = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_PATH = re.compile(r"(?:`?local`?\.)?`?\b(?P<dataset>region-us|raw|analytics\w*|tidemark_\w+|dev)`?\."
                   r"(?:`(?P<name>[^`]+)`|(?P<bare>(?:INFORMATION_SCHEMA\.)?\w+))")  # fmt: skip
_TICKS = itertools.count()


class Invalid(Exception):
    pass


@dataclass(frozen=True)
class Table:
    columns: list
    rows: list
    clustering: str = ""
    view: str | None = None
    origin: tuple = (None, None)  # Of a clone.
    made: int = field(default_factory=lambda: next(_TICKS))


def _masked(sql):
    """Of the same length, and blank within texts and comments."""
    return _OPAQUE.sub(lambda found: ("'" if found[0][0] in "'\"" else " ") * len(found[0]), sql)


def _outline(sql):
    """The same, and blank within brackets too."""
    depth, letters = 0, []
    for letter in _masked(sql):
        depth -= letter in ")]"
        letters.append(" " if depth else letter)
        depth += letter in "(["
    return "".join(letters)


def _split(sql, separator):
    cuts = [-1, *(at for at, letter in enumerate(_outline(sql)) if letter == separator), len(sql)]
    return [sql[start + 1 : end] for start, end in itertools.pairwise(cuts) if _masked(sql[start + 1 : end]).strip()]


def _parts(pattern, sql):
    """The groups of a pattern, in which a space stands for any, for a statement's outline."""
    found = re.fullmatch(rf"\s*{pattern}\s*".replace(" ", r"\s+"), _outline(sql), re.DOTALL | re.IGNORECASE)
    return found and [sql[start:end] for start, end in found.regs[1:]]


def _texts(names, rows):
    cells = [[{} if text is None else {"string_value": text} for text in row] for row in rows]
    return Table([(name, of_kind("STRING")) for name in names.split()], [Row(cell=row) for row in cells])


class Datasets:
    def __init__(self):
        self.names, self.tables, self.statements = set(), {}, []

    def run(self, script):
        """The result of its last statement, if that is a query. An error ends any transaction."""
        before = result = None
        try:
            for statement in _split(script, ";"):
                self.statements.append(statement)
                if _parts("begin transaction", statement) is not None:
                    before = dict(self.tables)
                elif _parts("commit transaction", statement) is not None:
                    before = None
                elif before and _parts("(create|alter|drop) .*", statement):
                    raise Invalid("DDL statements are not supported in a transaction")
                else:
                    result = self._run(statement)
        finally:
            self.tables = before or self.tables
        return result

    def table(self, path):
        dataset, name = path
        listed = [(*at, table) for at, table in self.tables.items() if dataset in (at[0], "region-us")]
        if dataset not in self.names | {"region-us"}:
            raise Invalid(f"Not found: Dataset {dataset}")
        if name == "INFORMATION_SCHEMA.VIEWS":
            return _texts("table_name view_definition", [(at, it.view) for _, at, it in listed if it.view])
        if name == "INFORMATION_SCHEMA.TABLES":
            return _texts(
                "table_schema table_name creation_time table_type base_table_catalog base_table_schema base_table_name",
                [(*at, f"{it.made:09}", it.origin[0] and "CLONE", "local", *it.origin) for *at, it in listed],
            )
        table = self.tables.get(path)
        return replace(table, rows=self._run(table.view).rows) if table and table.view else table

    def _run(self, sql):
        if found := _parts(r"(create|drop) schema if (?:not )?exists `?local`?\.`?(\w+).*", sql):
            verb, dataset = found
            return self.names.add(dataset) if verb == "create" else self.drop(dataset)
        return _Statement(self, sql).run()

    def drop(self, dataset):
        self.names.discard(dataset)
        self.tables = {path: table for path, table in self.tables.items() if path[0] != dataset}


class _Statement:
    def __init__(self, datasets, sql):
        self._datasets, self._original, self._paths, self.sql = datasets, sql, {}, sql
        for found in reversed(list(_PATH.finditer(_masked(sql)))):
            path = found["dataset"], found["name"] or found["bare"]
            name = path[1] if self._paths.get(path[1], path) == path else "_".join(path)
            self._paths[name] = path
            self.sql = f"{self.sql[: found.start()]}`{name}`{self.sql[found.end() :]}"
        self._tables = {name: table for name, path in self._paths.items() if (table := datasets.table(path))}

    def run(self):
        if _parts(r"(select\b|with\b|\().*", self.sql):
            return self._query(self.sql)
        # A new table's query is checked as it is run. Its tree can be too deep to send.
        head = _parts(r"(create .*?\bas\b).*", self.sql)
        self._resolved = zetasql.analyze(f"{head[0]} select 1 as one" if head else self.sql, self._tables)
        name = r"`([^`]+)`"
        for pattern, step in {
            rf"create (or replace )?(table|view) (if not exists )?{name}(.*)": self._create,
            rf"drop (?:table|view) (if exists )?{name}": self._drop,
            rf"alter table {name} rename to {name}": self._rename,
            rf"alter table {name} rename column (\S+) to (\S+)": self._rename_column,
            rf"alter table {name} (add column .*)": self._add_columns,
            rf"insert into {name}\s*(?:\((\s*)\))?(.*)": self._insert,
            rf"delete from {name}( as \w+)? where(.*)": self._delete,
            rf"update {name}( as \w+)? set(.*?)(?: from (.*))? where (.*)": self._update,
            rf"merge into {name} as (\w+) using(.*?) on(.*?)(?:when matched.*)?when not matched(.*)then insert"
            r"\s*\((\s*)\)\s*values\s*\((\s*)\)": self._merge,
            "assert (.*) as ('+)": self._assert,
        }.items():
            if found := _parts(pattern, self.sql):
                return step(*found)
        raise NotImplementedError(self.sql)

    def _query(self, sql):
        return Table(*zetasql.evaluate(sql, self._tables))

    def _change(self, name, **changes):
        self._datasets.tables[self._paths[name]] = replace(self._tables[name], **changes)

    def _create(self, replaces, kind, if_missing, name, rest):
        if name in self._tables and not replaces:
            if if_missing:
                return
            raise Invalid(f"Already Exists: Table {name}")
        if found := _parts("(like|clone) `([^`]+)`.*", rest):
            original, is_clone = self._tables[found[1]], found[0] == "clone"
            table = Table(original.columns, original.rows * is_clone, original.clustering)
            table = replace(table, origin=self._paths[found[1]]) if is_clone else table
        elif found := _parts(r".*?\bas\b(.*)", rest):
            view = _parts(r".*?\bas\b(.*)", self._original)[0] if kind == "view" else None
            table = replace(self._query(found[0]), view=view)
        else:
            made = self._resolved.resolved_create_statement_node.resolved_create_table_stmt_base_node
            columns = made.resolved_create_table_stmt_node.parent.column_definition_list
            clustering = (_parts(".*cluster by (.*)", rest) or [""])[0].strip()
            table = Table([(column.name, column.type) for column in columns], [], clustering)
        self._datasets.tables[self._paths[name]] = table

    def _drop(self, if_there, name):
        if not self._datasets.tables.pop(self._paths[name], if_there):
            raise Invalid(f"Not found: Table {name}")

    def _rename(self, name, new):
        tables, path = self._datasets.tables, (self._paths[name][0], new)
        if path in tables:
            raise Invalid(f"Already Exists: Table {new}")
        tables[path] = tables.pop(self._paths[name])

    def _rename_column(self, name, old, new):
        if old in self._tables[name].clustering:
            raise Invalid(f"Cannot rename the clustering column {old}")
        renamed = {old.strip("`"): new.strip("`")}
        self._change(name, columns=[(renamed.get(at, at), type) for at, type in self._tables[name].columns])

    def _add_columns(self, name, additions):
        definitions = [_parts(r"add column (\S+) (.*)", each) for each in re.split(", (?=add column)", additions)]
        added = "".join(f", cast(null as {type}) as {column}" for column, type in definitions)
        wider = self._query(f"select *{added} from `{name}`")
        self._change(name, columns=wider.columns, rows=wider.rows)

    def _insert(self, name, names, rows):
        table = self._tables[name]
        given = [each.strip(" `\n").lower() for each in _split(names, ",")] or [at.lower() for at, _ in table.columns]
        found = _parts("values(.*)", rows)
        queries = [f"select {each.strip()[1:-1]}" for each in _split(found[0], ",")] if found else [f"({rows}\n)"]
        # The table's own columns give the values their types.
        typed = self._query(" union all ".join([f"select {names or '*'} from `{name}` where false", *queries]))
        places = [given.index(at.lower()) if at.lower() in given else None for at, _ in table.columns]
        added = [Row(cell=[{} if at is None else row.cell[at] for at in places]) for row in typed.rows]
        self._change(name, rows=table.rows + added)

    def _delete(self, name, alias, condition):
        self._change(name, rows=self._query(f"select * from `{name}`{alias} where ({condition}\n) is not true").rows)

    def _update(self, name, alias, assignments, source, condition):
        table, source = f"`{name}`{alias}", source or "(select 1)"
        pairs = [each.split("=", 1) for each in _split(assignments, ",")]
        values = ", ".join(f"{value} as {column}" for column, value in pairs)
        kept = f"select * from {table} where not exists (select 1 from {source} where {condition}\n)"
        changed = f"select {table.split()[-1]}.* replace ({values}) from {table}, {source} where {condition}"
        self._change(name, rows=self._query(f"{kept} union all {changed}").rows)

    def _merge(self, name, alias, source, on, condition, names, values):
        """dbt's, which Tidemark leaves only to insert."""
        if self._query(f"select 1 from {source} inner join `{name}` as {alias} on {on}").rows:
            raise NotImplementedError(self.sql)
        self._insert(name, names, f"select {values} from {source} where true {condition}")

    def _assert(self, condition, message):
        if not self._query(f"select {condition}").rows[0].cell[0].bool_value:
            raise Invalid(message)
