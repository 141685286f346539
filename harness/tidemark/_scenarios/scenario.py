"""A scenario as plain data. Values are text, as they were typed, and the engine gives them their column's type."""

from dataclasses import dataclass, field

from tidemark._dbt.sandbox.names import Name, Place

Row = dict[str, str | None]

_NOWHERE = Place()


class Bare(str):
    """A value that was typed without quotes, and so may be a number or a boolean."""


@dataclass(frozen=True)
class Rows:
    """Inline `rows`, or those of a `seed`. `columns` has where each column is first named."""

    rows: list[Row]
    columns: dict[str, Place] = field(default_factory=dict)
    place: Place = _NOWHERE
    seed: Name | None = None


@dataclass(frozen=True)
class Expectation:
    """That the `field` of the scenario's model, or of the node `on`, is `value`."""

    on: Name | None
    field: str
    value: Rows | str | None
    place: Place = _NOWHERE


@dataclass(frozen=True)
class Run:
    """Its parts take effect in this order. A decision that names no stream is for those that are held."""

    replace: dict[Name, Rows] = field(default_factory=dict)
    given: dict[Name, Rows] = field(default_factory=dict)
    decide: dict[Name | None, str] = field(default_factory=dict)
    erase: dict[Name, str] = field(default_factory=dict)
    full_refresh: bool = False
    expect: list[Expectation] = field(default_factory=list)
    place: Place = _NOWHERE


@dataclass(frozen=True)
class Scenario:
    """`columns` has the types that it declares for its inputs."""

    name: str
    model: Name
    runs: list[Run]
    columns: dict[Name, dict[str, str]] = field(default_factory=dict)
    place: Place = _NOWHERE

    def subjects(self) -> list[Name]:
        """Its model, and the others of which it expects something."""
        return [self.model, *(expected.on for run in self.runs for expected in run.expect if expected.on)]

    def feeds(self) -> list[tuple[Name, Rows]]:
        return [feed for run in self.runs for feed in (*run.replace.items(), *run.given.items())]
