{#
    What a derived stream's rows depend on besides its inputs. The ledger keeps the `logic` of each batch:
      sql           a digest of the compiled query, which a variable can change while the model's code stays
      too_narrow    the name of an input whose `on` was found not to hold, or none
#}

{# The `digest` of the query, its words for the `clock` if rows depend on that, and the columns that are `stamps`. #}
{% macro _logic_of_query(stream) %}
    {% set text = "'[^']*'" %}
    {% set sql = modules.re.findall('(?s)--[^\\n]*|/[*].*?[*]/|' ~ text ~ '|"[^"]*"|\\w+|::|\\S', stream.query.sql) %}
    {% set code = namespace(words=[], stamps=[]) %}
    {% for word in sql if word[:2] not in ('--', '/*') %}
        {% do code.words.append(word) %}
    {% endfor %}

    {# A clone reads the same inputs in another schema, and an input may gain a column. #}
    {% set quoted = tidemark._engine().quote ~ '[^' ~ tidemark._engine().quote ~ ']*' ~ tidemark._engine().quote %}
    {% set code.sql = modules.re.sub(
        '\\( select [^()]*? from (?:' ~ quoted ~ ' [.] )*(' ~ quoted ~ ') where [^()]* and \\( true \\) \\)', '\\1',
        code.words | join(' ')
    ) %}
    {% set code.sql = modules.re.sub('(?:' ~ quoted ~ ' [.] ){2}', '', code.sql) %}

    {% set ignored = tidemark._named_columns('ignore_changes', stream.settings.ignore_changes, stream.columns, []) %}
    {% for column in (stream.columns if modules.re.search('(?i)' ~ tidemark._this_run(), code.sql) else []) %}
        {% set rest = tidemark._without_stamp(code.sql, column.name, column in ignored) %}
        {% do code.stamps.append(column) if rest != code.sql %}
        {% set code.sql = rest %}
    {% endfor %}
    {% set clock = modules.re.search('(?i)' ~ tidemark._clocks(), modules.re.sub(text ~ '|' ~ quoted, '', code.sql)) %}
    {{ return({
        'digest': local_md5(tidemark._json([code.sql, stream.query.follows | map(attribute='groups') | list], true)),
        'clock': clock.group(0) | lower | replace(' ', '') if clock else none,
        'stamps': code.stamps,
    }) }}
{% endmacro %}


{# Patterns, for SQL with one space between its words. #}
{% macro _clocks() %}
    {{ return('\\b(?:(?:current_date|current_timestamp|localtimestamp)\\b(?: \\( \\d* ?\\))?'
        ~ '|(?:now|today|\\w+_current_timestamp|(?:clock|statement|transaction)_timestamp) \\( \\))') }}
{% endmacro %}


{# The clock, or dbt's run_started_at or invocation_id. #}
{% macro _this_run() %}
    {{ return(tidemark._clocks() ~ "|'[\\d-]{10}[ T][\\d:.]{8,}[^']*'|'[\\da-f]{8}-[\\da-f-]{27}'") }}
{% endmacro %}


{# `sql` without the column `name`, if that only says which run wrote the row. #}
{% macro _without_stamp(sql, name, is_ignored) %}
    {% set named = '"?\\b' ~ modules.re.escape(name) ~ '\\b"?' %}
    {% set in_parentheses = '\\((?:[^()]|' * 8 ~ '\\([^()]*\\)' ~ ')*\\)' * 8 %}
    {% set value = '(?:(?!\\bselect\\b)[^,()]|' ~ in_parentheses ~ ')*?' if is_ignored
        else "(?:(?:cast|timezone) |\\( |'[^']*' , |timestamp\\w* )*(?:" ~ tidemark._this_run() ~ ')'
            ~ "(?: \\)| (?:::|as) \\w+| with\\w* time zone| at time zone '[^']*')*" %}
    {% set rest = modules.re.sub('(?i)(,|\\bselect) ' ~ value ~ ' as ' ~ named, '\\1', sql) %}
    {% set unselected = modules.re.sub('(?i)(,|\\bselect) (?:\\w+ [.] )?' ~ named ~ '(?= ,| from\\b)', '\\1', rest) %}
    {{ return(sql if modules.re.search('(?i)' ~ named, unselected) else rest) }}
{% endmacro %}
