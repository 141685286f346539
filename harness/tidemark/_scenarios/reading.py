"""Reads scenario files. It needs no dbt, and refuses whatever is wrong in itself, by file and line."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path

import yaml
from yaml.constructor import SafeConstructor

from tidemark._dbt.sandbox.names import Name, Place, choose_from
from tidemark._scenarios.scenario import Bare, Expectation, Row, Rows, Run, Scenario

MOST_ROWS = 100_000
RANGE = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})")
DECISIONS = ("wait", "accept", "accept as change", "partial", "reject")
ROW_FIELDS = ("rows", "tombstones", "current", "quarantined")

_QUOTES = "Between braces, YAML needs double quotes around a source()."
_TEXT = r"""\s*['"]([^'"]+)['"]\s*"""
_CALL = re.compile(rf"""(ref|source)\({_TEXT}(?:,{_TEXT})?(?:,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+)['"]?\s*)?\)""")
_MODEL = re.compile(r"(?:(\w+)\.)??([\w-]+)(?:\.v([\d.]+))?")


def read_scenarios(paths: Iterable[Path], may_erase: bool = False) -> list[Scenario]:
    """Those of each file, and of the YAML files in each folder.

    A user's may not erase a key, since an erasure looks into every schema, those of other scenarios too.
    """
    files = [file for path in paths for file in (sorted(path.rglob("*.y*ml")) if path.is_dir() else [path])]
    return [scenario for file in dict.fromkeys(files) for scenario in _File(file, may_erase).scenarios()]


def model_name(text: str, place: Place) -> Name:
    """A model as `orders`, `eu.orders`, `orders.v2` or a `ref()`."""
    if found := _MODEL.fullmatch(text):
        return Name("ref", tuple(filter(None, found.group(1, 2))), found[3], place)
    return _call(text, place)


def _call(text: str, place: Place) -> Name:
    found = _CALL.fullmatch(text.strip())
    if not found or (found[1] == "source" and (not found[3] or found[4])):
        raise place.error(f"{text} is not a ref('model') or a source('name', 'table'). {_QUOTES}")
    return Name(found[1], tuple(filter(None, found.group(2, 3))), found[4], place)


class _File:
    def __init__(self, path: Path, may_erase: bool) -> None:
        self._path, self._rows_read = path, 0
        self._run_fields = ["given", "replace", "decide", "full_refresh", "expect", *["erase"] * may_erase]

    def scenarios(self) -> list[Scenario]:
        try:
            document = yaml.compose(self._path.read_bytes(), yaml.SafeLoader)
            if document is None:
                return []
            listed = self._fields(document, "a file", ["scenarios"], ["version"])["scenarios"]
            scenarios = [self._scenario(node) for node in self._list(listed, "scenarios")]
        except (yaml.YAMLError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            hint = f" {_QUOTES}" if mark and re.search(r"{\s*source\(", mark.get_snippet() or "") else ""
            place = Place(self._path, mark.line + 1 if mark else 1)
            raise place.error(f"it is not valid YAML: {problem}.{hint}") from error

        first: dict[str, Scenario] = {}
        for scenario in scenarios:
            if (other := first.setdefault(scenario.name, scenario)) is not scenario:
                raise scenario.place.error(f"line {other.place.line} has a scenario of this name too. Rename one.")
        return scenarios

    def _scenario(self, node: yaml.Node) -> Scenario:
        self._rows_read = 0
        fields = self._fields(node, "a scenario", ["name", "model", "runs"], ["description", "columns"])
        runs = [self._run(run) for run in self._list(fields["runs"], "runs")]
        if not any(run.expect for run in runs):
            raise self._at(node).error("this scenario expects nothing, so it cannot fail. Give a run an `expect`.")
        columns = {
            _call(key, place): {
                name: self._text(kind, "a type") for name, _, kind in self._pairs(types, "an input's types")
            }
            for key, place, types in self._pairs(fields.get("columns"), "columns")
        }
        model = model_name(self._text(fields["model"], "model"), self._at(fields["model"]))
        return Scenario(self._text(fields["name"], "name"), model, runs, columns, self._at(node))

    def _run(self, node: yaml.Node) -> Run:
        fields = self._fields(node, "a run", [], self._run_fields)
        replace, given = (self._feeds(fields.get(verb), verb) for verb in ("replace", "given"))
        expect = self._expectations(fields.get("expect"), None)
        if "expect" in fields and not expect:
            raise self._at(fields["expect"]).error("this expects nothing. For an empty table, write `rows: []`.")
        refresh = "full_refresh" in fields and self._choice(fields["full_refresh"], ("true", "false")) == "true"
        erase = {model_name(name, at): key.value for name, at, key in self._pairs(fields.get("erase"), "erase")}
        return Run(replace, given, self._decisions(fields.get("decide")), erase, refresh, expect, self._at(node))

    def _feeds(self, node: yaml.Node | None, verb: str) -> dict[Name, Rows]:
        feeds: dict[Name, Rows] = {}
        for key, place, rows in self._pairs(node, verb):
            if (name := _call(key, place)) in feeds:
                raise place.error(f"{name} stands here twice. Put its rows in one list.")
            feeds[name] = self._rows(rows)
        return feeds

    def _decisions(self, node: yaml.Node | None) -> dict[Name | None, str]:
        if isinstance(node, yaml.ScalarNode):
            return {None: self._choice(node, DECISIONS)}
        pairs = self._pairs(node, "decide")
        return {model_name(key, place): self._choice(decision, DECISIONS) for key, place, decision in pairs}

    def _expectations(self, node: yaml.Node | None, on: Name | None) -> list[Expectation]:
        found = []
        for key, place, value in self._pairs(node, "expect"):
            if on is None and "(" in key:
                if not (nested := self._expectations(value, _call(key, place))):
                    raise place.error(f"nothing is expected of {key}. For an empty table, write `rows: []`.")
                found += nested
            elif key in ROW_FIELDS and not (key == "quarantined" and isinstance(value, yaml.ScalarNode)):
                found.append(Expectation(on, key, self._rows(value), place))
            elif not isinstance(value, yaml.ScalarNode):
                raise place.error(f"{key} cannot be expected to have rows. {choose_from(key, ROW_FIELDS)}")
            else:
                text = self._text(value, "the error's words") if key == "error" else self._value(value)
                found.append(Expectation(on, key, text, place))
        return found

    def _rows(self, node: yaml.Node) -> Rows:
        if isinstance(node, yaml.MappingNode) and [key.value for key, _ in node.value] == ["seed"]:
            seed = model_name(self._text(node.value[0][1], "seed"), self._at(node))
            return Rows([], {}, self._at(node), seed)
        if not isinstance(node, yaml.SequenceNode):
            raise self._at(node).error("rows must be a list, such as [{id: 1}], or {seed: NAME}.")

        rows: list[Row] = []
        columns: dict[str, Place] = {}
        for item in node.value:
            if not (pairs := self._pairs(item, "a row")):
                raise self._at(item).error("this row has no column. Give it at least one.")
            columns = {**{name: place for name, place, _ in pairs}, **columns}
            rows += self._spread({name: self._value(value) for name, _, value in pairs}, self._at(item))
        named = dict.fromkeys(name for row in rows for name in row)
        return Rows(rows, {name: columns[name] for name in named}, self._at(node))

    def _spread(self, row: Row, place: Place) -> list[Row]:
        """A row with ranges, such as `1..100`, stands for one row for each of their numbers."""
        spans = {name: RANGE.fullmatch(value) for name, value in row.items() if isinstance(value, Bare)}
        ranges = {name: range(int(span[1]), int(span[2]) + 1) for name, span in spans.items() if span}
        length, *others = {len(numbers) for numbers in ranges.values()} or {1}
        if others or not length:
            raise place.error("the ranges of a row must rise, and be of one length. Put text in quotes.")
        self._rows_read += length
        if self._rows_read > MOST_ROWS:
            raise place.error(f"a scenario may have {MOST_ROWS:,} rows, and this one has more. Split it.")
        return [row | {name: Bare(numbers[nth]) for name, numbers in ranges.items()} for nth in range(length)]

    def _value(self, node: yaml.Node) -> str | None:
        if not isinstance(node, yaml.ScalarNode):
            return self._json(node)
        if node.tag.endswith(":null"):
            return None
        return str(node.value) if node.style else Bare(node.value)

    def _json(self, node: yaml.Node) -> str:
        if isinstance(node, yaml.SequenceNode):
            return f"[{', '.join(map(self._json, node.value))}]"
        if isinstance(node, yaml.MappingNode):
            fields = (f"{json.dumps(name)}: {self._json(value)}" for name, _, value in self._pairs(node, "a value"))
            return f"{{{', '.join(fields)}}}"
        value = self._value(node)
        is_literal = isinstance(value, Bare) and re.fullmatch(
            r"true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?", value
        )
        return str(value) if is_literal else json.dumps(value, ensure_ascii=False)

    def _fields(
        self, node: yaml.Node, what: str, required: Collection[str], optional: Collection[str]
    ) -> dict[str, yaml.Node]:
        fields = {}
        for key, place, value in self._pairs(node, what):
            if key not in (known := [*required, *optional]):
                raise place.error(f"{key} is not a field of {what}. {choose_from(key, known)}")
            fields[key] = value
        if missing := [key for key in required if key not in fields]:
            raise self._at(node).error(f"{what} needs `{missing[0]}`.")
        return fields

    def _pairs(self, node: yaml.Node | None, what: str) -> list[tuple[str, Place, yaml.Node]]:
        if node is None or node.tag.endswith(":null"):
            return []
        if not isinstance(node, yaml.MappingNode):
            raise self._at(node).error(f"{what} must be a mapping, written as `name: value`.")
        seen = set()
        for key, _ in node.value:
            if (name := self._text(key, "a name")) in seen:
                raise self._at(key).error(f"{name} stands here twice, and only one would count. Remove the other.")
            seen.add(name)
        merged = yaml.MappingNode(node.tag, list(node.value))
        SafeConstructor().flatten_mapping(merged)  # Carries out `<<`.
        return list({key.value: (key.value, self._at(key), value) for key, value in merged.value}.values())

    def _list(self, node: yaml.Node, what: str) -> list[yaml.Node]:
        if not isinstance(node, yaml.SequenceNode):
            raise self._at(node).error(f"{what} must be a list, with `- ` before each item.")
        return list(node.value)

    def _text(self, node: yaml.Node, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            raise self._at(node).error(f"{what} must be text.")
        return str(node.value)

    def _choice(self, node: yaml.Node, choices: Collection[str]) -> str:
        if (text := self._text(node, "this")).lower() not in choices:
            raise self._at(node).error(f"{text} cannot stand here. {choose_from(text, choices)}")
        return text.lower()

    def _at(self, node: yaml.Node) -> Place:
        return Place(self._path, node.start_mark.line + 1)
