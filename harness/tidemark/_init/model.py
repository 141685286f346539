"""The text of a first model, its snapshot and their tests. Names from the warehouse stay text in Jinja and SQL."""

import re
import textwrap

from tidemark._dbt import Report
from tidemark._init.folder import as_yaml


def model_sql(proposal: Report, source: str, manifest: str | None) -> str:
    """`source` and `manifest` are calls of `source()` or `ref()`."""
    guesses = {guess["setting"]: guess["value"] for guess in proposal["guesses"]}
    key = guesses.pop("unique_key")
    if guesses["mode"] == "changes":  # The default.
        del guesses["mode"]
    notes = [f"{guess['setting']}: {guess['why']}" for guess in proposal["guesses"]] + proposal["cautions"]
    lines = [
        "{#",
        "    Guessed by `tidemark init`. Check the key, cursor and version first: a later change needs `migrate`.",
        *(f"    - {re.sub('[{}]', '?', ' '.join(note.split()))}" for note in notes),
        "#}",
        "{{ config(",
        "    materialized='incremental_versioned',",
        f"    unique_key={key!r},",
        "    meta={'tidemark': {",
        *(f"        {setting!r}: {value!r}," for setting, value in guesses.items()),
        "    }}",
        ") }}",
        "",
        "select",
        textwrap.indent(",\n".join(_select_items(proposal)), "    "),
        f"from {{{{ {source} }}}}",
    ]
    if window := _window(proposal["cursor"], proposal["partition"], manifest):
        lines.append(f"where {window}")
    return "\n".join(lines) + "\n"


def snapshot_sql(name: str) -> str:
    return f"{{% snapshot {name}_history %}}\n{{{{ tidemark.bitemporal(ref('{name}')) }}}}\n{{% endsnapshot %}}\n"


def properties(name: str, sources: list[Report]) -> str:
    tests = {
        "models": [{"name": name, "data_tests": ["tidemark.matches_source", "tidemark.books_balance"]}],
        "snapshots": [{"name": f"{name}_history", "data_tests": ["tidemark.beliefs_are_consistent"]}],
    }
    parts = ({"sources": sources} if sources else {}) | tests
    return "\n".join(as_yaml({kind: entries}) for kind, entries in parts.items())


def _select_items(proposal: Report) -> list[str]:
    items = []
    for column in proposal["columns"]:
        name = column["spelled"]
        if cast := column["cast"]:
            arguments = [repr(name), *(f"{option}={value}" for option, value in cast.get("arguments", {}).items())]
            items.append(f"{{{{ tidemark.{cast['macro']}({', '.join(arguments)}) }}}}")
        else:
            items.append(f"{{{{ {name!r} }}}}" if re.search(r"[{\r\n]", name) else name)
    return items + [f"{column['sql']} as {column['name']}" for column in proposal["added"]]


def _window(cursor: list[str], partition: list[str], manifest: str | None) -> str | None:
    arguments = [repr(cursor[0] if len(cursor) == 1 else cursor), *([f"manifest={manifest}"] if manifest else [])]
    if partition:
        arguments.append(f"partition={partition[0] if len(partition) == 1 else partition!r}")
    return f"{{{{ tidemark.in_window({', '.join(arguments)}) }}}}" if cursor else None
