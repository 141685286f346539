{# What a run of a derived stream does for the plain tables that it follows. #}

{# The `inputs`, with a `look` at each plain table. It is tallied by the values of all its scopes together. #}
{% macro _with_looks(stream, state, inputs, proof, reads_all, starts_over=false) %}
    {% set looked = dict(inputs) %}
    {% for id, input in inputs.items() if input.get('table') %}
        {% set groups = [] %}
        {% for on in proof.calls | selectattr('input', 'equalto', id) | map(attribute='scopes') | sum(start=[]) %}
            {% do groups.extend(on.values() | reject('in', groups) | list) %}
        {% endfor %}
        {% set table = tidemark._grouped_by(input.table, groups) %}
        {% set since = tidemark._position_in(state.checkpoint, input) %}
        {% set look = tidemark._look(stream.relation, table, since, stream.settings.audit, reads_all, starts_over) %}
        {% do looked.update({id: dict(
            input, table=table, look=look, position=look.run, is_unchanged=not (look.changes or look.obstacle)
        )}) %}
    {% endfor %}
    {{ return(looked) }}
{% endmacro %}


{# Stops a run whose `reach` takes in a purged group: by its own values, or through a stored row that has them. #}
{% macro _require_unpurged_reach(stream, inputs, proof, reach) %}
    {% for id, input in inputs.items() if input.get('look') and input.look.lost %}
        {% do tidemark._require_whole_table(input.table, input.look, reach.whole or input.name ~ ' has no `on`')
            if reach.whole or (reach.scopes and not input.table.groups) %}
        {% for on in proof.calls | selectattr('input', 'equalto', id) | map(attribute='scopes') | sum(start=[]) %}
            {% set columns = tidemark._named_columns('on', on | list, stream.columns, []) %}
            {% set values = tidemark._tallied_as(input.table, on, 'purged') %}
            {% for scope in reach.scopes %}
                {% set has_row %}
                    exists (
                        select 1
                        from (
                            select {{ tidemark._as_groups(tidemark._expressions(columns)) }} from {{ stream.table }}
                            where not _tidemark_deleted and {{ tidemark._is_reached(scope) }}
                        ) as reached
                        where
                            {%- for value in values %}
                            {{ 'and' if not loop.first }} reached._tidemark_group_{{ loop.index }} = {{ value }}
                            {%- endfor %}
                    )
                {% endset %}
                {% set is_wanted = tidemark._is_reached(scope, values) if scope.columns == columns else has_row %}
                {% do tidemark._require_whole_groups(input.table, input.look, is_wanted) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
