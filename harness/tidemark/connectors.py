"""What a connector for `tidemark pull` implements. This is Tidemark's only public Python module.

A source's `kind: my_module:Tickets` names a class, or any callable, that takes a `Context` and gives an
`ItemConnector` or a `FileConnector`. A connector only fetches: Tidemark stores, keeps the token and records failures.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

__all__ = [
    "ConnectorError",
    "Context",
    "File",
    "FileConnector",
    "Item",
    "ItemConnector",
    "Limits",
    "Page",
    "Rejected",
    "Removal",
    "Retryable",
    "TokenExpired",
]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The declaration's `limits`. The first four are for a connector to keep; Tidemark enforces the rest."""

    attempts: int = 5
    timeout_seconds: float = 60
    max_wait_seconds: float = 120
    max_page_mib: float = 64
    max_pages: int = 100_000
    max_file_mib: float | None = None
    max_unpacked_mib: int | None = None


@dataclass(frozen=True, kw_only=True)
class Context:
    """What a connector is made from."""

    scope: str
    tenant: str
    credential: str | None = field(default=None, repr=False)  # The value of the variable that `authorization` names.
    options: Mapping[str, Any] = field(default_factory=dict)
    limits: Limits = Limits()
    project_dir: Path = Path()


@dataclass(frozen=True)
class Item:
    """An item's state, in JSON values. If it is `partial`, a property that it lacks keeps its earlier value."""

    id: str
    properties: Mapping[str, Any]
    _: KW_ONLY
    partial: bool = False


@dataclass(frozen=True)
class Removal:
    id: str


@dataclass(frozen=True)
class Page:
    """Changes in the order in which they apply. A `token` ends the round, and is where the next will start."""

    changes: Sequence[Item | Removal]
    _: KW_ONLY
    token: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class File:
    """`name` is what the file is known by. `path` need only last until the next file is asked for."""

    name: str
    path: Path
    _: KW_ONLY
    complete: bool = True


@runtime_checkable
class ItemConnector(Protocol):
    def pages(self, token: str | None) -> Iterable[Page]:
        """The changes since `token`. Without one, every item in scope: any that is left out counts as removed."""


@runtime_checkable
class FileConnector(Protocol):
    def files(self) -> Iterable[File]:
        """Every file in scope, in the order in which they should land."""


class ConnectorError(Exception):
    """Raise one of the subclasses. `error_class` is a short word for the cause, for people and alerts to go by."""

    def __init__(self, message: str, *, error_class: str = "connector") -> None:
        super().__init__(message)
        self.error_class = error_class


class Retryable(ConnectorError):
    """Trouble that may pass by itself."""


class Rejected(ConnectorError):
    """Trouble that lasts until somebody changes something."""


class TokenExpired(ConnectorError):
    """The source no longer knows the token. Tidemark drops the round, and asks for a full enumeration."""

    def __init__(self, message: str = "the token has expired", *, error_class: str = "expired") -> None:
        super().__init__(message, error_class=error_class)
