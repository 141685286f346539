{# A model's query as `tidemark prove` reads it. A run finds its proof by this text, so no other SQL can use it. #}

{# Marks the `sql` of a call of follow, live or in_changed_groups, which varies with what is built, and where. #}
{% macro _call(kind, relation, on, sql) %}
    {{ return(
        tidemark._marker('call', {'kind': kind, 'relation': relation | string, 'on': on}) ~ sql ~ '/* tidemark:end */'
    ) }}
{% endmacro %}


{#
    The same in every schema and clone, and under dbt 1 and 2:
      sql          with no comments, and with placeholders for the calls and for this run's time and id
      calls        the `kind`, `input` and written `on` of each. Each bare ref() or source() is one of kind 'table'
      digest       of those two
    And by the id of each input that it reads, the `relations` that stand for them here.
#}
{% macro _plain_query(node, sql) %}
    {% set ids, calls, relations, parts = tidemark._input_ids(node), [], {}, [] %}
    {% set marked = '(?s)/[*] tidemark:call ([^*]*) [*]/(.*?)/[*] tidemark:end [*]/' %}
    {% for part in modules.re.split(marked, sql) | batch(3) %}
        {% do parts.append(part[0]) %}
        {% if part | length == 3 %}
            {% set call = fromjson(part[1]) %}
            {% set input = ids.get(call.relation) %}
            {% do parts.append(' ' ~ tidemark._placeholder(call.kind, calls) ~ ' ' if input else part[2]) %}
            {% do calls.append({'kind': call.kind, 'input': input, 'on': call.on}) %}
            {% do relations.update({input: call.relation}) if input %}
        {% endif %}
    {% endfor %}

    {% set text = namespace(sql=tidemark._words(parts | join)) %}
    {% set in_a_name = '\\w' ~ tidemark._engine().quote %}
    {% for name, id in ids.items() if name in text.sql %}
        {% set around = modules.re.split(
            '(?<![.' ~ in_a_name ~ '])' ~ modules.re.escape(name) ~ '(?![' ~ in_a_name ~ '])', text.sql
        ) %}
        {% if around | length > 1 %}
            {% set text.sql = around | join(tidemark._placeholder('table', calls)) %}
            {% do calls.append({'kind': 'table', 'input': id, 'on': none}) %}
            {% do relations.update({id: name}) %}
        {% endif %}
    {% endfor %}
    {% set stamps = tidemark._first(tidemark._markers('code', sql) | map(attribute='stamps') | select) %}
    {% set plain = modules.re.sub(stamps or tidemark._stamps_of_this_run(), '_tidemark_stamp', text.sql) %}

    {# A release that finds a proof of an earlier one to be false raises this. #}
    {% set edition = 1 %}
    {{ return({
        'sql': plain, 'calls': calls, 'relations': relations,
        'digest': local_md5(tidemark._json([edition, tidemark._engine().name, plain, calls], true)),
    }) }}
{% endmacro %}


{% macro _placeholder(kind, earlier_calls) %}
    {{ return(tidemark._quote('_tidemark ' ~ kind ~ ' ' ~ earlier_calls | length)) }}
{% endmacro %}


{# The id of each parent, by each way in which a ref() or source() may spell it. #}
{% macro _input_ids(node) %}
    {% set ids = {} %}
    {% for parent in tidemark._parents(node) | sort(attribute='unique_id') %}
        {% for place in [parent, parent.get('defer_relation')] if place and place.get('relation_name') %}
            {% do ids.setdefault(place.relation_name, parent.unique_id) %}
            {# Many projects have a ref() of their own, which leaves the database out. #}
            {% if place.database == target.database and place.relation_name.split('.') | length == 3 %}
                {% do ids.setdefault(place.relation_name.split('.', 1)[1], parent.unique_id) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(ids) }}
{% endmacro %}


{# SQL with no comments, and one space between its words. All from a dollar quote or nested comment on stays. #}
{% macro _words(sql) %}
    {% set quote = tidemark._engine().quote %}
    {% set comment = '--[^\\r\\n]*|/[*](?:[^*/]|[*](?!/)|/(?![*]))*[*]/' %}
    {% set text = "\\b[eE]'(?:[^'\\\\]|\\\\.|'')*'|'[^']*'|" ~ quote ~ '[^' ~ quote ~ ']*' ~ quote ~ '|[$]\\w*[$].*' %}
    {# Where a backquote marks a name, both other quotes mark a text, in which a backslash escapes. #}
    {% set text = "'(?:[^'\\\\]|\\\\.)*'|" ~ '"(?:[^"\\\\]|\\\\.)*"|`[^`]*`' if quote == '`' else text %}
    {% set word = '[(),]|/[*].*|(?:' ~ text ~ '|[^ \\t\\r\\n(),/-]|/(?![*])|-(?!-))+' %}

    {# dbt 1 adds ephemeral models to a query's own CTEs. dbt 2 puts the query in a subquery below them. #}
    {% set unwrapped = modules.re.sub('--EPHEMERAL-SELECT-WRAPPER-END\\s*[)]', '', modules.re.sub(
        '--EPHEMERAL-SELECT-WRAPPER-START\\s*select [*] from [(]', ' _tidemark_body ', sql
    )) %}
    {% set words = modules.re.findall('(?s)(?:' ~ comment ~ '|[ \\t\\r\\n])*(' ~ word ~ '|)', unwrapped) %}
    {{ return(modules.re.sub('(?i)_tidemark_body with\\b', ',', words | select | join(' '))
        | replace('_tidemark_body ', '')) }}
{% endmacro %}


{# A pattern for invocation_id, and for run_started_at: in UTC to the second, or in any zone to the microsecond. #}
{% macro _stamps_of_this_run() %}
    {% set in_utc = run_started_at.strftime('%Y-%m-%d[ T]%H:%M:%S') ~ '(?:[.]\\d+)?' %}
    {% set anywhere = '[0-9-]{10}[ T]\\d\\d:\\d\\d:' ~ run_started_at.strftime('%S[.]%f')[:11] %}
    {{ return(invocation_id ~ '|(?:' ~ in_utc ~ '|' ~ anywhere ~ ')(?:Z| UTC| ?[+-]\\d\\d:?\\d\\d)?') }}
{% endmacro %}


{# Saved with a query that has this run's time or id in it, so that it keeps its digest afterwards. #}
{% macro _stamps_marker(sql) %}
    {% set stamps = tidemark._stamps_of_this_run() %}
    {{ return(tidemark._marker('code', {'stamps': stamps}) if modules.re.search(stamps, sql) else '') }}
{% endmacro %}
