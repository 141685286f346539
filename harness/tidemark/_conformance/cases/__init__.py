"""The shared cases. They are plain data, so that any runner can play them."""

import re
from pathlib import Path
from typing import Any

import yaml

from tidemark._scenarios.reading import read_scenarios
from tidemark._scenarios.scenario import Scenario

_FOLDER = Path(__file__).parent
_MODELS = _FOLDER / "models.yml"


def scenarios() -> list[Scenario]:
    return read_scenarios(sorted(set(_FOLDER.glob("*.yml")) - {_MODELS}))


def models() -> dict[str, dict[str, Any]]:
    """Each stream's `unique_key`, `settings` and `sql`, and as `sources` the column types of each table it reads."""
    declared = yaml.safe_load(_MODELS.read_bytes())
    for model in declared["models"].values():
        tables = re.findall(r"source\('cases', '(\w+)'\)", model["sql"])
        model["sources"] = {table: declared["sources"][table] for table in tables}
    return dict(declared["models"])
