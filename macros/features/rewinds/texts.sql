{# Text puts '10' before '9'. Numbers that are padded, or as long as a date, outgrow their length only from a 9. #}
{% macro _misordered_text(stream, state, bound) %}
    {% set column = stream.cursor[0] %}
    {% for whole in [state.checkpoint, bound.to] | select | unique %}
        {% for text, parts, position in tidemark._numbered_texts(stream, whole) %}
            {% set digits = parts[2] | length + 1 %}
            {% set query %}
                select min({{ column.sql }})
                from ({{ tidemark._positions(stream, tidemark._should_be_read(stream, position)) }}) as source
                where
                    substr({{ column.sql }}, 1, {{ parts[1] | length }}) = {{ tidemark._literal(parts[1]) }}
                    and {{ tidemark._matches(
                        'substr(' ~ column.sql ~ ', ' ~ (parts[1] | length + 1) ~ ', ' ~ digits ~ ')',
                        '[1-9][0-9]{' ~ (digits - 1) ~ '}'
                    ) }}
            {% endset %}
            {% set larger = tidemark._value(query, 'Look for a larger number that sorts lower.') %}
            {% if larger %}
                {{ return('the cursor ' ~ column.name ~ " is text, in which '" ~ tidemark._shown(larger)
                    ~ "' comes before '" ~ tidemark._shown(text) ~ "'. Cast it to a number under a new name, and "
                    ~ 'keep the history with `tidemark migrate ' ~ stream.name ~ '`; or start over with '
                    ~ '`tidemark reset ' ~ stream.name ~ '`') }}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# Where a position leads with such a number: that text, its match, and the position. Like partitions go together. #}
{% macro _numbered_texts(stream, position) %}
    {% set is_list, alike, found = stream.cursor | length > 1, {}, [] %}
    {% set positions = fromjson(position) if stream.partition else {'': fromjson(position) if is_list else position} %}
    {% for name, at in positions.items() %}
        {% set text = at[0] if is_list else at %}
        {% set parts = tidemark._full_match('([^0-9]*)([1-9][0-9]{0,6}|9[0-9]*)([^0-9].*)?', text) %}
        {% do alike.setdefault(parts[1] ~ parts[2] | length, (parts, []))[1].append(name) if parts %}
    {% endfor %}
    {% for parts, names in alike.values() %}
        {% do found.append((parts[0], parts, tidemark._among(position, names) if stream.partition else position)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
