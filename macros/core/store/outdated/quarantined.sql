{# A condition on the quarantined row `alias`: it is invalid or in conflict, and still counts. #}
{% macro _is_awaiting(stream, alias) -%}
    {{ alias }}._tidemark_reason <> 'held'
    and not {{ tidemark._was_replayed(stream.ledger, alias ~ '._tidemark_batch') }}
    and not {{ tidemark._was_retracted(stream.ledger, alias ~ '._tidemark_batch') }}
{%- endmacro %}


{# A condition: the quarantined row `aside` says what `stored` does. A value that could not be read may not. #}
{% macro _only_repeats(stream) -%}
    (
        coalesce(aside._tidemark_problem like 'check % failed', true)
        and {{ tidemark._same(stream.content, 'aside', 'stored') }}
    )
{%- endmacro %}


{# A condition: `batch` was published and retracted, and has not been accepted after all. #}
{% macro _was_retracted(ledger, batch) -%}
    {{ batch }} in (
        select retraction.refers_to
        from {{ ledger }} as retraction
        inner join {{ ledger }} as retracted on retraction.refers_to = retracted.batch
        where
            retraction.outcome = 'retracted' and retracted.outcome = 'published'
            and coalesce(retraction.incident, 0) not in (
                select decided.incident from {{ ledger }} as decided
                where decided.decision = 'accept' and decided.reason = 'retracted'
            )
    )
{%- endmacro %}
