{% macro cast_timestamp(column, alias=none, order=none, first_year=none, nulls=none) %}
    {% set text = 'lower(' ~ tidemark._trimmed(column) ~ ')' %}
    {% set clock = '((?::[0-9]{2}){1,2}(?:[.,][0-9]+)?)' %}
    {% set iso = tidemark._rewritten(tidemark._with_iso_date(text, order, first_year), [
        ('^(.{10})$', '\\1 00:00'),
        ('^(.{10})t([0-9]{2})([0-9]{2})([0-9]{2})', '\\1 \\2:\\3:\\4'),
        ('^(.{10})(?:t|,? +)', '\\1 '),
        ('^(.{11})([0-9]):', '\\10\\2:'),
        ('^(.{11})12' ~ clock ~ ' ?[ap]m', '\\100\\2'),
        ('^(.{11})(0[1-9]|1[01])' ~ clock ~ ' ?[ap]m', '\\1\\2\\3'),
        ('^(.{13}:[0-9]{2})($|[^:0-9.,])', '\\1:00\\2'),
        ('^(.{19})[.,]([0-9]{1,6})0*($|[^0-9])', '\\1.\\2\\3'),
        ('^(.{19}[.0-9]*) ?(?:z|utc|gmt)?$', '\\1+00'),
        (' ?(?:utc|gmt)?([+-][0-9:]+)$', '\\1'),
    ]) %}
    {% set finer_than_microseconds = '.*[.,][0-9]{6}0*[1-9].*' %}
    {% set type = tidemark._type('timestamp') %}
    {# Most times need no respelling, which is the slow part. #}
    {% set value %}
        case
            when not {{ tidemark._matches(text, finer_than_microseconds) }}
                then coalesce(
                    {{ tidemark._try_cast(column, type) }},
                    {{ tidemark._try_cast(iso, type) }}
                    + case when {{ text }} like '%pm%' then interval '12' hour else interval '0' hour end
                )
        end
    {% endset %}
    {% set expected = 'a time in whole microseconds' ~ tidemark._date_hint(order) %}
    {{ return(tidemark._checked_cast(column, alias, nulls, value | trim, expected)) }}
{% endmacro %}
