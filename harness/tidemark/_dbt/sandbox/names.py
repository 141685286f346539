"""A node as a person names it, and where they wrote that."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tidemark._errors import TidemarkError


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


def choose_from(word: str, choices: Iterable[str]) -> str:
    """The sentence that follows the refusal of a name."""
    listed = list(dict.fromkeys(choices))
    if close := difflib.get_close_matches(word, listed, n=1, cutoff=0.7):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(listed[:40])}{' and more' * (len(listed) > 40)}." if listed else "There is none."
