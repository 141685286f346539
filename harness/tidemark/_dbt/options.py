"""The options of dbt that the commands take too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import yaml


@dataclass(frozen=True)
class DbtOptions:
    project_dir: str | None = None
    profiles_dir: str | None = None
    target: str | None = None
    variables: str | None = None
    select: Sequence[str] = ()
    exclude: Sequence[str] = ()
    selector: str | None = None
    state: str | None = None
    defer: bool | None = None
    favor_state: bool = False
    threads: int | None = None

    def with_variables(self, **forced: object) -> "DbtOptions":
        """With these over the user's own. What is no mapping is left for dbt to refuse."""
        try:
            return replace(self, variables=yaml.safe_dump({**(yaml.safe_load(self.variables or "") or {}), **forced}))
        except (yaml.YAMLError, TypeError):
            return self

    def flags(self) -> list[str]:
        named = {
            "--project-dir": self.project_dir,
            "--profiles-dir": self.profiles_dir,
            "--target": self.target,
            "--vars": self.variables,
        }
        return [part for flag, value in named.items() if value is not None for part in (flag, value)]

    def selection(self) -> list[str]:
        named = {"--select": self.select, "--exclude": self.exclude, "--selector": filter(None, [self.selector])}
        return [part for flag, values in named.items() for value in values for part in (flag, value)]

    def comparison(self) -> list[str]:
        """The earlier project that a selection compares with, and whether refs may go there."""
        flags = ["--state", self.state] if self.state else []
        flags += [] if self.defer is None else ["--defer" if self.defer else "--no-defer"]
        return flags + ["--favor-state"] * self.favor_state
