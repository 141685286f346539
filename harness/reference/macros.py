"""The page on the public macros. Each YAML file of macros/api is a section, titled by its first comment."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from reference.markdown import block, page, prose, table

_SIGNATURE = re.compile(r"{%-? (macro|test) ([a-z]\w*)\((.*?)\) -?%}", re.DOTALL)
_MATERIALIZATION = re.compile(r"materialization_(\w+)_default")


def macros_page(root: Path) -> str:
    api = root / "macros/api"
    source = "".join(file.read_text() for file in api.rglob("*.sql"))
    signatures = {
        f"test_{name}" if kind == "test" else name: " ".join(arguments.split())
        for kind, name, arguments in _SIGNATURE.findall(source)
    }
    sections = dict(sorted(_section(file) for file in api.glob("*.yml")))
    index = (
        f"- {title}: " + ", ".join(_link(_heading(macro["name"])) for macro in macros)
        for title, macros in sections.items()
    )
    parts = ["Give a subquery an alias. Call an operation with `dbt run-operation tidemark.NAME`.", "\n".join(index)]
    for title, macros in sections.items():
        parts += [f"## {title}", *(part for macro in macros for part in _entry(macro, signatures))]
    return page("Macros", "the YAML in macros/api", parts)


def _section(file: Path) -> tuple[str, list[dict[str, Any]]]:
    text = file.read_text()
    return text.splitlines()[0].removeprefix("# "), yaml.safe_load(text)["macros"]


def _heading(name: str) -> str:
    materialization = _MATERIALIZATION.fullmatch(name)
    return materialization[1] if materialization else f"tidemark.{name.removeprefix('test_')}"


def _link(heading: str) -> str:
    return f"[`{heading.removeprefix('tidemark.')}`](#{heading.replace('.', '')})"


def _entry(macro: dict[str, Any], signatures: dict[str, str]) -> Iterator[str]:
    heading = _heading(macro["name"])
    yield f"### {heading}"
    if macro["name"] in signatures:
        yield block("jinja", f"{heading}({signatures[macro['name']]})")
    yield macro["description"].strip()
    rows = ([f"`{each['name']}`", prose(each["description"])] for each in macro.get("arguments", []))
    yield table(["Argument", "Meaning"], rows)
