{% macro batches(stream) %}
    {% set ledger = tidemark._ledger_behind(stream) %}
    {# As dbt writes a ref() under --empty. The ledger lacks the stream's event time, so no other filter applies. #}
    {% set no_rows = '(select * from ' ~ ledger ~ ' limit 0)' ~ (' as _ledger' if stream.require_alias else '') %}
    {{ return(no_rows if invocation_args_dict.get('empty') else ledger) }}
{% endmacro %}
