"""Finds SQL that BigQuery, Snowflake or Spark would refuse or misread, in the statements that an engine is sent."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import SqlglotError

from lint.authors import Authors, authors
from lint.correlation import unplannable_subqueries

BIGQUERY, SNOWFLAKE, SPARK = TARGETS = ("bigquery", "snowflake", "spark")

Span = tuple[int, int]
Place = list[Span]  # The words that make a fault. It is the core's if all of them are.


@dataclass(frozen=True)
class Statement:
    sql: str
    code: str  # Of the same length, in lower case, and blank within comments, texts and quoted names.
    texts: list[Span]
    trees: list[exp.Expr]

    def word_before(self, word: str, node: exp.Expr) -> Span:
        start = self.code.rfind(word, 0, min((start for start, _ in _spans(node)), default=0))
        return start, start + len(word)

    def each(self, *kinds: type[exp.Expr]) -> Iterator[exp.Expr]:
        return (node for tree in self.trees for node in tree.find_all(*kinds))


@dataclass(frozen=True)
class Rule:
    cure: str
    dialects: tuple[str, ...]
    find: Callable[[Statement], Iterator[Place]]


def _spans(node: exp.Expr) -> list[Span]:
    return [(each.meta["start"], each.meta["end"] + 1) for each in node.walk() if "start" in each.meta]


def _words(pattern: str) -> Callable[[Statement], Iterator[Place]]:
    """The first group, if there is one, has the words at fault."""
    compiled = re.compile(pattern)
    return lambda statement: ([found.span(compiled.groups and 1)] for found in compiled.finditer(statement.code))


def _selects(is_faulty: Callable[[exp.Expr], object]) -> Callable[[Statement], Iterator[Place]]:
    def find(statement: Statement) -> Iterator[Place]:
        for select in filter(is_faulty, statement.each(exp.Select)):
            yield [statement.word_before("select", select)]

    return find


def _calls(is_faulty: Callable[[exp.Expr], object]) -> Callable[[Statement], Iterator[Place]]:
    def find(statement: Statement) -> Iterator[Place]:
        for call in statement.each(exp.Func):
            if "start" in call.meta and is_faulty(call):
                yield [(call.meta["start"], call.meta["end"] + 2)]

    return find


def _lacks_an_order(call: exp.Expr) -> bool:
    ranks = (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead, exp.Ntile, exp.FirstValue)
    window = call.parent
    return isinstance(call, ranks) and isinstance(window, exp.Window) and not (window.args.get("order") or window.alias)


def _has_an_untyped_null(select: exp.Expr) -> bool:
    is_grouped = select.args.get("group") or select.args.get("distinct")
    has_null = any(isinstance(item.unalias(), exp.Null) for item in select.expressions)
    return bool(is_grouped and has_null and isinstance(select.parent, exp.SetOperation))


def _groups_only_by_having(select: exp.Expr) -> bool:
    has_aggregate = any(item.find(exp.AggFunc) for item in select.expressions)
    return bool(select.args.get("having") and not (select.args.get("group") or has_aggregate))


def _aggregates_an_alias(select: exp.Expr) -> bool:
    """In `having` and `order by`, BigQuery takes a bare name for the select list's alias, and not for the column."""
    aliases = {item.alias for item in select.expressions if item.find(exp.AggFunc)}
    clauses = filter(None, map(select.args.get, ("having", "order")))
    calls = (call for clause in clauses for call in clause.find_all(exp.AggFunc))
    return any(not column.table and column.name in aliases for call in calls for column in call.find_all(exp.Column))


def _escaped_texts(statement: Statement) -> Iterator[Place]:
    return ([(start, end)] for start, end in statement.texts if re.search(r"''|\\", statement.sql[start + 1 : end - 1]))


def _doubled_quotes(statement: Statement) -> Iterator[Place]:
    """Where a backslash escapes, those are two texts with nothing between them."""
    ends = {end for _, end in statement.texts}
    return ([(start - 1, start + 1)] for start, _ in statement.texts if start in ends)


def _unfolded_names(statement: Statement) -> Iterator[Place]:
    for column in statement.each(exp.Column, exp.ColumnDef):
        if column.this.args.get("quoted") and re.fullmatch("_tidemark_[a-z_]+|batch", column.name):
            yield _spans(column.this)


