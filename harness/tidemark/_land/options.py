"""How to read a file, and how much of one is too much."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from tidemark._land.errors import OverLimit

MIB = 1024 * 1024
MAX_LINE_BYTES = 16 * MIB
MAX_COLUMNS = 1500
MAX_NESTING = 100
MAX_UNPACKED_RATIO = 200
ALWAYS_UNPACKED_BYTES = 256 * MIB

DELIMITERS = ",;\t|"
FORMATS = ("csv", "tsv", "json", "jsonl", "parquet")

# Told what is being done, and what share of it is done, if that is known.
Progress = Callable[[str, float | None], None]


def no_progress(_step: str, _share: float | None) -> None:
    pass


@dataclass(frozen=True)
class ReadOptions:
    """What is left as None is worked out from the file."""

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    quote: str | None = None  # One character, or "none".
    escape: str | None = None
    header_line: int | None = None
    footer_lines: int | None = None
    columns: Sequence[str] | None = None
    records: str | None = None
    sheet: str | None = None
    member: str | None = None
    renames: Mapping[str, str] = field(default_factory=dict)
    max_unpacked_bytes: int | None = None

    def given(self) -> dict[str, Any]:
        """Those that are set and decide what a file says, named as in a connector's declaration."""
        options = asdict(self) | {"rename": self.renames, "columns": self.columns and list(self.columns)}
        del options["renames"], options["max_unpacked_bytes"]
        return {name: value for name, value in options.items() if value or value == 0}

    def differ_from(self, earlier: Mapping[str, Any] | None) -> bool:
        return any((earlier or {}).get(name) != value for name, value in self.given().items())

    def over(self, earlier: Mapping[str, Any] | None) -> Self:
        """With the earlier options that these leave unset, so that one correction does not undo another."""
        kept = dict(earlier or {})
        if self.header_line or self.columns:  # The two answer one question.
            kept |= {"header_line": None, "columns": None}
        merged = kept | self.given()
        return replace(self, renames=merged.pop("rename", {}), **merged)

    def most_unpacked(self, packed: int) -> int:
        return self.max_unpacked_bytes or max(ALWAYS_UNPACKED_BYTES, MAX_UNPACKED_RATIO * packed)

    def check_unpacked(self, packed: int, unpacked: int) -> None:
        if unpacked > (limit := self.most_unpacked(packed)):
            raise OverLimit(
                f"it unpacks to more than the limit of {limit // MIB:,} MiB. If that is expected, "
                "raise the limit with --max-unpacked-mib."
            )


def checked_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError(f"{name!r} is not an encoding such as utf-8, utf-16 or windows-1252.") from None
    return codecs.lookup(name).name


def checked_delimiter(text: str) -> str:
    delimiter = "\t" if text in ("tab", "\\t") else text
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValueError(f"{text!r} is not 'tab', or one character other than a quote or a line end.")
    return delimiter


def checked_quote(text: str) -> str:
    return "none" if text.lower() == "none" else _mark(text, "'none', or a quotation mark")


def checked_escape(text: str) -> str:
    return _mark(text, "a mark such as a backslash")


def _mark(text: str, wanted: str) -> str:
    if len(text) != 1 or text.isalnum() or text.isspace() or text in DELIMITERS + "\0":
        raise ValueError(f"{text!r} is not {wanted}. Give one character that is no delimiter.")
    return text


def too_long(what: str, advice: str) -> OverLimit:
    return OverLimit(f"{what} is longer than the limit of {MAX_LINE_BYTES // MIB} MiB. {advice}")
