{# Finding erased texts inside others, as in a list of names, a message or a rejected line. #}

{# A query for each value of `rows` that is no number, time or boolean, as _tidemark_text; and what is `beside` it. #}
{% macro _texts_in(columns, rows, beside='') -%}
    {%- set texts = [tidemark._cast('null', 'text')] -%}
    {%- for column in columns if column.kind in ('text', 'other') -%}
        {%- do texts.append(tidemark._sql('uncollated', tidemark._as_text(column, 'held'))) -%}
    {%- endfor -%}
    select {{ tidemark._sql('uncollated', 'texts._tidemark_text') }} as _tidemark_text{{ beside }}
    from {{ rows }} as held
    cross join unnest(array[{{ texts | batch(200) | map('join', ', ') | join('] || array[') }}])
        as texts (_tidemark_text)
    where texts._tidemark_text is not null
{%- endmacro %}


{#
    A work table of the texts that `rows` have and `others` do not, each with the `_tidemark_words` to look for. A short
    one counts only as whole words, or 'Ann' would be found in 'Anna'.
#}
{% macro _own_texts(owner, columns, rows, others, number=0) %}
    {% set words = tidemark._words_of([tidemark._column('_tidemark_text', 'text')], 'own') %}
    {% set query %}
        select
            _tidemark_text,
            case when length(_tidemark_text) < 12 then {{ words }} else trim({{ words }}) end as _tidemark_words
        from (
            select * from ({{ tidemark._texts_in(columns, rows) }}) as erased
            except
            select * from ({{ tidemark._texts_in(columns, others) }}) as remaining
        ) as own
        where length(trim({{ words }})) > 1
    {% endset %}
    {{ return(tidemark._work_table(owner, 'own_texts_' ~ number, query)) }}
{% endmacro %}


{# The texts of the row `alias` as one, in lower case, with spaces around each and in place of punctuation. #}
{% macro _words_of(columns, alias) %}
    {% set parts, marks = ["' '"], '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~\t\n\r' %}
    {% for column in columns if column.kind in ('text', 'other') %}
        {% do parts.extend([
            'coalesce(' ~ tidemark._sql('uncollated', tidemark._as_text(column, alias)) ~ ", '')", "' '",
        ]) %}
    {% endfor %}
    {{ return('translate(lower(' ~ tidemark._concatenated(parts) ~ '), ' ~ tidemark._literal(marks) ~ ', '
        ~ tidemark._literal(' ' * marks | length) ~ ')') }}
{% endmacro %}


{# A write that removes the rows of `relation` in whose text `column` one of the `own_texts` stands. #}
{% macro _removal_of_mentions(owner, relation, column, own_texts, name, condition='true') %}
    {% set mentions %}
        select distinct told.{{ column }} as told
        from (
            select {{ column }}, {{ tidemark._words_of([tidemark._column(column, 'text')], 'every') }} as words
            from (select distinct {{ column }} from {{ relation }} where {{ condition }}) as every
        ) as told
        inner join {{ own_texts }} as own on strpos(told.words, own._tidemark_words) > 0
    {% endset %}
    {{ return(tidemark._remove(
        relation, column ~ ' in (select told from ' ~ tidemark._work_table(owner, name, mentions) ~ ')'
    )) }}
{% endmacro %}
