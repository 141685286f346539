"""Snowflake's SQL that fakesnow lacks or gets wrong, respelled as what it can run."""

import sqlglot
from snowflake.connector.constants import FIELD_ID_TO_NAME
from sqlglot import exp


def for_fakesnow(tree):
    tree = _as_insert(tree) if isinstance(tree, exp.Merge) else tree
    for node in reversed(list(tree.walk(bfs=True))):
        if (respelled := _respelled(node)) is not node:
            node.replace(respelled)
    return tree.sql("snowflake", comments=False)


def description_of(columns):
    """A query for what `describe result` gives."""
    rows = []
    for column in columns:
        kind = FIELD_ID_TO_NAME[column.type_code]
        spelled = {"FIXED": f"NUMBER({column.precision},{column.scale})", "TEXT": "VARCHAR(16777216)", "REAL": "FLOAT"}
        rows.append(f"('{column.name}', '{spelled.get(kind, kind + '(9)' * kind.startswith('TIME'))}')")
    return f"select * from (values {', '.join(rows)}) as described (name, type)"


def _as_insert(merge):
    """It cannot tell a snapshot's columns from those of its source. Tidemark leaves dbt's merge only to insert."""
    (when,) = (when for when in merge.args["whens"].expressions if not when.args["matched"])
    insert, target = when.args["then"], merge.this.copy()
    matched = exp.Exists(this=exp.select(1).from_(merge.this).where(merge.args["on"]))
    rows = exp.select(*insert.expression.expressions).from_(merge.args["using"])
    target.set("alias", None)
    names = [column.this for column in insert.this.expressions]
    return exp.insert(rows.where(when.args.get("condition"), matched.not_()), target, columns=names)


def _spelled(sql, *arguments):
    return exp.replace_placeholders(sqlglot.parse_one(sql, dialect="snowflake"), *arguments)


def _respelled(node):
    match node:
        case exp.Properties():
            return None
        case exp.Collate():
            return node.this
        case exp.Column() if node.name == "datetime_precision":
            return exp.Literal.number(9)
        case exp.Trim() if node.args.get("position") == "TRAILING" and node.expression:
            return _spelled(f"regexp_replace(?, '{node.expression.name}+$', '')", node.this)
        case exp.Sum() if node.find_ancestor(exp.Cast):  # It adds integers up as floats.
            return exp.cast(node.copy(), "decimal(37, 0)")
        case exp.MD5NumberUpper64() | exp.MD5NumberLower64():
            start = 1 if isinstance(node, exp.MD5NumberUpper64) else 17
            return _spelled(f"cast('0x' || substr(md5(?), {start}, 8) as bigint)", node.this)
        case exp.Typeof() if isinstance(node.this, exp.ToVariant):
            return _spelled("replace(typeof(?), ' WITH TIME ZONE', '_TZ')", node.this.this)
        case exp.Is() if isinstance(node.this, exp.GetExtract):  # It would bind `is` first.
            return exp.Is(this=exp.paren(node.this), expression=node.expression)
        case exp.Cast() if isinstance(node.this, exp.GetExtract):  # It would keep a text's quotes.
            return exp.Anonymous(this="json_extract_string", expressions=[node.this.this, node.this.expression])
    return node
