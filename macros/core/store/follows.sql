{# What a model's SQL says of the streams that it follows. #}

{# What does not fit between the calls of `follow` in a `query`, the model's columns, and the rest that it reads. #}
{% macro _problems_of_follows(stream, query) %}
    {% set problems = [] %}
    {% if not query.follows %}
        {{ return(["mode is 'derived', but it follows nothing. Read each stream through tidemark.follow. If an "
            ~ 'ephemeral model reads it, call that there.']) }}
    {% endif %}

    {% for call in query.follows %}
        {% do tidemark._named_columns('`on` for ' ~ call.alias, call.groups | list, query.returned, problems) %}
    {% endfor %}

    {% set static = [stream.settings.static] if stream.settings.static is string else stream.settings.static or [] %}
    {% set all_calls, code = tidemark._markers('follow', query.sql), modules.re.sub('(?s)/[*].*?[*]/', '', query.sql) %}
    {% for parent in tidemark._parents(stream.node) %}
        {% set name = parent.source_name ~ '.' ~ parent.name if parent.source_name else parent.name %}
        {% set calls = all_calls | selectattr('input', 'equalto', parent.unique_id) | list %}
        {% set reads = modules.re.findall(modules.re.escape(calls[0].relation) ~ '(?!\\w)', code)
            if calls else [name] %}
        {% if name not in static and reads | length > calls | length %}
            {% do problems.append('it reads ' ~ name ~ ' without following it, so a change there would be missed. ' ~ (
                'Read it through tidemark.follow each time'
                if parent.config.materialized == 'incremental_versioned'
                else "Follow a stream over it, with mode 'extracts' and no cursor"
            ) ~ ", or list it under static: ['" ~ name ~ "'], and run with --full-refresh when it changes.") %}
        {% endif %}
    {% endfor %}
    {{ return(problems) }}
{% endmacro %}


{% macro _following_marker(kind, stream, facts={}) %}
    {{ return(tidemark._marker(
        kind, dict(facts, database=stream.database, schema=stream.schema, alias=stream.identifier)
    )) }}
{% endmacro %}
