"""Where the bars of a chart go. Places are percentages of its width and height, so it fits any screen."""

import math
from dataclasses import dataclass

from tidemark._dbt import Report

_FEWEST_SLOTS = 4  # Or one batch would be a slab.
_MOST_GRIDLINES = 5


@dataclass(frozen=True)
class Bar:
    middle: float
    top: float
    facts: Report


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    slot: float
    gridlines: dict[str, float]
    median_path: str

    @property
    def batches(self) -> int:
        return sum(bar.facts["batches"] for bar in self.bars)


def lay_out(rows: list[Report]) -> Chart:
    """The scale is logarithmic: a first load or an incident is often a thousand times a usual batch."""
    highest = max([1, *(row["changes"] for row in rows), *(row["median"] or 0 for row in rows)])
    powers = range(len(str(int(highest))))
    ceiling = next(step * 10 ** powers[-1] for step in (2, 5, 10) if step * 10 ** powers[-1] >= highest)

    def top(changes: float) -> float:
        return round(100 - 100 * math.log1p(changes) / math.log1p(ceiling), 1)

    slot = 100 / max(len(rows), _FEWEST_SLOTS)
    bars = [Bar(round((index + 0.5) * slot, 2), top(row["changes"]), row) for index, row in enumerate(rows)]
    steps = [
        f"{bar.middle - slot / 2:.4g} {top(bar.facts['median']):g}h{slot:.4g}" for bar in bars if bar.facts["median"]
    ]
    levels = [10**power for power in powers[:: -math.ceil(len(powers) / _MOST_GRIDLINES)]]
    gridlines = {_short(level): top(level) for level in [ceiling, *levels] if level == ceiling or top(level) > 12}
    return Chart(bars, slot, gridlines, "M" + "L".join(steps) if steps else "")


def _short(level: int) -> str:
    thousands = min((len(str(level)) - 1) // 3, 3)
    return f"{level // 1000**thousands}{('', 'k', 'M', 'B')[thousands]}"
