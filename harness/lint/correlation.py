"""The correlated subqueries that a warehouse may be unable to plan.

DuckDB and PostgreSQL can run any subquery once for each row. BigQuery and Snowflake must turn it into a join, so:
- Only its own `where` names outer columns, and only those of the query just around it.
- One of its conditions is an equality between its own columns and outer ones.
- It compares with outer columns in other ways too only if it is a whole condition of a `where`: not under `or`, in a
  `case`, or in a select list.
- If it stands for a value, that is an aggregate.
"""

from collections.abc import Iterator

from sqlglot import exp

_QUERIES = (exp.Select, exp.Delete, exp.Update, exp.Merge)


def unplannable_subqueries(tree: exp.Expr, takes_null_safe: bool) -> Iterator[exp.Expr]:
    """With `takes_null_safe`, the default of the fragment null_safe_equal is an equality: an engine can make it one."""
    for select in tree.find_all(exp.Select):
        outer = [column for column in _own_columns(select) if _binder(column) not in (None, id(select))]
        if outer and not _is_plannable(select, outer, takes_null_safe):
            yield select


def _own_columns(select: exp.Expr) -> Iterator[exp.Column]:
    nodes = select.walk(prune=lambda node: node is not select and isinstance(node, exp.Select))
    return (node for node in nodes if isinstance(node, exp.Column) and node.table)


def _binder(column: exp.Column) -> int | None:
    """The id of the nearest query that has the column's table."""
    query: exp.Expr | None = column
    while query and (query := query.find_ancestor(*_QUERIES)):
        clauses = [query, query.args.get("from_"), *(query.args.get("joins") or [])]
        tables = [clause.this for clause in clauses if clause and clause.this] + [query.args.get("using")]
        if any(isinstance(table, exp.Expr) and table.alias_or_name == column.table for table in tables):
            return id(query)
    return None


def _is_plannable(select: exp.Expr, outer: list[exp.Column], takes_null_safe: bool) -> bool:
    def outer_in(node: exp.Expr) -> list[exp.Column]:
        return [column for column in node.find_all(exp.Column) if any(column is other for other in outer)]

    def is_equality(condition: exp.Expr) -> bool:
        if not isinstance(condition, exp.EQ | exp.NullSafeEQ):
            return False
        own, other = sorted((condition.left, condition.right), key=lambda side: bool(outer_in(side)))
        is_fragment = takes_null_safe and isinstance(own, exp.Paren) and isinstance(other, exp.Paren)
        are_apart = not outer_in(own) and len(outer_in(other)) == len(list(other.find_all(exp.Column)))
        return (isinstance(condition, exp.EQ) or is_fragment) and are_apart and own.find(exp.Column) is not None

    user = select.parent.parent if isinstance(select.parent, exp.Subquery) else select.parent
    where, around = select.args.get("where"), id(select.find_ancestor(*_QUERIES))
    if not where or len(outer_in(where)) < len(outer) or any(_binder(column) != around for column in outer):
        return False
    equalities = [is_equality(condition) for condition in _conditions(where.this) if outer_in(condition)]
    if isinstance(user, exp.Exists | exp.In):
        return any(equalities) if _is_a_whole_condition(user) else all(equalities)
    return all(equalities) and any(item.find(exp.AggFunc) for item in select.expressions)


def _conditions(condition: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(condition := condition.unnest(), exp.And):
        for part in condition.flatten():
            yield from _conditions(part)
    else:
        yield condition


def _is_a_whole_condition(test: exp.Expr) -> bool:
    while isinstance(test.parent, exp.Paren | exp.Not):
        test = test.parent
    while isinstance(test.parent, exp.Paren | exp.And):
        test = test.parent
    return isinstance(test.parent, exp.Where)
