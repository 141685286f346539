"""Reviews a log's query. A run shows it one window of the source, so each row must follow from one row there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, build_scope, walk_in_scope

from tidemark._prove.language import AGGREGATES, Refusal, kind_of, operands, parse, shown, unwrapped

_WINDOW = "_tidemark_window"
_ON_TOP = "Select the rows as they are, and do that in a derived stream"


@dataclass
class Review:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def keeping_windows(compiled: str) -> str:
    """in_window leaves only a comment, which the plain query would lose."""
    return re.sub(r"true /\* tidemark:window [^*]*\*/", _WINDOW, compiled)


def review_log(sql: str, engine: str, key: list[str], cursor: list[str], partition: list[str]) -> Review:
    try:
        tree = parse(sql, engine)
        if not (root := build_scope(tree)):
            raise Refusal("it is no query")
        return _Reviewer(tree, key, cursor, partition).review(root)
    except (Refusal, RecursionError, SqlglotError) as error:
        return Review(notes=[f"not reviewed, since {error}"])


class _Reviewer:
    def __init__(self, tree: exp.Expr, key: list[str], cursor: list[str], partition: list[str]) -> None:
        self._tree, self._has_partitions = tree, bool(partition)
        self._cursor = [self._names_for(name) for name in cursor]
        self._fixed = {_WINDOW}.union(*map(self._names_for, key + cursor + partition))
        # The names of the columns that are compared with 1, as a rank is that keeps only the first row.
        self._firsts = {test.left.name for test in tree.find_all(exp.EQ, exp.LTE, exp.LT) if _keeps_first(test)}

    def review(self, root: Scope) -> Review:
        found = Review()
        for scope in _on_the_way(root):
            node = scope.expression
            if isinstance(node, exp.Select):
                found.problems += self._combinations(node)
                found.notes += self._filters(node)
            elif isinstance(node, exp.SetOperation) and not self._has_partitions:
                tables = {table.sql() for each in _on_the_way(scope) for table in _tables(each)}
                found.problems += [
                    f"its {node.key} has several sources but one cursor, so the rows of a source that is behind the "
                    "others are never read. Select each one's name as a column, and give that as the setting "
                    "`partition`, and as in_window's"
                ] * (len(tables) > 1)
        return Review(list(dict.fromkeys(found.problems)), list(dict.fromkeys(found.notes)))

    def _combinations(self, select: exp.Select) -> Iterator[str]:
        own, group = list(walk_in_scope(select)), select.args.get("group")
        totals = [node for node in own if kind_of(node) in AGGREGATES and not node.find_ancestor(exp.Window)]
        if group or totals:
            keys = [] if not group else group.expressions or [e for e in select.expressions if _is_column(e)]
            keys = [select.expressions[key.to_py() - 1] if key.is_int else key for key in keys]
            if not self._is_one_position(keys):
                yield f"{shown(group or totals[0])} would cover only the rows of one run. {_ON_TOP}"
        for window in own:
            if isinstance(window, exp.Window) and window.arg_key != "windows":
                named = [each for each in select.args.get("windows") or [] if each.name == window.alias]
                partition = [key for each in [window, *named] for key in each.args.get("partition_by") or []]
                if not (self._is_one_position(partition) or (partition and self._deduplicates(window))):
                    yield f"{shown(window)} would see only the rows of one run. {_ON_TOP}"

    def _filters(self, select: exp.Select) -> Iterator[str]:
        for condition in operands(select.args.get("where") and select.args["where"].this):
            if {column.name.lower() for column in condition.find_all(exp.Column)} - self._fixed - self._ranks():
                yield (
                    f"a row that later leaves `{shown(condition)}` stays as it was, since that change is never read. "
                    "If that can happen, select the opposite as the `deleted` column instead"
                )

    def _is_one_position(self, keys: list[exp.Expr]) -> bool:
        names = {key.unalias().name.lower() for key in keys if _is_column(key)}
        return all(names & spellings for spellings in self._cursor)

    def _deduplicates(self, window: exp.Window) -> bool:
        is_kept_first = _keeps_first(window.parent) or (window.parent and window.parent.alias in self._firsts)
        return kind_of(window.this) in ("row_number", "rank", "dense_rank") and bool(is_kept_first)

    def _ranks(self) -> set[str]:
        return {alias.alias.lower() for alias in self._tree.find_all(exp.Alias) if isinstance(alias.this, exp.Window)}

    def _names_for(self, name: str) -> set[str]:
        """A column's name, and those that it had further down."""
        names = {name.lower()}
        for alias in self._tree.find_all(exp.Alias):
            if alias.alias.lower() in names and _is_column(alias):
                names.add(alias.this.name.lower())
        return names


def _on_the_way(root: Scope) -> list[Scope]:
    """The queries through which the log's rows pass. Those that only look something up may do as they like."""
    scopes = [root]
    for scope in scopes:
        below = [source for source in _main_sources(scope) if isinstance(source, Scope)] + scope.set_operation_scopes
        scopes += [each for each in below if each not in scopes]
    return scopes


def _main_sources(scope: Scope) -> list[Scope | exp.Table]:
    """Those with in_window in them, or else the first. `_texts` is the inside of tidemark.debezium."""
    sources = [source for name, (_, source) in scope.selected_sources.items() if name != "_texts"]
    return [source for source in sources if isinstance(source, Scope) and _has_window(source)] or sources[:1]


def _has_window(scope: Scope) -> bool:
    below = [source for _, source in scope.selected_sources.values() if isinstance(source, Scope)]
    return any(column.name == _WINDOW for column in scope.expression.find_all(exp.Column)) or any(
        map(_has_window, below + scope.set_operation_scopes)
    )


def _tables(scope: Scope) -> list[exp.Expr]:
    return [exp.table_(each.name, each.db) for each in _main_sources(scope) if isinstance(each, exp.Table)]


def _is_column(node: exp.Expr) -> bool:
    return isinstance(unwrapped(node.unalias()), exp.Column)


def _keeps_first(test: exp.Expr | None) -> bool:
    return isinstance(test, exp.EQ | exp.LTE | exp.LT) and test.right.sql() == ("2" if test.key == "lt" else "1")
