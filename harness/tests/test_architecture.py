"""The structure that docs/contributing.md describes, read from the macros themselves."""

import graphlib
import re
import typing

import pytest

from support.project import ROOT
from tidemark._dbt import Macro
from tidemark._dbt.surface import COMMAND_MACROS

# An engine builds on core/sql, and only `dispatch` leads there. The formats' steps stand beside the operations.
LAYERS = ["core/sql", "engines", "core/store", "core/pipeline", "core/readers", "core/operations"]
LAYERS += ["formats", "features", "api", "command"]
# The core reaches the features and the formats through these lists alone.
LISTS = {"core/features.sql", "formats/formats.sql"}
KINDS = ["settings", "tables", "outcomes", "ledger_columns", "state", "holds"]
COMMENT = re.compile(r"{#.*?#}|(?<!\S)-- .*?$", re.DOTALL | re.MULTILINE)
# A public macro where it is called, since messages name those too; a private one also where it is handed on.
NAMED = re.compile(r"(?<![\w.])tidemark\.([a-z]\w*(?=\()|_[a-z]\w*)")
DEFINITION = re.compile(r"{%-? (?:macro|test|materialization) (\w+)")


def read_macros():
    """The code of each file, without comments, by its path from its layer on."""
    files = {file.relative_to(ROOT / "macros").as_posix(): file for file in (ROOT / "macros").rglob("*.sql")}
    files |= {f"command/{file.relative_to(COMMAND_MACROS).as_posix()}": file for file in COMMAND_MACROS.rglob("*.sql")}
    return {path: COMMENT.sub("", file.read_text()) for path, file in files.items()}


CODE = read_macros()


def calls_between_files(code):
    homes = {name: path for path, text in code.items() for name in DEFINITION.findall(text)}
    return {
        path: {homes[name] for name in NAMED.findall(text) if name in homes} - {path} - LISTS
        for path, text in code.items()
        if path not in LISTS
    }


def upward_calls(code):
    def height(path):
        return next(height for height, layer in enumerate(LAYERS) if path.startswith(f"{layer}/"))

    return [
        (caller, called)
        for caller, files in calls_between_files(code).items()
        for called in files
        if height(called) > height(caller)
    ]


def cycle(code):
    try:
        graphlib.TopologicalSorter(calls_between_files(code)).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def files_matching(pattern, outside=()):
    return sorted(path for path, text in CODE.items() if re.search(pattern, text) and not path.startswith(outside))


def test_no_macro_calls_a_higher_layer():
    assert upward_calls(CODE) == []


def test_no_files_call_each_other_in_a_cycle():
    assert cycle(CODE) is None


def test_a_planted_call_upwards_or_back_is_found():
    upwards = CODE | {"core/store/ledger.sql": CODE["core/store/ledger.sql"] + "{{ tidemark.status(this) }}"}
    assert upward_calls(upwards) == [("core/store/ledger.sql", "api/status.sql")]
    back = CODE | {"core/pipeline/publish.sql": CODE["core/pipeline/publish.sql"] + "{{ tidemark._hold() }}"}
    assert set(cycle(back)) == {"core/pipeline/publish.sql", "core/pipeline/hold.sql"}


def features_named_in_the_core(code, project):
    """What a feature declares, wherever the core or the materialization has it as a word in quotes or a field."""
    declared = {name for kind in KINDS for name in project.call("_declared", kind=kind)}
    words = "|".join(declared)
    named = re.compile(rf"(?<=['\"])(?:{words})(?=['\"])|(?<=\w\.)(?:{words})\b")
    core = [path for path in code if path.startswith(("core/", "api/incremental_versioned")) and path not in LISTS]
    return sorted({(path, name) for path in core for name in named.findall(code[path])})


def test_the_core_names_no_feature_outside_its_list(new_project):
    project = new_project("duckdb")
    assert features_named_in_the_core(CODE, project) == []
    assert [path for path in calls_between_files(CODE)["api/incremental_versioned.sql"] if "features/" in path] == []

    planted = CODE | {"core/pipeline/hold.sql": "{{ stream.truncates }} where outcome = 'erased'"}
    found = [name for _, name in features_named_in_the_core(planted, project)]
    assert found == ["erased", "truncates"]
    called = CODE | {"core/pipeline/hold.sql": CODE["core/pipeline/hold.sql"] + "{{ tidemark._without_erased() }}"}
    assert upward_calls(called) == [("core/pipeline/hold.sql", "features/erasure/keeping_out.sql")]


