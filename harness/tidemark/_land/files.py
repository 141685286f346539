"""Tells what kind of file this is, unpacks it, and hands it to its reader."""

import json
import re
from pathlib import Path

from tidemark._land.errors import Unreadable
from tidemark._land.options import FORMATS, Progress, ReadOptions, no_progress
from tidemark._land.read_csv import read_csv
from tidemark._land.read_json import read_json, read_json_lines
from tidemark._land.read_parquet import read_parquet
from tidemark._land.read_workbook import read_workbook
from tidemark._land.records import parse_json
from tidemark._land.spool import Spool
from tidemark._land.text import TextFile, decoded
from tidemark._land.unpacking import ZIP, head, unpacked

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_SUFFIXES = {f".{name}": name for name in FORMATS} | {".tab": "tsv", ".ndjson": "jsonl", ".pq": "parquet"}
_OTHER_KINDS = {
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b": "packed twice",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
    rb"%PDF-": "a PDF",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)": "HTML or XML, perhaps an error page",
}


def read_file(path: Path, options: ReadOptions, spool: Spool, progress: Progress = no_progress) -> None:
    """Fills the spool, or raises a Refusal."""
    packed_size = path.stat().st_size
    path, name = unpacked(path, spool.folder / "unpacked", options, progress)
    named = _SUFFIXES.get(Path(name.lower()).suffix)

    start = head(path)
    for signature, kind in _OTHER_KINDS.items():
        if not options.format and re.match(signature, start):
            raise Unreadable(f"it is {kind}. Give CSV, TSV, JSON, JSON Lines, Parquet or Excel, packed once at most.")
    if start.startswith((ZIP, _OLD_WORKBOOK)):
        progress("reading", None)
        read_workbook(path, packed_size, options, spool)
        return
    if (options.format or named) == "parquet" or (not options.format and start.startswith(b"PAR1\x15")):
        progress("reading", None)
        read_parquet(path, packed_size, options, spool)
        return

    file = TextFile(path, options.encoding, spool.notes)
    format = options.format or _text_format(file, named, options)
    if not options.format and named and format != named and {format, named} != {"json", "jsonl"}:
        spool.notes.append(f"read as {format} (--format says otherwise)")
    if format == "json":
        read_json(file, options, spool, progress)
    elif format == "jsonl":
        read_json_lines(file, options, spool, progress)
    else:
        read_csv(file, "\t" if format == "tsv" else ",", options, spool, progress)


def _text_format(file: TextFile, named: str | None, options: ReadOptions) -> str:
    start = decoded(next(file.blocks())).lstrip()
    if start.count("\0") > max(8, len(start) / 500) and "\0" in start.splitlines()[0]:
        raise Unreadable("it is not text. If it is, name its encoding with --encoding, or its format with --format.")
    if options.records or re.match(r"\[\s*(\{|\]\s*$)", start):
        return "json"
    if named == "jsonl":
        return named
    if re.match(r'\{\s*["}]', start):
        first, _, rest = start.partition("\n")
        return "jsonl" if rest.strip() and _is_json(first) else "json"
    return named or "csv"


def _is_json(text: str) -> bool:
    try:
        parse_json(text)
    except json.JSONDecodeError:
        return False
    return True
