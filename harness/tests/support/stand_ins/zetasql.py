"""Google's parser, type checker and reference evaluator for BigQuery's SQL, in a third party's WebAssembly build."""

import ctypes
import functools
import sys
from pathlib import Path
from unittest import mock

import wasmtime
from filelock import FileLock
from zetasql import wasi
from zetasql.core.wasm_client import WasmClient
from zetasql.wasi._pb2.zetasql.local_service import local_service_pb2 as service
from zetasql.wasi._pb2.zetasql.proto.options_pb2 import LanguageOptionsProto
from zetasql.wasi._pb2.zetasql.public import options_pb2 as options
from zetasql.wasi._pb2.zetasql.public import type_pb2 as types

Row = service.TableData.Row

# Only what BigQuery has. ZetaSQL could also compare arrays, or cast to a type with digits.
_FEATURES = """
    ADDITIONAL_STRING_FUNCTIONS ALTER_TABLE_RENAME_COLUMN ANALYTIC_FUNCTIONS ANNOTATION_FRAMEWORK BIGNUMERIC_TYPE
    CIVIL_TIME COLLATION_SUPPORT CONCAT_MIXED_TYPES CREATE_TABLE_CLONE CREATE_TABLE_CLUSTER_BY CREATE_TABLE_LIKE
    CREATE_TABLE_NOT_NULL CREATE_TABLE_PARTITION_BY DATE_ARITHMETICS DATE_TIME_CONSTRUCTORS DECIMAL_ALIAS
    DML_UPDATE_WITH_JOIN EXTENDED_DATE_TIME_SIGNATURES INTERVAL_TYPE IS_DISTINCT
    JSON_ARRAY_FUNCTIONS JSON_TYPE JSON_VALUE_EXTRACTION_FUNCTIONS NAMED_ARGUMENTS NULLS_FIRST_LAST_IN_ORDER_BY
    NULL_HANDLING_MODIFIER_IN_AGGREGATE NULL_HANDLING_MODIFIER_IN_ANALYTIC NUMERIC_TYPE OMIT_INSERT_COLUMN_LIST
    ORDER_BY_IN_AGGREGATE QUALIFY SAFE_FUNCTION_CALL SELECT_STAR_EXCEPT_REPLACE TYPEOF_FUNCTION WITH_ON_SUBQUERY
"""
_LANGUAGE = LanguageOptionsProto(
    product_mode=options.PRODUCT_EXTERNAL,
    reserved_keywords=["QUALIFY"],
    enabled_language_features=[options.LanguageFeature.Value(f"FEATURE_{name}") for name in _FEATURES.split()],
)


def of_kind(name):
    return types.TypeProto(type_kind=types.TypeKind.Value(f"TYPE_{name}"))


def kind_of(type):
    return types.TypeKind.Name(type.type_kind).removeprefix("TYPE_")


def analyze(statement, tables):
    """Its resolved tree. Each of the `tables`, by name, has `columns` and `rows`."""
    request = _with_catalog(service.AnalyzeRequest(sql_statement=statement), tables)
    return _call("Analyze", request, service.AnalyzeResponse).resolved_statement


def evaluate(query, tables):
    """Its columns, each a name and a type, and its rows."""
    request = _with_catalog(service.EvaluateQueryRequest(sql=query), tables)
    for name, table in tables.items():
        request.table_content[name].table_data.SetInParent()
        request.table_content[name].table_data.row.extend(table.rows)
    answer = _call("EvaluateQuery", request, service.EvaluateQueryResponse)
    if answer.prepared.HasField("prepared_query_id"):
        done = service.UnprepareQueryRequest(prepared_query_id=answer.prepared.prepared_query_id)
        _call("UnprepareQuery", done, type(done))
    return [(column.name, column.type) for column in answer.prepared.columns], list(answer.content.table_data.row)


def _with_catalog(request, tables):
    request.options.language_options.CopyFrom(_LANGUAGE)
    request.options.default_timezone = "Asia/Kathmandu"
    catalog = request.simple_catalog
    catalog.name = "tables"
    catalog.builtin_function_options.language_options.CopyFrom(_LANGUAGE)
    for alias in ("bigint", "int", "integer", "smallint"):
        catalog.named_type.add(name=alias, type=of_kind("INT64"))
    for name, table in tables.items():
        columns = catalog.table.add(name=name).column
        for column, type in table.columns:
            columns.add(name=column, type=type, is_writable_column=True)
    return request


def _call(method, request, answer):
    return _client().call_grpc_func(f"ZetaSqlLocalService_{method}", request, answer)


class _Client(WasmClient):
    """Its parent copies a byte at a time."""

    def write_bytes(self, start, data):
        ctypes.memmove(ctypes.addressof(self.memory.data_ptr().contents) + start, data, len(data))

    def read_bytes(self, start, size):
        return ctypes.string_at(ctypes.addressof(self.memory.data_ptr().contents) + start, size)


@functools.cache
def _client():
    compile_module, kept = wasmtime.Module.from_file, Path(sys.prefix, "zetasql.compiled")

    def compiled_once(engine, path):  # It takes most of a minute.
        with FileLock(f"{kept}.lock"):
            if not kept.exists():
                kept.write_bytes(compile_module(engine, path).serialize())
        return wasmtime.Module.deserialize_file(engine, str(kept))

    with mock.patch.object(wasmtime.Module, "from_file", compiled_once):
        return _Client(str(Path(wasi.__file__).with_name("zetasql.wasm")))
