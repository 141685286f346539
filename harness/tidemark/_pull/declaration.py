"""The connector declaration: what a source declares under `meta.tidemark`."""

import difflib
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    StringConstraints,
    ValidationError,
    model_validator,
)

from tidemark._land.options import (
    FORMATS,
    MIB,
    ReadOptions,
    checked_delimiter,
    checked_encoding,
    checked_escape,
    checked_quote,
)
from tidemark.connectors import Limits, Rejected

_CREDENTIAL_IN_URL = re.compile(
    r"://[^/?#]*@|[?&](api[-_]?key|key|sig|signature|(access|auth)[-_]?token|(client[-_]?)?secret|password)=", re.I
)


def spelled(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


def _without_credential(scope: str) -> str:
    if "://" in scope and _CREDENTIAL_IN_URL.search(scope):
        raise ValueError("it is recorded with each load, so it cannot hold a credential. Use authorization for that")
    return scope


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(gt=0, le=1_000_000)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, given: object, place: str = "meta.tidemark") -> Self:
        """Names every problem at once. It quotes no value, which may be a credential put in the wrong place."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [cls._problem(place, found) for found in error.errors()]
            raise Rejected(" ".join(problems), error_class="misconfigured") from None

    @classmethod
    def _problem(cls, place: str, found: Mapping[str, Any]) -> str:
        name = ".".join([place, *map(str, found["loc"])])
        if found["type"] == "missing":
            return f"{name} is not set."
        if found["type"] == "model_type":
            return f"{name} must be a mapping."
        if found["type"] != "extra_forbidden":
            message = found["msg"].removeprefix("Value error, ").rstrip(".")
            return f"{name}: {message[0].lower()}{message[1:]}."
        owner: Any = cls
        for part in found["loc"][:-1]:
            owner = owner.model_fields[part].annotation
        close = difflib.get_close_matches(found["loc"][-1], owner.model_fields, n=1)
        advice = f"Did you mean '{close[0]}'?" if close else f"Settings: {', '.join(owner.model_fields)}."
        return f"{name} is not a setting. {advice}"


class _Limits(Settings):
    attempts: Count = Limits.attempts
    timeout_seconds: Amount = Limits.timeout_seconds
    max_wait_seconds: Amount = Limits.max_wait_seconds
    max_page_mib: Amount = Limits.max_page_mib
    max_pages: Count = Limits.max_pages
    max_file_mib: Amount | None = Limits.max_file_mib
    max_unpacked_mib: Count | None = Limits.max_unpacked_mib


class _Reading(Settings):
    """The options of `tidemark land`."""

    format: Annotated[str, spelled("|".join(FORMATS), f"give one of {', '.join(FORMATS)}")] | None = None
    encoding: Annotated[str, AfterValidator(checked_encoding)] | None = None
    delimiter: Annotated[str, AfterValidator(checked_delimiter)] | None = None
    quote: Annotated[str, AfterValidator(checked_quote)] | None = None
    escape: Annotated[str, AfterValidator(checked_escape)] | None = None
    header_line: Count | None = None
    footer_lines: Annotated[int, Field(ge=0, le=10_000)] | None = None
    columns: list[Text] | None = None
    records: Text | None = None
    sheet: Text | None = None
    member: Text | None = None
    rename: dict[Text, Annotated[str, spelled(r".*\w.*", "give a name with a letter or digit in it")]] = {}
    allow_missing: list[Text] = []


class Declaration(Settings):
    kind: Annotated[str, spelled(r"folder|delta|\w+(\.\w+)*:\w+", "give folder, delta, or MODULE:CLASS for your own")]
    owner: Text
    tenant: Text
    scope: Annotated[Text, AfterValidator(_without_credential)]
    authorization: (
        Annotated[str, spelled(r"env:[A-Za-z_]\w*", "give env:NAME, the variable that holds the credential")] | None
    ) = None
    sensitivity: Text | None = None
    licence: Text | None = None
    retention: (
        Annotated[str, spelled(r"forever|[1-9]\d* (day|week|month|year)s?", "give forever, or a span such as 90 days")]
        | None
    ) = None
    limits: _Limits = _Limits()
    connector_version: Text = "1"
    schema_version: Text = "1"
    options: dict[str, JsonValue] = {}
    reading: _Reading = _Reading()

    @model_validator(mode="before")
    @classmethod
    def _null_is_unset(cls, given: Any) -> Any:
        """So that a table can take back what its source sets."""
        is_mapping = isinstance(given, Mapping)
        return {name: value for name, value in given.items() if value is not None} if is_mapping else given

    def record(self) -> dict[str, Any]:
        """What is stored with each load: the settings given, and the versions."""
        given = self.model_dump(mode="json", exclude_unset=True)
        return given | self.model_dump(include={"connector_version", "schema_version"})

    def fingerprint(self) -> str:
        """Changes with any setting that can change which items there are, or what they look like."""
        names = {"kind", "scope", "authorization", "connector_version", "schema_version", "options"}
        settings = self.model_dump(mode="json", include=names) | {"rename": self.reading.rename}
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()

    def read_options(self) -> ReadOptions:
        unpacked = self.limits.max_unpacked_mib
        return ReadOptions(
            **self.reading.model_dump(exclude={"rename", "allow_missing"}),
            renames=self.reading.rename,
            max_unpacked_bytes=unpacked and unpacked * MIB,
        )
