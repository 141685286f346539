{# Finding erased texts inside a message or a rejected line. #}

{# A query for each value of `rows` that is no number, time or boolean, as _tidemark_text. #}
{% macro _texts_in(columns, rows) -%}
    {%- set texts = [tidemark._cast('null', 'text')] -%}
    {%- for column in columns if column.kind in ('text', 'other') -%}
        {%- do texts.append(tidemark._sql('uncollated', tidemark._as_text(column, 'held'))) -%}
    {%- endfor -%}
    {%- for some in texts | batch(200) %}
    select {{ tidemark._sql('uncollated', '_tidemark_text') }} as _tidemark_text
    from ({{ tidemark._sql('each_text', some | join(', '), rows ~ ' as held') }}) as texts
    where _tidemark_text is not null
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    A work table of the texts that `rows` have and `others` do not, each with the `_tidemark_words` to look for. A short
    one counts only as whole words, or 'Ann' would be found in 'Anna'.
#}
{% macro _own_texts(owner, columns, rows, others, number=0) %}
    {% set words = tidemark._words_of('own._tidemark_text') %}
    {% set erased = 'select * from (' ~ tidemark._texts_in(columns, rows) ~ ') as erased' %}
    {% set query %}
        select
            _tidemark_text,
            case when length(_tidemark_text) < 12 then {{ words }} else trim({{ words }}) end as _tidemark_words
        from (
            {{ erased }}
            except distinct
            select * from ({{ tidemark._texts_in(columns, others) }}) as remaining
            where _tidemark_text in ({{ erased }})
        ) as own
        where length(trim({{ words }})) > 1
    {% endset %}
    {{ return(tidemark._work_table(owner, 'own_texts_' ~ number, query)) }}
{% endmacro %}


{# A text in lower case, with spaces around it and in place of punctuation. #}
{% macro _words_of(text) %}
    {% set marks = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~\t\n\r' %}
    {{ return("translate(lower(' ' || " ~ tidemark._sql('uncollated', text) ~ " || ' '), " ~ tidemark._literal(marks)
        ~ ', ' ~ tidemark._literal(' ' * marks | length) ~ ')') }}
{% endmacro %}


{# A query for each text, `told`, in a `column` of `rows` in which one of the `own_texts` stands. #}
{% macro _mentions(rows, column, own_texts) -%}
    select distinct told
    from (
        select told, {{ tidemark._words_of('told') }} as words
        from (select distinct {{ column }} as told from {{ rows }}) as every
    ) as worded
    inner join {{ own_texts }} as own on {{ tidemark._sql('contains', 'worded.words', 'own._tidemark_words') }}
{%- endmacro %}


{# A write that removes the rows of `relation` with such a text. #}
{% macro _removal_of_mentions(owner, relation, column, own_texts, condition='true') %}
    {% set mentions = tidemark._mentions(relation ~ ' where ' ~ condition, column, own_texts) %}
    {{ return(tidemark._remove(
        relation, column ~ ' in (select told from ' ~ tidemark._work_table(owner, 'mentions', mentions) ~ ')'
    )) }}
{% endmacro %}


{#
    What quotes a text that only the erased rows of a stream have: the `removals` of failed runs' receipts, and whether
    it `is_in_a_note`. Whose texts they are is dear to find, so that is done only if any is quoted.
#}
{% macro _quotations(erasure, signature) %}
    {% set stream, receipts = erasure.whole, tidemark._receipts_table() %}
    {% set failures = "status = 'error'" if tidemark._columns_of(receipts) else none %}
    {% set notes = 'select note from ' ~ stream.ledger
        ~ ' union all select ' ~ tidemark._literal(signature.note, tidemark._type('text')) %}
    {% set told = notes ~ (' union all select message from ' ~ receipts ~ ' where ' ~ failures if failures else '') %}
    {% set journal = tidemark._versions(stream, tidemark._journals_among(erasure.places)[:1]) %}
    {% set others = '(select * from ' ~ journal ~ ' as entry where not '
        ~ tidemark._is_among(stream.key, erasure['keys'], 'entry') %}

    {% set texts = tidemark._own_texts(stream.relation, stream.columns, erasure.rows, others ~ ' and false)') %}
    {% if not tidemark._row(tidemark._mentions('(' ~ told ~ ') as said', 'note', texts)) %}
        {{ return({'removals': [], 'is_in_a_note': false}) }}
    {% endif %}
    {% set own = tidemark._own_texts(stream.relation, stream.columns, erasure.rows, others ~ ')', 1) %}
    {{ return({
        'removals': [tidemark._removal_of_mentions(stream.relation, receipts, 'message', own, failures)]
            if failures else [],
        'is_in_a_note': tidemark._row(tidemark._mentions('(' ~ notes ~ ') as said', 'note', own)) is not none,
    }) }}
{% endmacro %}
