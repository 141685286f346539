"""The proof file: one macro in the user's project, with a line for each query. The macro _filed_proof reads it."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MACRO = "tidemark_proofs"
_HEAD = f"""{{# Written by `tidemark prove`. Commit it. If two branches have changed it, run that command again. #}}
{{% macro {MACRO}() %}}
"""
_FOOT = "{% endmacro %}\n"
_LINE = re.compile(r'(\w{32}) (("(?:[^"\\]|\\.)*") (\w{32}) (.*))')


@dataclass(frozen=True)
class Entry:
    model: str
    digest: str
    proof: dict[str, Any]
    target: str = field(compare=False)  # The one that it was first proved for. Any with the same SQL uses it.

    def line(self) -> str:
        # Outside a string, JSON has none of the pairs that Jinja would read.
        proof = re.sub(r"\{(?=[{%#])", r"\\u007b", json.dumps(self.proof | {"target": self.target}))
        line = f"{json.dumps(self.model)} {self.digest} {proof}"
        return f"{_checksum(line)} {line}\n"


def read(path: Path) -> tuple[list[Entry], bool]:
    """The entries that are whole, and whether the file has anything else."""
    text, entries = path.read_text("utf-8", errors="replace") if path.exists() else None, []
    for found in _LINE.finditer(text or ""):
        if _checksum(found[2]) == found[1]:
            proof = json.loads(found[5])
            entries.append(Entry(json.loads(found[3]), found[4], proof, proof.pop("target")))
    return entries, text is not None and text != _text(entries)


def write(path: Path, entries: list[Entry]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".tmp")  # dbt must never parse half of it.
    unfinished.write_text(_text(entries), "utf-8")
    unfinished.replace(path)


def _text(entries: list[Entry]) -> str:
    lines = {(entry.model, entry.digest): entry.line() for entry in entries}
    # Git merges changes to lines that are not next to each other.
    return _HEAD + "\n".join(lines[key] for key in sorted(lines)) + _FOOT


def _checksum(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
