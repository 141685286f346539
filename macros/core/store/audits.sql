{#
    The table in which a stream keeps what its audit has seen. The newest row counts.
      audited_at          when the whole source was last compared by key
      finding             what is out of date, in words; with how many `stale_rows`, the `differing` columns, and the
                          `command` that mends them
      found_at            when something new was last found
      batch               the ledger's newest row at the time
      _baseline           all of this, and what the next run compares the source with, as JSON
#}
{% macro _audit_columns() %}
    {{ return({
        'checked_at': 'timestamp', 'batch': 'integer', 'audited_at': 'timestamp', 'finding': 'text',
        'stale_rows': 'integer', 'differing': 'text', 'command': 'text', 'found_at': 'timestamp', '_baseline': 'text',
    }) }}
{% endmacro %}


{# A query with one row, which has NULL for what is not known. A resync puts an end to any earlier finding. #}
{% macro _last_audit(stream) -%}
    {%- set is_kept = stream.has_audits and stream.settings.audit -%}
    select
        {{ 'latest.audited_at' if is_kept else tidemark._cast('null', 'timestamp') }} as audited_at
        {%- for name in ['finding', 'stale_rows', 'differing', 'command', 'found_at'] %},
        {{ 'case when latest.batch >= resync.batch then latest.' ~ name ~ ' end' if is_kept
            else tidemark._cast('null', tidemark._audit_columns()[name]) }} as {{ name }}
        {%- endfor %}
    {%- if is_kept %}
    from (select coalesce(max(batch), 0) as batch from {{ stream.ledger }} where outcome = 'resynced') as resync
    left join (select * from {{ stream.audits }} order by checked_at desc limit 1) as latest on true
    {%- endif %}
{%- endmacro %}
