"""BigQuery mixes a column up with a table alias of the same name, so its engine must know the package's aliases."""

import re

from support.project import ROOT

LIST = ROOT / "macros/engines/bigquery/aliases.sql"
NOT_ON_BIGQUERY = re.compile(r"engines/(claims|duckdb|iceberg|postgres|snowflake|spark|trino)|/(land|pull|formats)/")
# Everyday names of columns. Where they are aliases, no column of a model is read by its bare name.
HARMLESS = {"audit", "source", "status", "target"}


def is_after_from(text):
    """Whether the item at the end of `text` follows a word that a table does."""
    depth = 0
    for end in range(len(text), 0, -1):
        depth += (text[end - 1] in ")}") - (text[end - 1] in "({")
        word = re.search(r"\b(from|join|using|select)\s*$|,$", text[max(0, end - 9) : end]) if depth == 0 else None
        if word or depth < 0:
            return bool(word) and word[1] in ("from", "join", "using")
    return False


def aliases_in(macros):
    code = re.sub(r"(?s)\{#.*?#\}", "", macros)
    named = re.finditer(r"\bas ([a-z]\w*[a-z])\b(?! *[,(])", code)
    tables = {alias[1] for alias in named if is_after_from(code[: alias.start()])}
    return tables | set(re.findall(r"(?m)^\s*(?:with )?([a-z]\w*) as \(", code))


def test_bigquery_knows_each_alias():
    files = [*(ROOT / "macros").rglob("*.sql"), *(ROOT / "harness/tidemark/_macros").rglob("*.sql")]
    used = set().union(*(aliases_in(file.read_text()) for file in files if not NOT_ON_BIGQUERY.search(str(file))))
    listed = re.search(r"(?s)set aliases %}(.*?){%", LIST.read_text())[1].split()
    assert sorted(used - HARMLESS) == listed
