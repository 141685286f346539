{#
    What the `tidemark` command needs of an engine, beyond the package's own contract. An engine gives its entries in
    ADAPTER___command_engine, and each has a default.
      spooled_rows(part)               a fragment: what to select a file of the harness's spool from. Its columns are
                                       `line`, `value_1`, `value_2` and so on. By default the harness has made a table
      text_rows(value)                 for an engine that takes rows only within statements, a fragment: what to select
                                       rows from, given a JSON array of arrays of texts as its loader sends that
      text_in_row(index)               a fragment: a text of such a row, counted from 0
      from_hex(text)                   a fragment: those bytes
      before_bulk_load(parts, width)   a statement that bounds memory while they go into a table of `width` columns
      spare_memory(width)              a statement by which an engine in this process spills to disk sooner
      schemata(relation)               a fragment: the catalogue of schemas that has the relation's
      schema_name(relation)            a fragment: its schema, as `create schema` takes it
      reserved_columns                 names that it will not give a column
      keywords                         a query for each `word` that a name must be quoted to differ from, if it tells
      temporary_schema(name)           a step: returns the `database` and `schema` of a place that ends with the
                                       connection. Without it, a plan makes a schema and drops it
      empty_schema(schema)             a step: drops all that is in it, if dropping the schema does not
      sender_lock(name)                a step: takes a lock that ends with its process. Returns whether it `is_free`,
                                       and the `file` that the caller must lock, if the engine has no such lock
#}
{% macro _command_engine() %}
    {{ return(dict({
        'spooled_rows': '{0[table]}',
        'text_rows': none,
        'text_in_row': none,
        'from_hex': none,
        'before_bulk_load': '',
        'spare_memory': '',
        'schemata': 'information_schema.schemata',
        'schema_name': tidemark._schema_of,
        'reserved_columns': [],
        'keywords': none,
        'temporary_schema': none,
        'empty_schema': none,
        'sender_lock': tidemark._lock_by_file,
    }, **adapter.dispatch('_command_engine', 'tidemark')())) }}
{% endmacro %}


{% macro default___command_engine() %}
    {{ return({}) }}
{% endmacro %}


{% macro _command_sql(name) %}
    {% set fragment = tidemark._command_engine()[name] %}
    {{ return(fragment.format(*varargs) if fragment is string else fragment(*varargs)) }}
{% endmacro %}


{% macro _schema_of(relation) %}
    {{ return(relation.without_identifier()) }}
{% endmacro %}


{# A file keeps out a second sender on this machine, and nothing can keep out one on another. #}
{% macro _lock_by_file(name) %}
    {{ return({'is_free': true, 'file': 'target/tidemark_locks/' ~ name}) }}
{% endmacro %}
