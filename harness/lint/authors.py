"""Tells who wrote a place in a statement: the core, or an engine, an example or a test.

A statement is put together from literal texts. A place in it belongs to the file with the longest such text around it.
So the value that the core gives to an engine's fragment is the core's, and so is a macro that a user's model calls.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
MACROS = ("macros", "harness/tidemark/_macros")
USERS = ("models", "snapshots", "tests", "harness/tests", "harness/tidemark/_conformance", "harness/tidemark/_init")

_TAG = re.compile(r"{#.*?#}|({{.*?}}|{%.*?%})", re.DOTALL)
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_PLACEHOLDER = re.compile(r"{\w*}|\[\[.*?]]|<\w+>")


class Authors:
    def __init__(self, core: Mapping[str, str], others: Mapping[str, str]) -> None:
        """Each has the text of its files by path."""
        self._core = {literal: path for path, text in core.items() for literal in _literals(path, text)}
        self._others = {literal for path, text in others.items() for literal in _literals(path, text)}

    def core_file(self, sql: str, start: int, end: int) -> str | None:
        """The file of the core that spelled this part of the statement, if one did."""
        part = sql[start:end]

        def covers(literal: str) -> bool:
            return part in literal and literal in sql[max(end - len(literal), 0) : start + len(literal)]

        own = max(filter(covers, self._core), key=len, default="")
        if not own or any(len(other) > len(own) for other in filter(covers, self._others)):
            return None
        return self._core[own]


def is_of_an_engine(path: str) -> bool:
    """The contract's defaults are an engine's to replace."""
    return "/engines/" in path or path.endswith("/engine/contract.sql")


def read(*folders: str) -> dict[str, str]:
    files = (file for folder in folders for file in (ROOT / folder).rglob("*"))
    texts = (file for file in files if file.suffix in (".sql", ".yml", ".py"))
    return {file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8") for file in texts}


@cache
def authors() -> Authors:
    macros = read(*MACROS)
    core = {path: text for path, text in macros.items() if path.endswith(".sql") and not is_of_an_engine(path)}
    return Authors(core, read(*USERS) | {path: text for path, text in macros.items() if is_of_an_engine(path)})


def _literals(path: str, text: str) -> Iterator[str]:
    templates = [text]
    if path.endswith(".py"):
        constants = (node.value for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
        templates = [constant for constant in constants if isinstance(constant, str)]
    for template in templates:
        parts = _TAG.split(template)
        strings = (string[1:-1] for tag in filter(None, parts[1::2]) for string in _STRING.findall(tag))
        unescaped = (re.sub(r"\\(.)", lambda found: str(found[1]).replace("n", "\n"), string) for string in strings)
        for literal in (*map(str.strip, parts[::2]), *unescaped):
            # YAML takes the indentation out of a text.
            yield from map(str.strip, literal.splitlines()) if path.endswith(".yml") else _PLACEHOLDER.split(literal)
