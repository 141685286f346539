"""A connector's items and removals as the rows of a spool."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from tidemark._land.names import plain_name
from tidemark._land.records import RecordWriter
from tidemark._land.spool import Spool, storable
from tidemark.connectors import Item, Rejected, Removal

_OWN_COLUMNS = {"_tidemark_id": "text", "_tidemark_removed": "boolean", "_tidemark_sent": "text"}


class ItemWriter(RecordWriter):
    """Rejects no line: the token will move past each change, so one that was left out would be lost for good."""

    def __init__(self, spool: Spool, declared_columns: Sequence[str], renames: Mapping[str, str]) -> None:
        super().__init__(spool, renames)
        # An API leaves out a property that no item has set, and a model that selects it would fail.
        names = [plain_name(name) for name in declared_columns]
        spool.types |= {name: "text" for name in names if name and not name.startswith("_tidemark")} | _OWN_COLUMNS
        self._lines = 0
        self._digest = hashlib.sha256()

    def write(self, change: Item | Removal) -> None:
        self._lines += 1
        if not isinstance(change.id, str) or not change.id:
            raise Rejected(f"change {self._lines:,} has no id, or one that is not text.", error_class="malformed")
        row = self._columns_of(change.properties) if isinstance(change, Item) else {}
        is_partial = isinstance(change, Item) and change.partial
        row |= {
            "_tidemark_id": change.id,
            "_tidemark_removed": "true" if isinstance(change, Removal) else "false",
            "_tidemark_sent": json.dumps(list(row), ensure_ascii=False) if is_partial else None,
        }
        text = "".join(filter(None, row.values()))
        if storable(text) != text:
            row = {name: value and storable(value) for name, value in row.items()}
            self._spool.notes[:] = ["characters that no table can hold, such as NUL, are spelled as escapes"]
        self._digest.update(json.dumps(row).encode())
        self._add_row(self._lines, row, len(text))

    def details(self) -> dict[str, list[str]]:
        """Names the columns such as `members@delta`, which list changes, and which later rows must not inherit."""
        lists = sorted({name for key, name in self._names.items() if key.endswith(("@delta", "@odata.delta"))})
        return {"change_lists": lists} if lists else {}

    def sha256(self) -> str:
        return self._digest.hexdigest()