def test_every_point_that_a_feature_uses_is_reached_and_described(new_project):
    project = new_project("duckdb")
    project.set_vars(tidemark_disposable_targets=["test"])
    points = set(project.call("_declared", kind="steps"))
    reached = set(re.findall(r"tidemark\._(?:at|through|any)\(\s*'(\w+)'", "".join(CODE.values())))
    assert points == reached
    assert [point for point in points if f" {point}(" not in (ROOT / "macros/core/features.sql").read_text()] == []


def test_every_macro_that_is_named_exists_and_every_private_one_is_used():
    code = "".join(CODE.values()) + (ROOT / "dbt_project.yml").read_text()
    defined, named = set(DEFINITION.findall(code)), set(NAMED.findall(code))
    assert named - defined == {"values"}  # Of the namespace itself.
    assert set(typing.get_args(Macro)) - defined == set()
    assert {name for name in defined if name.startswith("_")} - named - set(typing.get_args(Macro)) == set()


def test_no_macro_of_the_command_takes_the_place_of_another():
    defined = DEFINITION.findall("".join(CODE.values()))
    assert {name for name in defined if defined.count(name) > 1} == set()


def test_the_public_macros_are_those_in_api():
    assert files_matching(r"{%-? (macro|test|materialization) (?!\w*___)[a-z]", outside="api/") == []
    assert [path for path in files_matching(r"{%-? macro _") if path.startswith("api/")] == []


@pytest.mark.parametrize("record", ["stream", "window", "batch", "state"])
def test_no_step_changes_a_record(record):
    assert files_matching(rf"\b{record}(\.\w+)*\.(update|setdefault|pop|clear|append|extend)\(") == []


def test_the_mode_is_chosen_in_one_place_of_a_layer():
    assert files_matching(r"\bmode (==|!=|in) ['(\[]", outside="command/propose/") == []
    assert files_matching(r"\[stream\.mode]") == ["core/pipeline/modes.sql", "core/readers/reconcile/source.sql"]


@pytest.mark.parametrize(
    ("form", "instead"),
    [
        (r"\| *default\(none\)", "_first"),
        (r"\.format\(", "_fill"),
        (r"modules\.re\.(full)?match|\.lastgroup", "_full_match, or modules.re.search"),
        (r"\.(encode|decode|bit_length|to_bytes)\(", "_bytes"),
        (r"\| *(sum|min|max)\((attribute|case)|\| *unique\(true", "map(attribute=...) first, and named arguments"),
        (r"\b(context|model)\.(update|setdefault|pop)\(|not in context", "_memory"),
        (r"md5\(tojson|tojson\(.*sort_keys", "_json"),
        (r"\.isoformat\(", "_iso_text"),
    ],
)
def test_no_macro_uses_jinja_that_differs_on_dbt_2(form, instead):
    only_on_dbt_1 = ("core/sql/jinja.sql", "engines/postgres/", "engines/trino/", "engines/claims/", "command/")
    only_on_dbt_1 += ("engines/spark/", "engines/iceberg/", "engines/shared/")
    assert files_matching(form, outside=only_on_dbt_1) == [], f"use {instead}"


@pytest.mark.parametrize(
    "knowledge",
    [
        r"\b(varchar|bigint|hugeint|bytea|varbinary)\b|with time zone",
        r'\bas "\w|\'"\' ~',
        r"(?<!dbt\.)\b(bool_or|string_agg|array_agg|split_part)\(",
        # 'postgresql' as a key is one of Debezium's sources, not a warehouse.
        r"(?i)\b(duckdb|postgres(?!ql':)|spark|trino|iceberg)|target\.type|adapter\.(type|dispatch)\b",
        r"holds_locks|has_transactions|merge into",
    ],
    ids=["type names", "quotes", "functions", "engines", "transactions"],
)
def test_only_the_engines_folders_know(knowledge):
    assert files_matching(knowledge, outside=("core/sql/engine/", "engines/", "command/engines/")) == []
