"""Keeps a model's own SQL inside the scratch schema. Its refs are moved there, but a spelled-out name is not."""

import re

_NAME = r'(?:"(?:[^"]|"")+"|`[^`]+`|[\w$]+)'
_PATH = rf"{_NAME}(?:\s*\.\s*{_NAME})*"
_INERT = re.compile(r"""("[^"]*")|'(?:[^']|'')*'|--[^\n]*|/\*.*?\*/""", re.DOTALL)
_WRITE = re.compile(
    r"\b(?:insert\s+(?:or\s+\w+\s+)?into|merge\s+into|delete\s+from|update|truncate(?:\s+table)?"
    r"|(?:create|alter|drop)\s+(?:or\s+replace\s+)?(?:table|view)(?:\s+if\s+(?:not\s+)?exists)?)"
    rf"\s+(?:only\s+)?({_PATH})",
    re.IGNORECASE,
)
_READS_OR_SETS = re.compile(
    r"[\s(]*($|(select|with|from|values|describe|show|explain|pivot|set|reset|load|begin|commit|rollback)\b"
    r"|create\s+(or\s+replace\s+)?(temp|temporary|function\s+pg_temp)\b)",
    re.IGNORECASE,
)
_READ = re.compile(rf"\b(?:from|join)\s+({_PATH})(?![\w$]|\s*[(.])", re.IGNORECASE)


def written_tables(sql: str) -> list[list[str]]:
    """Each as the parts of its name. One without a schema may be a temporary table."""
    return [_parts(path) for path in _WRITE.findall(_code(sql))]


def does_more_than_read(sql: str) -> bool:
    return bool(written_tables(sql)) or not all(map(_READS_OR_SETS.match, _code(sql).split(";")))


def tables_named(sql: str) -> list[list[str]]:
    """What follows `from` and `join`. It may also be a CTE, or a column as in `extract(day from orders.at)`."""
    return [_parts(path) for path in _READ.findall(_code(sql))]


def is_outside(parts: list[str], schema: str) -> bool:
    return len(parts) > 1 and parts[-2].lower() not in (schema, "pg_temp", "temp", "information_schema")


def _code(sql: str) -> str:
    return _INERT.sub(lambda found: found[1] or " ", sql)


def _parts(path: str) -> list[str]:
    return [part[1:-1] if part[0] in '"`' else part.lower() for part in re.findall(_NAME, path)]
