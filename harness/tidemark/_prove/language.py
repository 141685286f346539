"""The SQL that the prover knows. Whatever is not listed here proves nothing."""

import re
from functools import cache

from sqlglot import exp
from sqlglot.dialects import Dialect
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers
from sqlglot.parser import Parser


class Refusal(Exception):
    """Why nothing is proved of a query, as a clause that follows "since"."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Functions by their names, and other nodes by sqlglot's, which have capitals.

# Values that are equal give equal results. A cast to text would tell 1.0 from 1.00.
KEEPS_EQUAL = _words("""
    And AtTimeZone Between Case EQ Extract GT GTE If In Is LT LTE NEQ Not NullSafeEQ NullSafeNEQ Or
    coalesce date date_part date_trunc datepart datetrunc day ifnull last_day lower month nullif quarter upper week year
""")
# The result follows from the arguments, and sqlglot writes it back as it was meant, so it can be part of an `on`.
TRACEABLE = KEEPS_EQUAL | _words("""
    Add Cast DPipe Div ILike IntDiv Interval Like Mod Mul Neg Sub Substring Trim TryCast
    abs acos ascii asin at_timezone atan atan2 bit_length btrim cbrt ceil ceiling char_length character_length chr
    concat concat_ws contains cos date_add date_bin date_diff date_format date_parse date_sub dateadd datediff
    day_of_month day_of_week day_of_year dayname dayofmonth dayofweek dayofyear degrees ends_with epoch epoch_ms exp
    floor format format_datetime from_iso8601_date from_iso8601_timestamp from_unixtime greatest hour initcap instr
    isodow isoyear last_day_of_month lcase least left len length levenshtein ln log log10 log2 lpad ltrim make_date
    make_interval make_time make_timestamp md5 minute mod monthname pi pow power printf radians regexp_extract
    regexp_like regexp_replace repeat replace reverse right round rpad rtrim second sha1 sha256 sign sin split_part
    sqrt starts_with strftime strip_accents strpos strptime substr tan time_bucket timezone to_char to_date to_days
    to_hex to_hours to_minutes to_months to_number to_seconds to_timestamp to_unixtime to_utf8 translate trunc
    truncate try_strptime ucase weekofyear width_bucket with_timezone yearweek
""")
# The result follows from the arguments, or they are a part of another node's syntax.
ROW_WISE = _words("""
    All Any Array BitwiseAnd BitwiseLeftShift BitwiseNot BitwiseOr BitwiseRightShift BitwiseXor Bracket ByteString
    Collate Cube Distinct Dot Escape Filter Glob GroupingSets HexString Identifier IgnoreNulls JSONBContains
    JSONBContainsTopKey JSONBExtract JSONBExtractScalar JSONExtract JSONExtractScalar Order Ordered Pow PropertyEQ
    RawString RegexpFullMatch RegexpILike RegexpLike RespectNulls Rollup SimilarTo Slice StrPosition Struct Tuple
    Unnest Values Where WindowSpec WithinGroup
    age array_contains array_distinct array_join array_length array_position array_sort array_to_string cardinality
    decode element_at encode generate_series grouping hash isfinite isnan json_array json_array_length
    json_build_array json_build_object json_extract json_extract_path json_extract_path_text json_extract_scalar
    json_extract_string json_format json_object json_parse json_valid jsonb_build_array jsonb_build_object
    jsonb_extract_path jsonb_extract_path_text jsonb_typeof list_contains list_distinct list_extract list_sort
    list_value pg_typeof range regexp_full_match regexp_match regexp_matches regexp_split_to_array row sequence split
    str_split string_split string_to_array struct_extract struct_pack to_json to_jsonb try typeof unnest
    array_has century epoch_us from_json isinf json_type list_has_any millisecond num_nonnulls regexp_extract_all
    round_even str_split_regex to_weeks to_years unicode weekday
""")
# These fail on a text that they cannot read, as a cast does.
_PARSERS = _words("date date_parse from_iso8601_date from_iso8601_timestamp strptime to_date to_number to_timestamp")
CONSTANTS = _words("Boolean DataType JSONPath Literal Null Var")

COUNTS = _words("approx_count_distinct approx_distinct count count_if countif")
SUMS = _words("avg fsum mean sum")
AGGREGATES = (COUNTS | SUMS) | _words("""
    any_value approx_percentile approx_quantile arbitrary arg_max arg_min argmax argmin array_agg bit_and bit_or
    bit_xor bool_and bool_or corr covar_pop covar_samp every first group_concat histogram json_agg json_group_array
    json_object_agg jsonb_agg jsonb_object_agg last list listagg map_agg max max_by median min min_by mode
    percentile_cont percentile_disc product quantile quantile_cont quantile_disc regr_intercept regr_slope stddev
    stddev_pop stddev_samp string_agg var_pop var_samp variance
