"""Keeps SQL inside a scratch schema. A model's refs are moved there, but a spelled-out name is not.

Writes are found among sqlglot's tokens, which it can give for any statement, also one that it cannot parse. What is not
known to be harmless is refused.
"""

import logging
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token

from tidemark._errors import TidemarkError

Path = tuple[str, ...]  # The parts of a quoted or dotted name, in lower case.
Word = str | Path  # Any other token is its text in lower case.

_QUERIES = {"select", "with", "from", "values", "table", "(", "pivot", "unpivot", "describe", "summarize", "show"}
_OF_THE_SESSION = {"set", "reset", "load", "begin", "begin transaction", "start", "commit", "rollback"}
_OF_A_SCRIPT = {"assert", "declare", "let", "raise", "end"}
_OF_ROWS = {"insert", "update", "delete", "merge"}
_KINDS = {"table", "view", "index", "schema", "function", "macro"}
_MODIFIERS = {"or", "replace", "unique", "materialized", "if", "not", "exists", "only", "cascade", "restrict", ","}
_MODIFIERS |= {"purge", "transient"}
_CATALOGS = {"information_schema", "pg_catalog"}

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # It warns of each statement that it cannot parse.


class Refused(TidemarkError):
    """The sandbox has stopped SQL that a real run would send."""


class Guard:
    def __init__(self, adapter_types: Sequence[str], schemas: set[Path]) -> None:
        """`schemas` has each way to spell the scratch schema."""
        self._dialect = next(filter(None, map(sqlglot.Dialect.get, adapter_types)), sqlglot.Dialect)()
        # sqlglot would take all that follows `execute`, or BigQuery's `begin`, for one string.
        self._tokenizer = type("Tokenizer", (self._dialect.tokenizer_class,), {"COMMANDS": set()})
        self._schemas = schemas | {("pg_temp",), ("temp", "main")}
        self._temporary: set[Path] = set()

    def require_inside(self, sql: str, allows_blocks: bool = False) -> None:
        """A `do` block cannot be read. The package has one of its own on PostgreSQL, which analyzes a work table."""
        for statement, words in self.statements(sql):
            match _without_modifiers(words):
                case ["create", "temp" | "temporary", _, str(name) | (name,), *_]:
                    self._temporary.add((name,))
            if not (all(map(self._is_inside, written(words))) or (allows_blocks and words[0] == "do")):
                raise Refused(
                    f"it runs `{' '.join(statement.split())[:80]}`, which could change real data outside the scratch "
                    "schema. Move that into a hook, which is skipped here."
                )

    def read_outside(self, query: str) -> list[Path] | None:
        """The real tables that a query names, files aside. None if it cannot be parsed."""
        try:
            tree = sqlglot.parse_one(query, dialect=self._dialect)
        except (SqlglotError, RecursionError):
            return None
        tables = (table for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier))
        paths = (tuple(part.name.lower() for part in table.parts) for table in tables if not _is_cte(table))
        return [path for path in paths if "." not in path[-1] and self._is_real(path)]

    def dotted_names(self, sql: str) -> list[Path]:
        """Those that lie outside, if they are tables. Most are columns."""
        paths = {word for _, words in self.statements(sql) for word in words if isinstance(word, tuple) and word[1:]}
        return sorted(filter(self._is_real, paths))

    def statements(self, sql: str) -> Iterator[tuple[str, list[Word]]]:
        """Each with its words. A script stands for the statements in it."""
        try:
            tokens = self._tokenizer(self._dialect).tokenize(sql)
        except SqlglotError as error:
            raise Refused(f"its SQL cannot be read, so it was not run. Close each quote in it. {error}") from error
        for is_between, group in groupby(tokens, lambda token: token.token_type == TokenType.SEMICOLON):
            if not is_between and (own := list(group)):
                words = _without_control(_words(own))
                if words == ["execute", "immediate", "'"]:
                    yield from self.statements(own[-1].text)
                else:
                    yield sql[own[0].start : own[-1].end + 1], words

    def _is_inside(self, path: Path) -> bool:
        is_dbts_staging = len(path) == 1 and path[0].endswith("__dbt_tmp")  # dbt-spark gives it no schema.
        return path[:-1] in self._schemas or path in self._temporary or is_dbts_staging

    def _is_real(self, path: Path) -> bool:
        is_work_table = not path[1:] and path[0].startswith("_tidemark_")  # A hook of the package is yet to make it.
        return not (self._is_inside(path) or is_work_table or _CATALOGS & set(path[:-1]))


