"""What a person means to do to a stream before its next run, so that a plan can rehearse that too."""

import json
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from tidemark._dbt import Project
from tidemark._errors import TidemarkError

_ACTIONS = ("reset", "migrate", "refresh")  # In the order in which they are done.
_EXAMPLE = "`prices: refresh`, `stock: reset`, or `orders: {migrate: {position: 5200, fill: {site: SQL}}, refresh: {}}`"


@dataclass(frozen=True)
class Intention:
    actions: list[str] = field(default_factory=list)
    position: str | None = None
    fill: dict[str, str] = field(default_factory=dict)

    def migrate_options(self) -> str:
        options = [] if self.position is None else ["--position", self.position]
        return shlex.join(options + [part for pair in self.fill.items() for part in ("--fill", "=".join(pair))])


def read_intentions(project: Project, path: Path | None) -> dict[str, Intention]:
    """By the id of each stream."""
    try:
        # Every value stays text, as it is on a command line.
        streams = yaml.load(path.read_bytes(), yaml.BaseLoader) or {} if path else {}
    except yaml.YAMLError as error:
        raise TidemarkError(f"{path} is not YAML: {error}") from error
    if not isinstance(streams, dict):
        raise TidemarkError(f"{path} does not name streams. Write a line for each, such as {_EXAMPLE}.")
    return {project.stream_id(name): _intention(given, f"{path}: {name}") for name, given in streams.items()}


def _intention(given: Any, place: str) -> Intention:
    actions = {given: {}} if isinstance(given, str) else given
    if _has_only(actions, _ACTIONS) and _has_only(options := actions.get("migrate") or {}, ("position", "fill")):
        position, fill = options.get("position"), options.get("fill") or {}
        if isinstance(fill, dict) and all(isinstance(sql, str) for sql in fill.values()):
            text = json.dumps(position) if isinstance(position, list | dict) else position
            return Intention([action for action in _ACTIONS if action in actions], text, fill)
    raise TidemarkError(f"{place} is {json.dumps(given)}. Write it as in {_EXAMPLE}.")


def _has_only(value: Any, keys: tuple[str, ...]) -> bool:
    return isinstance(value, dict) and value.keys() <= set(keys)
