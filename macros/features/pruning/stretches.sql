{#
    A work table with, for each key, the last belief up to the `horizon` that is in the middle of no stretch. Pruning
    keeps all from there on. None if no model reads a snapshot of the stream with scd2.
#}
{% macro _stretch_starts(stream, horizon) %}
    {% set stored, dimensions = [], [] %}
    {% for snapshot in tidemark._snapshots_of(stream) if tidemark._columns_of(snapshot) %}
        {% do stored.append(snapshot) %}
        {% for reader in tidemark._children(tidemark._node_behind(snapshot)) %}
            {% for tag in reader.tags if tag.startswith(tidemark._stretch_tag()) %}
                {% do dimensions.append(fromjson(tag[tidemark._stretch_tag() | length:])) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% if not dimensions %}
        {{ return(none) }}
    {% endif %}

    {% set columns, key = tidemark._columns_of(stored[0]), tidemark._list(stream.key) %}
    {% set query %}
        select {{ tidemark._list(stream.identity) }}, _tidemark_batch, _tidemark_valid_from
        from (
            select
                {{ tidemark._list(stream.identity) }}, _tidemark_batch, _tidemark_valid_from,
                not _tidemark_deleted
                and not lag(_tidemark_deleted) over (partition by {{ key }} order by _tidemark_valid_from)
                and (
                    {%- for names in dimensions %}
                    ({{ tidemark._goes_on(stream.key, tidemark._named_columns('scd2', names, columns, [])) }})
                    {{- ' or' if not loop.last }}
                    {%- endfor %}
                ) as _tidemark_goes_on
            from {{ stored[0] }}
            where
                _tidemark_valid_from <= {{ horizon.time }} and dbt_valid_from < {{ horizon.time }}
                and coalesce(dbt_valid_to >= {{ horizon.time }}, true)
        ) as compared
        where _tidemark_goes_on is distinct from true
    {% endset %}
    {{ return(tidemark._work_table(
        stream.relation, 'starts', tidemark._highest(query, stream.key, stream.order, '*'), 'Find the last stretches.'
    )) }}
{% endmacro %}
