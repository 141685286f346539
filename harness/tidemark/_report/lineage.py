"""Where to draw the streams that follow each other: each to the right of all its inputs."""

from collections import Counter
from dataclasses import dataclass
from graphlib import TopologicalSorter

from tidemark._dbt import Report

BOX_WIDTH, BOX_HEIGHT = 200, 44
_COLUMN, _ROW = BOX_WIDTH + 56, BOX_HEIGHT + 14


@dataclass(frozen=True)
class Box:
    name: str
    state: str
    x: int
    y: int


@dataclass(frozen=True)
class Lineage:
    boxes: list[Box]
    links: list[tuple[Box, Box]]
    width: int
    height: int
    box_width: int = BOX_WIDTH
    box_height: int = BOX_HEIGHT


def lineage(streams: list[Report]) -> Lineage | None:
    inputs = {stream["name"]: stream["inputs"] for stream in streams if stream["inputs"]}
    states = {stream["name"]: _state(stream) for stream in streams}
    held = {name for stream in streams for name in stream["held_inputs"]}
    boxes: dict[str, Box] = {}
    filled: Counter[int] = Counter()
    for name in TopologicalSorter(dict(sorted(inputs.items()))).static_order():
        x = max((boxes[above].x + _COLUMN for above in inputs.get(name, [])), default=0)
        boxes[name] = Box(name, states.get(name, "held" if name in held else "not selected"), x, filled[x] * _ROW)
        filled[x] += 1
    if not boxes:
        return None
    links = [(boxes[above], boxes[name]) for name, followed in inputs.items() for above in followed]
    return Lineage(
        list(boxes.values()), links, max(filled) + BOX_WIDTH, max(box.y for box in boxes.values()) + BOX_HEIGHT
    )


def _state(stream: Report) -> str:
    return "behind a hold" if stream["state"] == "ok" and stream["held_inputs"] else stream["state"].replace("_", " ")
