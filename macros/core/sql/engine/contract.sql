{#
    What an engine must provide. An engine is one macro, ADAPTER___engine, that returns a table of these entries.
    Each is listed with its default; an entry whose default is none is required.

    A fragment is SQL with {0}, {1} and so on for its arguments, or a macro that returns SQL. An empty statement is
    skipped. A step is a macro that runs statements; false means that the engine needs none.

    Tidemark's own names of types are 'text', 'integer' (64 bits), 'boolean', 'date', 'timestamp' (without a zone) and
    'zoned'. A standard name is one that PostgreSQL or DuckDB would give, such as 'bigint', 'decimal(38,0)', 'double' or
    'timestamp(6) with time zone'; or 'array()' for any type that cannot be sorted. Any other `type` is the engine's.
#}
{% macro _contract() %}
    {% set fragments = dict(tidemark._value_entries(), **dict(tidemark._json_entries(), **tidemark._sql_entries())) %}
    {{ return(dict(tidemark._fact_entries(), **dict(fragments, **tidemark._step_entries()))) }}
{% endmacro %}


{#
    Facts.
      name             the adapter. One that only inherits its macros, as Redshift does PostgreSQL's, is refused
      unfit_service    the name of another product, if the profile reaches one through this adapter
      is_preview       whether it has never run on the real service, and so needs the var tidemark_preview
      commit           how several tables change together: tidemark._transactions(), _scripts(),
                       _guarded_scripts() or _claims()
      unfit_setting    a setting of the profile that breaks that, if one is on
      types            its spelling of Tidemark's own names of types. Any other name is used as it is
      standard_types   by a pattern for a whole type, in lower case, its standard name, which may use the pattern's
                       groups. The first that fits counts. A type that none fits must have a standard name
      quote            the character around a name
      folds_to_upper   whether a bare name stands for that name in upper case, and for no other
      longest_name     in bytes
      most_digits      of a decimal
      most_columns     of a stream
      most_stored_columns       of a table, less the few that a work table adds, if the engine has a limit
      alters           what can be done to the readers' table in place; for the rest it is made anew
      most_added_columns        by one statement
      reading_privileges        those under `grants` that allow a select. The first allows nothing else
      has_landed_tables         whether `tidemark land` can have made a source
      snapshot_config           what dbt's own snapshot needs in its config
      group_mark       what stands before a group's number in the replacement of a regular expression
      hashes_null_safe_joins    whether `null_safe_equal` is as quick as `=`
      repeats_ctes              whether a common table expression is worked out anew for each use
      probes_by_column          whether it pays to match a table on a few columns before reading the rest
      counts_quickly            whether counting a large table's rows costs far less than a query over them
      joins_statements          whether one call can run several statements of an open transaction, each seeing
                                what those before it did, and return the rows of the last
      has_infinite_times        whether 'infinity' and '-infinity' are dates and timestamps
#}
{% macro _fact_entries() %}
    {{ return({
        'name': none,
        'unfit_service': false,
        'is_preview': false,
        'commit': none,
        'unfit_setting': false,
        'types': none,
        'standard_types': {},
        'quote': '"',
        'folds_to_upper': false,
        'longest_name': none,
        'most_digits': 38,
        'most_columns': 1500,
        'most_stored_columns': false,
        'alters': ['added', 'removed', 'widened', 'retyped', 'refilled'],
        'most_added_columns': 1,
        'reading_privileges': ['select', 'all', 'all privileges'],
        'has_landed_tables': true,
        'snapshot_config': {},
        'group_mark': '\\',
        'hashes_null_safe_joins': true,
        'repeats_ctes': false,
        'probes_by_column': false,
        'counts_quickly': true,
        'joins_statements': false,
        'has_infinite_times': true,
    }) }}
{% endmacro %}


{#
    Fragments for values.
      string(text)                   a literal; by default its quotes are doubled
      clock()                        the time now, as a UTC timestamp without a zone
      session()                      a text of the time zone, and of other settings that change what a query gives
      time_text                      by type, fragments for the ISO 8601 text of a date or a UTC timestamp
      parsable_time(text, type)      ISO 8601 text, respelled so that a cast to that timestamp type reads it
      with_zone(time)                a UTC timestamp without a zone, as a zoned time
      without_zone(time)             a zoned time, as what casts to a UTC timestamp without a zone
      is_zoned(value)                whether a date or time of any type has a zone
      later(time, count, unit)       by a count of 'second' or 'day', which may be negative or have a fraction
      hours_later(time, count)       by a count that is SQL for an integer
      decimal(digits, scale)         the type that holds such numbers, if that is not decimal(digits, scale)
      trimmed(text, characters)      without any of those at either end
      contains(text, part)
      row_number()                   a number above 0 that differs for each row, in any order
      number_as_text(value, type)    a number's digits, for a type that a cast would give an exponent; else none
      other_as_text(value, type)     lossless text of a value that is no number, time, text or boolean
      sign_of_zero(float)            a value that tells 0 from -0
      uncollated(text)               the same text, equal only to what has the same characters
      null_safe_equal(one, other)    equality in which NULL is a value. It may be all that correlates a subquery
      sort_key(expressions)          what sorts as that list does
      strict_cast(value, type)       a cast that fails for a value that the type cannot hold
      try_cast(text, type)           NULL where well spelled text is out of the type's range. Here and in the next
                                     three, `type` may also be a standard decimal, to whose scale it rounds
      try_cast_once(text, type)      the same for a date, time or exact number, if try_cast repeats `text`
      castable_dates(zero)           a pattern, if a day that is not in the calendar fails that cast
      convert(text, type)            NULL for any text that is no value of the type; by default, try_cast
      matches(text, pattern)         whether a regular expression, given as a literal, is found in the text
      matched(text, pattern)         the part that it finds; NULL or empty text if it finds none
      pattern_end                    what matches at the very end of a text, and nowhere else
      rewrite_rule(pattern, replacement)     the pair as the engine takes it, if it lacks `(?:`
      md5(text)                      in hexadecimal
      hash_sums(text, rows)          a query for `row_count`, and the sums `high` and `low` of each row's MD5
      row_hash(columns, alias)       a quick hash of 32 bits, as an integer; by default, a part of the MD5
      joined(text, order, between)   an aggregate: the texts that are not NULL, in order
#}
{% macro _value_entries() %}
    {{ return({
        'string': false,
        'clock': none,
        'session': 'current_timezone()',
        'time_text': none,
        'parsable_time': false,
        'with_zone': "({0} at time zone 'UTC')",
        'without_zone': "({0} at time zone 'UTC')",
        'is_zoned': "lower(cast(typeof({0}) as varchar)) like '% with time zone'",
        'later': "{0} + interval '{1}' {2}",
        'hours_later': "{0} + {1} * interval '1' hour",
        'decimal': false,
        'trimmed': 'trim(both {1} from {0})',
        'contains': 'strpos({0}, {1}) > 0',
        'row_number': 'row_number() over ()',
        'number_as_text': false,
        'other_as_text': 'cast({0} as varchar)',
        'sign_of_zero': 'atan2({0}, -1)',
        'uncollated': '{0}',
        'null_safe_equal': '({0}) is not distinct from ({1})',
        'sort_key': '{0}',
        'strict_cast': 'cast({0} as {1})',
        'try_cast': 'try_cast({0} as {1})',
        'try_cast_once': false,
        'castable_dates': false,
        'convert': false,
        'matches': none,
        'matched': 'regexp_extract({0}, {1})',
        'pattern_end': '$',
        'rewrite_rule': false,
        'md5': 'md5({0})',
        'hash_sums': none,
        'row_hash': false,
        'joined': 'string_agg({0}, {2} order by {1})',
    }) }}
{% endmacro %}


{#
    Fragments for JSON and change feeds.
      json_string(value)             JSON text of a value
      json_of_nested(value, type)    exact JSON text of a binary or nested value; none for another type
      json_element(text, index)      an element of a JSON array, as text
      json_members(text, from, kept) a query over the FROM item `from`, for the columns `kept` (each ends in a
                                     comma) and each member of an object: _tidemark_name and _tidemark_member, text
      json_member(literal, name)     the same text for one name, if that is quicker than a join with all of them
      as_json(text)                  text as what the next two take
      json_field(object, name)       a field as text. `name` is what json_name makes of a field's name
      json_has(object, name)         whether the field is there, even as a null
      json_name(name)                by default, a literal
      from_epoch_micros(number)      a UTC timestamp without a zone
      base64_as_hex(text)
      signed_128(hex)                the two's complement integer in 32 hexadecimal digits
      evaluated_once()               ends a subquery whose columns are dear to compute
#}
{% macro _json_entries() %}
    {{ return({
        'json_string': 'cast(to_json({0}) as varchar)',
        'json_of_nested': none,
        'json_element': '(cast({0} as json) ->> {1})',
        'json_members': 'select {2}unnest(map_keys(members)) as _tidemark_name, '
            ~ 'unnest(map_values(members)) as _tidemark_member '
            ~ 'from (select {2}cast(cast({0} as json) as map(varchar, varchar)) as members from {1}) as parsed',
        'json_member': false,
        'as_json': 'cast({0} as json)',
        'json_field': '({0} ->> {1})',
        'json_has': '(({0} -> {1}) is not null)',
        'json_name': false,
        'from_epoch_micros': none,
        'base64_as_hex': none,
        'signed_128': none,
        'evaluated_once': '',
    }) }}
{% endmacro %}


{#
    Fragments that are statements, or parts of them.
      lock(name, '' or '_shared', relation)      holds a name until the commit, or makes the second of two holders
                                     fail. Shared holders keep only writers out
      script(statements)             for _scripts(): runs them in one transaction
      fail_unless(condition, text)   for _scripts(): raises an error with that text
      literal_rows(rows, names)      a query for rows such as `(1, 'a'), (2, 'b')`, under names such as `n, t`
      each_text(texts, from)         a query for each of these texts of each row of `from`, as _tidemark_text
      row_after(count)               ends a query, which then gives only the row after so many
      catalog(relations)             a query for `table_name`, `column_name` and `data_type`, in column order. A
                                     table is named as its relation's `identifier`, and a column as it is stored.
                                     A table that exists and cannot be read has a row whose `column_name` is NULL
      may_create(table, beside)      a query for whether this user can make the table, so that whoever owns the one
                                     named `beside` can drop it. Without one, that is tried
      tables(database, as literal, a table in it)    a query for the `table_schema` and `table_name` of each that
                                     can be read. Here and in `table_names`, a folded name is in lower case
      made_after(table, other)       where `dbt clone` leaves a table and no view: a query with a row if so
      view_query(relation)           a query for the text of a view; no row if it is none, and no clone is seen
      view_text(relation)            the same for any view, if `view_query` shows only those that may be clones
      blocking_views(table)          a query for each `view_name` that keeps columns of the table from being dropped
                                     or retyped, with those `columns` as a select list
      used_columns(table)            a query for how many count towards `most_stored_columns`, dropped ones too
      work_table_name(owner, name)   where a run keeps rows while it works on the relation `owner`
      work_table(table, query)       makes or replaces such a table
      drop_table(table)              if it exists, with its files
      rename(table, renamed)         if dbt's own way will not do
      insert(table, names, rows)     the table's other columns get NULL
      insert_check(condition)        for _claims(): the `on` of a merge that only inserts, and whatever else makes
                                     it fail if another writer adds a row `stored` for which the condition holds
      late_condition(table, expressions)     holds for the groups in that work table, once define_condition has run
      primary_key(column, table)     follows the last column of a new table
      table_properties(stream, role) follows the columns of its 'table', 'journal' or 'quarantine'
      repartition(table)             for _claims(): has new rows partitioned as the model now says
      index(table, columns, '' or 'unique ')
      analyze(table)                 after it has been filled
      widen(table, column, type)     gives a column a type that holds all of its values
      retype(table, column, type, value)     gives it another type, and in each row the SQL `value`
      before_convert(type)           what `convert` needs, once in a transaction
      update_from(table, source, assignments, condition)     with the aliases `target` and `source`
      purge(table)                   what a person runs to clear deleted rows out of the engine's own files
      unpurged(table)                in words, where the engine keeps their values even after that
      prefer_indexes(), usual_costs()     around a batch, so that a small one does not read a large table
      plan_for_many_rows()           before joins on rows that are too new for the engine's statistics
#}
{% macro _sql_entries() %}
    {{ return({
        'lock': '',
        'script': 'begin;\n{0}\n;\ncommit',
        'fail_unless': 'select error({1}) where not ({0})',
        'literal_rows': 'select * from (values {0}) as given ({1})',
        'each_text': 'select texts._tidemark_text from {1} cross join unnest(array[{0}]) as texts (_tidemark_text)',
        'row_after': 'limit 1 offset {0}',
        'catalog': none,
        'may_create': '',
        'tables': 'select table_schema, table_name from {0}.information_schema.tables',
        'made_after': '',
        'view_query': '',
        'view_text': '',
        'blocking_views': '',
        'used_columns': '',
        'work_table_name': '_tidemark_{1}',
        'work_table': none,
        'drop_table': 'drop table if exists {0}',
        'rename': '',
        'insert': 'insert into {0} ({1})\n{2}',
        'insert_check': 'on false',
        'late_condition': '',
        'primary_key': ', primary key ({0})',
        'table_properties': '',
        'repartition': '',
        'index': '',
        'analyze': '',
        'widen': 'alter table {0} alter column {1} set data type {2}',
        'retype': 'alter table {0} alter column {1} set data type {2} using {3}',
        'before_convert': '',
        'update_from': 'update {0} as target set {2}\nfrom {1} as source\nwhere {3}',
        'purge': '',
        'unpurged': '',
        'prefer_indexes': '',
        'usual_costs': '',
        'plan_for_many_rows': '',
    }) }}
{% endmacro %}


{#
    Steps.
      begin()                        before a lock: sees that a transaction is open, and sees what others commit
      before_change(table)           before rows of it are updated or deleted
      describe(query)                returns its `column_name` and `data_type`, a row each
      describe_with(query, others)   returns a list of those rows, and those of each other query, by one call
      table_names(relation)          returns those of the tables in its schema; by default, as dbt lists them
      storable(columns, table)       returns a query's columns in the types that a table can have: see _retyped
      can_alter(old, new, table)     returns whether a column can be given another type
      create_like(table, original)   makes an empty table with the same constraints, and returns whether it could
      define_condition(table, width, way)    `way` is 'all' rows, or groups that are 'equal', or those with 'nulls'
      narrowed(table, column, rows)  returns a subquery of the table that has every value which the query `rows`
                                     has in that column, if a join with them would read all of it
      require_renamable(stream, names)       fails if a column cannot be given one of these names
      before_rename(relation)
      before_retype(table)
      add_indexes(lookups)           for pairs of a table and columns, makes those that are missing
      drop_unique_index(table, columns)      the one that `index` made on them
      drop_work_tables(owner, sweep) where they do not go by themselves. `sweep` takes those of dead runs too
#}
{% macro _step_entries() %}
    {{ return({
        'begin': false,
        'before_change': false,
        'describe': none,
        'describe_with': false,
        'table_names': false,
        'storable': false,
        'can_alter': false,
        'create_like': false,
        'define_condition': false,
        'narrowed': false,
        'require_renamable': false,
        'before_rename': false,
        'before_retype': false,
        'add_indexes': false,
        'drop_unique_index': false,
        'drop_work_tables': false,
    }) }}
{% endmacro %}