""")
RANKS = _words("cume_dist dense_rank ntile percent_rank rank row_number")
NEIGHBOURS = _words("first_value lag last_value lead nth_value")

THIS_MOMENT = _words("""
    CurrentTimestamp Localtimestamp clock_timestamp current_localtimestamp current_timestamp get_current_timestamp
    localtimestamp now statement_timestamp transaction_timestamp
""")
CHANGING = THIS_MOMENT | _words("""
    CurrentCatalog CurrentDate CurrentRole CurrentSchema CurrentTime CurrentUser Localtime SessionUser
    current_database current_date current_localtime current_schema current_time gen_random_uuid get_current_time
    localtime rand random timeofday today uuid uuid_generate_v4 uuidv4 uuidv7
""")
# What the macro _plain_query leaves in a text, where this run's time or id was, or the name of an input.
STAMP, PLACEHOLDER = "_tidemark_stamp", "_tidemark "
# PostgreSQL reads these as times, with or without a cast.
_MOVING_TIME = re.compile(r"(?i)[\d\s:.+-]*(now|today|tomorrow|yesterday)([\s,][\d\s:.+-]*\w{0,4})?\s*")


def kind_of(node: exp.Expr) -> str:
    return node.name.lower() if isinstance(node, exp.Anonymous) else type(node).__name__


def is_changing(node: exp.Expr) -> bool:
    if node.is_string:
        return STAMP in node.name or bool(_MOVING_TIME.fullmatch(node.name))
    return kind_of(node) in CHANGING or (kind_of(node) == "age" and len(node.expressions) < 2)


def is_traceable(node: exp.Expr) -> bool:
    """The engines and sqlglot disagree on what `a = b is true` means."""
    tests = (exp.Predicate, exp.Not)
    is_unclear = isinstance(node, exp.Predicate) and any(isinstance(part, tests) for part in node.iter_expressions())
    return kind_of(node) in TRACEABLE and not is_unclear


def keeps_equal(node: exp.Expr) -> bool:
    return node.to.is_type("date") if isinstance(node, exp.Cast) else kind_of(node) in KEEPS_EQUAL


def converted(expression: exp.Expr) -> list[exp.Expr]:
    """The parts that would make the expression fail on some values, if they were texts."""
    casts = [node for node in expression.find_all(exp.Cast) if kind_of(node) == "Cast"]
    parts = [cast.this for cast in casts if not cast.to.is_type(*exp.DataType.TEXT_TYPES)]
    parts += [part for node in expression.walk() if kind_of(node) in _PARSERS for part in node.expressions[:1]]
    return [part for part in parts if part.find(exp.Column)]


def unwrapped(node: exp.Expr) -> exp.Expr:
    return unwrapped(node.this) if isinstance(node, exp.Paren) else node


def operands(node: exp.Expr | None, connector: type[exp.Connector] = exp.And) -> list[exp.Expr]:
    node = node and unwrapped(node)
    if isinstance(node, connector):
        return operands(node.left, connector) + operands(node.right, connector)
    return [node] if node else []


def require_only(node: exp.Expr, parts: str) -> None:
    """Refuses a node that has more than these parts, such as one that a later sqlglot has learnt."""
    for name, part in node.args.items():
        if part and name not in parts.split():
            raise unknown(part[0] if isinstance(part, list) else part if isinstance(part, exp.Expr) else node)


def unknown(node: exp.Expr) -> Refusal:
    return Refusal(f"the prover does not know {shown(node)}. Move it to a view over this model, or to an input")


def shown(node: exp.Expr) -> str:
    text = re.sub(rf'"{PLACEHOLDER}[^"]*"|{STAMP}', "...", node.sql(unsupported_level=ErrorLevel.IGNORE))
    text = text.replace(" NULLS LAST", "").lower().strip()
    return text if len(text) <= 80 else f"{text[:77]}..."


def parse(sql: str, engine: str) -> exp.Expr:
    if engine not in ("duckdb", "postgres", "spark", "trino"):
        raise Refusal(f"the prover does not know the SQL of {engine}")
    try:
        dialect = Dialect.get_or_raise(engine)
        (tree,) = filter(None, _parser(engine)(dialect=dialect).parse(dialect.tokenize(sql), sql))
        return normalize_identifiers(tree, dialect=dialect)
    except ParseError as error:
        near = f" near `{error.errors[0]['highlight']}`" if error.errors else ""
        raise Refusal(f"sqlglot cannot parse it{near}. Write that part in plainer SQL") from error
    except (SqlglotError, ValueError, LookupError, AttributeError, TypeError, AssertionError) as error:
        raise Refusal(f"sqlglot cannot read it as one query in the dialect of {engine}") from error


@cache
def _parser(engine: str) -> type[Parser]:
    """One that leaves each function as it is written. sqlglot's own would rename some, and change their arguments."""
    base = Dialect.get_or_raise(engine).parser_class
    special = {name: base.FUNCTION_PARSERS[name] for name in _words("CAST EXTRACT POSITION SUBSTRING TRIM TRY_CAST")}
    return type("Literally", (base,), {"FUNCTIONS": {}, "EXTRACT_FUNCTIONS": {}, "FUNCTION_PARSERS": special})
