"""A scenario as plain data. Values are text, as they were typed, and the engine gives them their column's type."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tidemark._errors import TidemarkError

Row = dict[str, str | None]


class Bare(str):
    """A value that was typed without quotes, and so may be a number or a boolean."""


@dataclass(frozen=True)
class Place:
    file: Path = Path()
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def error(self, message: str) -> TidemarkError:
        return TidemarkError(f"{self}: {message}" if self.line else message)


@dataclass(frozen=True)
class Name:
    """A `ref()` or a `source()`. Its `parts` are the call's arguments."""

    kind: str
    parts: tuple[str, ...]
    version: str | None = None
    place: Place = field(default=Place(), compare=False)

    def __str__(self) -> str:
        version = [f"v={self.version!r}"] if self.version else []
        return f"{self.kind}({', '.join([*map(repr, self.parts), *version])})"


@dataclass(frozen=True)
class Rows:
    """Inline `rows`, or those of a `seed`. `columns` has where each column is first named."""

    rows: list[Row]
    columns: dict[str, Place] = field(default_factory=dict)
    place: Place = Place()
    seed: Name | None = None


@dataclass(frozen=True)
class Expectation:
    """That the `field` of the scenario's model, or of the node `on`, is `value`."""

    on: Name | None
    field: str
    value: Rows | str | None
    place: Place = Place()


@dataclass(frozen=True)
class Run:
    """Its parts take effect in this order. A decision that names no stream is for those that are held."""

    replace: dict[Name, Rows] = field(default_factory=dict)
    given: dict[Name, Rows] = field(default_factory=dict)
    decide: dict[Name | None, str] = field(default_factory=dict)
    full_refresh: bool = False
    expect: list[Expectation] = field(default_factory=list)
    place: Place = Place()


@dataclass(frozen=True)
class Scenario:
    """`columns` has the types that it declares for its inputs."""

    name: str
    model: Name
    runs: list[Run]
    columns: dict[Name, dict[str, str]] = field(default_factory=dict)
    place: Place = Place()

    def subjects(self) -> list[Name]:
        """Its model, and the others of which it expects something."""
        return [self.model, *(expected.on for run in self.runs for expected in run.expect if expected.on)]

    def feeds(self) -> list[tuple[Name, Rows]]:
        return [feed for run in self.runs for feed in (*run.replace.items(), *run.given.items())]


def choose_from(word: str, choices: Iterable[str]) -> str:
    """The sentence that follows the refusal of a name."""
    listed = list(dict.fromkeys(choices))
    if close := difflib.get_close_matches(word, listed, n=1, cutoff=0.7):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(listed[:40])}{' and more' * (len(listed) > 40)}." if listed else "There is none."