def _correlations(takes_null_safe: bool) -> Callable[[Statement], Iterator[Place]]:
    def find(statement: Statement) -> Iterator[Place]:
        for tree in statement.trees:
            for select in unplannable_subqueries(tree, takes_null_safe):
                source = select.args.get("from_")
                alias = source and source.this.args.get("alias")
                yield [statement.word_before("select", select), *(_spans(alias)[:1] if alias else [])]

    return find


_ENDS = ("LEADING", "TRAILING")
_JOIN = "Join instead. See lint/correlation.py"
_RESERVED_BY_BIGQUERY = "at|contains|cube|current|define|enum|exclude|extract|following|groups|hash|lookup|new|no|of"
_RESERVED_BY_SNOWFLAKE = "current|following|increment|minus|of|row|sample|start|trigger"

RULES = {
    "bare set operation": Rule(
        "Add `distinct`", (BIGQUERY,), _words(r"(?<!\* )\b(?:union|except|intersect)\b(?!\s+(?:all|distinct)\b)")
    ),
    "change of every row": Rule(
        "Add `where true`", (BIGQUERY,), _words(r"(?:^|;)\s*(delete from|update)\b(?![^;]*\bwhere\b)")
    ),
    "values as a table": Rule("Use the fragment literal_rows", (BIGQUERY,), _words(r"\(\s*(values)\b")),
    "names after an alias": Rule(
        "Name them in the subquery", (BIGQUERY,), _words(r"\)\s+(as \w+ \()(?!\s*(?:select|with)\b)")
    ),
    "offset before limit": Rule("Use the fragment row_after", TARGETS, _words(r"\boffset(?=\s+\d+\s+limit\b)")),
    "rank without an order": Rule("Use the fragment row_number", (SNOWFLAKE, SPARK), _calls(_lacks_an_order)),
    "named window": Rule("Spell it out", (SNOWFLAKE,), _words(r"\bwindow \w+ as \(")),
    "one word in brackets": Rule("Double the brackets", (SPARK,), _words(r"\bwhere\s+(\((?:true|false))\s*\)")),
    "remainder sign": Rule("Use mod()", (BIGQUERY,), _words(" ?% ?")),
    "untyped null": Rule("Cast it", (BIGQUERY,), _selects(_has_an_untyped_null)),
    "where without from": Rule(
        "Select from one row", (BIGQUERY,), _selects(lambda it: it.args.get("where") and not it.args.get("from_"))
    ),
    "having alone": Rule("Filter a subquery", (BIGQUERY,), _selects(_groups_only_by_having)),
    "aggregate of an alias": Rule("Give the column its table", (BIGQUERY,), _selects(_aggregates_an_alias)),
    "trim from": Rule("Use the fragment trimmed", (BIGQUERY, SNOWFLAKE), _words(r"\btrim\((?:both|leading|trailing)")),
    "trim of one end": Rule(
        "Spark takes the characters first. Use replace()",
        (SPARK,),
        _calls(lambda it: isinstance(it, exp.Trim) and it.expression and it.args.get("position") in _ENDS),
    ),
    "strpos": Rule("Use the fragment contains", (SNOWFLAKE, SPARK), _words(r"\bstrpos\(")),
    "lateral join": Rule("Use a plain join", (BIGQUERY,), _words(r"\bjoin lateral\b")),
    "unnest": Rule("Use the fragment each_text", (SNOWFLAKE, SPARK), _words(r"\bunnest\(")),
    "change of type by a value": Rule("Use the fragment retype", TARGETS, _words(r"\b(set data type)\b[^;]*\busing\b")),
    "cast with digits": Rule("Use _type", (BIGQUERY,), _words(r"\bas (?:decimal|(?:big)?numeric)\(")),
    "at time zone": Rule("Use the fragment without_zone", TARGETS, _words(r"\bat time zone\b")),
    "interval": Rule(
        "Use the fragment later", (SNOWFLAKE,), _words(r"\binterval(?= ' *' (?:second|minute|hour|day)\b)")
    ),
    "word that BigQuery reserves": Rule(
        "Choose another", (BIGQUERY,), _words(rf"\bas (?:{_RESERVED_BY_BIGQUERY}|range|rows|window|within)\b")
    ),
    "word that Snowflake reserves": Rule(
        "Choose another", (SNOWFLAKE,), _words(rf"\bas (?:{_RESERVED_BY_SNOWFLAKE}|rows)\b")
    ),
}
# An engine has its own way to escape a text, to quote a name and to take NULLs for equal, which the core must leave to
# it. So these are looked for in one way in the core's SQL, and in another in all that is sent to a target.
RULES_FOR_THE_CORE = RULES | {
    "escape in a text": Rule("Use _literal", TARGETS, _escaped_texts),
    "correlated subquery": Rule(_JOIN, TARGETS, _correlations(takes_null_safe=True)),
}
RULES_FOR_A_TARGET = RULES | {
    "doubled quote": Rule("Give the entry string", (BIGQUERY, SPARK), _doubled_quotes),
    "name in lower case": Rule("Set folds_to_upper, and use _quote", (SNOWFLAKE,), _unfolded_names),
    "correlated subquery": Rule(_JOIN, (BIGQUERY, SNOWFLAKE), _correlations(takes_null_safe=False)),
}