def written(words: list[Word]) -> list[Path]:
    """What a statement changes. An empty path stands for anything, since the statement is of an unknown kind."""
    targets = []
    for at, word in enumerate(words[:-1]):
        # Where a statement can start: a CTE may write, and a write may follow the CTEs.
        is_verb = at == 0 or words[at - 1] in ("(", ")")
        if word == "into" and not (words[at + 1] == "name" and "unpivot" in words):
            targets += _names(words[at + 1 : at + 5])[:1] or [()]
        elif is_verb and word == "delete" and words[at + 1] == "from":
            targets += _names(words[at + 2 : at + 5])[:1] or [()]
        elif is_verb and word == "update" and "set" in words[at:]:
            targets += _names(words[at + 1 : at + 4])[:1] or [()]
    if words[0] in _OF_ROWS:  # Some engines need no `into` or `from`.
        return targets or [()]
    return targets if words[0] in _QUERIES | _OF_THE_SESSION | _OF_A_SCRIPT else targets + (_defined(words) or [()])


def _without_control(words: list[Word]) -> list[Word]:
    """A statement of a script, without the words that open its block or its branch."""
    match words:
        case "begin", first, *_ if first not in ("transaction", "work", "isolation", "read"):
            return _without_control(words[1:])
        case "if" | "exception", *_ if "then" in words[:-1]:
            return _without_control(words[words.index("then") + 1 :])
    return words


def _defined(words: list[Word]) -> list[Path]:
    """What a statement that is no query creates, alters, fills or drops."""
    rest = _without_modifiers(words)
    match rest:
        case "create", "temp" | "temporary", kind, name, *_ if kind in _KINDS:
            return _names([name])
        case "create", "index", *_ if "on" in rest:
            return _names(rest[rest.index("on") + 1 :])[:1]
        case "create", "schema", name, *_:
            return [(*path, "") for path in _names([name])]
        case "alter", _, name, "rename", "to", tuple(moved) if moved[1:]:
            return _names([name, moved])
        case "alter", _, _, "set", "schema", *_:
            return []
        case "create" | "alter", kind, name, *_ if kind in _KINDS:
            return _names([name])
        case "copy", name, *_ if "from" in rest and name not in ("(", "from"):
            return _names([name])
        case "drop" | "truncate" | "analyze", *_:
            return _names(list(takewhile(lambda word: word != "(", rest[1:])))
    return []


def _without_modifiers(words: list[Word]) -> list[Word]:
    return [word for word in words if word not in _MODIFIERS]


def _names(words: list[Word]) -> list[Path]:
    return [word if isinstance(word, tuple) else (word,) for word in _without_modifiers(words) if word not in _KINDS]


def _words(tokens: list[Token]) -> list[Word]:
    words: list[Word] = []
    for token in tokens:
        text = "'" if token.token_type.name.endswith("STRING") else token.text.lower()
        if words[1:] and words[-1] == ".":
            before, _ = words.pop(-2), words.pop()
            words.append((*before, text) if isinstance(before, tuple) else (before, text))
        else:
            words.append((text,) if token.token_type == TokenType.IDENTIFIER else text)
    return words


def _is_cte(table: exp.Table) -> bool:
    """A CTE that is not recursive cannot see itself, so there its name means a table."""
    inner: exp.Expr = table
    while (outer := inner.parent) and not table.db:
        seen = outer.ctes if isinstance(outer, exp.Query) and not isinstance(inner, exp.With) else []
        if isinstance(outer, exp.With):
            seen = outer.expressions[: None if outer.recursive else inner.index]
        if table.name.lower() in (cte.alias.lower() for cte in seen):
            return True
        inner = outer
    return False
