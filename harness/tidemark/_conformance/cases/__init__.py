"""The shared cases. They are plain data, so that any runner can play them. Each file is one part."""

from pathlib import Path
from typing import Any

import yaml

from tidemark._scenarios.reading import read_scenarios
from tidemark._scenarios.scenario import Scenario

_FOLDER = Path(__file__).parent
PARTS = ("changes", "extracts", "partitions", "casts", "columns", "audit", "snapshots", "derived", "erasure")


def scenarios(part: str) -> list[Scenario]:
    return read_scenarios([_FOLDER / f"{part}.yml"], may_erase=True)


def project() -> dict[str, dict[str, Any]]:
    """The `models`, and as `sources` the column types of each table that they read."""
    return dict(yaml.safe_load((_FOLDER / "models.yml").read_bytes()))