@dataclass(frozen=True)
class Fault:
    rule: str
    description: str


def faults(sql: str, dialect: str, written_by: Authors | None = None) -> Iterator[Fault]:
    """In SQL for one of the TARGETS, all that this one would not take. In any other, what the core has spelled and
    some target would not take. SQL that sqlglot cannot parse is checked only for its words.
    """
    if not (statement := _read(sql, dialect)):
        return
    is_target = dialect in TARGETS
    for name, rule in (RULES_FOR_A_TARGET if is_target else RULES_FOR_THE_CORE).items():
        for place in rule.find(statement) if dialect in rule.dialects or not is_target else ():
            files = [dialect if is_target else (written_by or authors()).core_file(sql, *span) for span in place]
            if all(files):
                words = " ".join(sql[place[0][0] : place[0][0] + 200].split())
                yield Fault(name, f"{files[-1]}: {name}, on {', '.join(rule.dialects)}. {rule.cure}.\n    {words}")


def _read(sql: str, dialect: str) -> Statement | None:
    reader = sqlglot.Dialect.get_or_raise(dialect)
    # What follows a command such as `reset` would be one token, with no place in the text.
    tokenizer = type("Tokenizer", (reader.tokenizer_class,), {"COMMANDS": set()})
    try:
        tokens = tokenizer(reader).tokenize(sql)
    except SqlglotError:
        return None
    code, texts = [" "] * len(sql), []
    for token in tokens:
        start, end = token.start, token.end + 1
        if token.token_type.name.endswith("STRING") or token.token_type == TokenType.IDENTIFIER:
            code[start] = code[end - 1] = sql[end - 1]
            texts += [(start, end)] * (sql[start] == "'")
        else:
            code[start:end] = (letter.lower()[0] for letter in sql[start:end])
    try:
        trees = [tree for tree in reader.parser().parse(tokens, sql) if tree]
    except (SqlglotError, RecursionError):
        trees = []
    return Statement(sql, "".join(code), texts, trees)


class Lint:
    """Takes every statement that a process sends. Parsing is dear, so it reads only those with a phrase that is new."""

    _VALUES = re.compile(r"""/\*.*?\*/|'[^']*'|"[^"]*"|`[^`]*`|\w*\d\w*""", re.DOTALL)
    _WORDS = re.compile(r"\w+|[^\w\s]")

    def __init__(self) -> None:
        self._shapes: set[int] = set()
        self._phrases: set[tuple[str, ...]] = set()
        self._found: list[Fault] = []

    def see(self, sql: str, dialect: str) -> None:
        shape = self._VALUES.sub("?", sql)
        if hash((dialect, shape)) in self._shapes:
            return
        self._shapes.add(hash((dialect, shape)))
        words = [dialect, *self._WORDS.findall(shape), ""]
        if not (phrases := set(zip(words, words[1:], words[2:], words[3:], strict=False))) <= self._phrases:
            self._phrases |= phrases
            self._found += faults(sql, dialect)

    def report(self) -> str:
        """The faults since the last report."""
        found, self._found = self._found, []
        return "\n".join(dict.fromkeys(fault.description for fault in found))
