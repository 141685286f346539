{# What dbt's target may do. A disposable one starts streams over by itself, so it may write only what is its own. #}

{# The command's sandbox stands for production on any target. This never fails: _require_writable checks the var. #}
{% macro _is_disposable(name=none) %}
    {% set names = var('tidemark_disposable_targets', []) %}
    {{ return(
        names is sequence and names is not string and (name or target.name) in names
        and not var('_tidemark_is_sandboxed', false)
    ) }}
{% endmacro %}


{# Under --empty and --sample a query sees a part of its source, which must not move a checkpoint that is to last. #}
{% macro _reads_a_sample() %}
    {{ return(invocation_args_dict.get('empty') or (tidemark._is_sampled() and not tidemark._is_disposable())) }}
{% endmacro %}


{# Fails if the project's vars are not sure to be understood, or this target must leave `relation` alone. #}
{% macro _require_writable(relation) %}
    {% for name in ['tidemark_disposable_targets', 'tidemark_defaults'] %}
        {% for package in ['tidemark', project_name] if var(package, none) is mapping and name in var(package) %}
            {% do tidemark._fail('var ' ~ name, "it stands under '" ~ package ~ "', where dbt shows it either to runs "
                ~ 'or to operations, but not to both. Move it up, directly under `vars`.') %}
        {% endfor %}
    {% endfor %}
    {% set names = var('tidemark_disposable_targets', []) or [] %}
    {% if names is not sequence or names is string or names is mapping or names | reject('string') | list
        or '{{' in names | join %}
        {% do tidemark._fail('var tidemark_disposable_targets', 'it is ' ~ tojson(names)
            ~ ". Give a list of the targets' plain names, such as [dev, ci].") %}
    {% endif %}

    {% set obstacle = tidemark._is_disposable() and tidemark._obstacle_to_writing(relation) %}
    {% do tidemark._fail(relation | string, "the target '" ~ target.name ~ "' is in tidemark_disposable_targets, "
        ~ obstacle ~ ' Nothing was changed.') if obstacle %}
{% endmacro %}


{# Why a disposable target must not write to `relation`, and what to do instead; or none. #}
{% macro _obstacle_to_writing(relation) %}
    {% if not tidemark._is_in_own_schema(relation) %}
        {{ return('so it writes only to ' ~ [target.database, target.schema] | select | join('.')
            ~ ' and to custom schemas named ' ~ target.schema
            ~ '_NAME. Place this table there, or use another target for it.') }}
    {% endif %}

    {# A profile may name production's schema by mistake. Then only the ledger tells whose the stream is. #}
    {% set room = tidemark._engine().longest_name - '__batches' | length %}
    {% set ledger = tidemark._bytes(relation.identifier) | length <= room and tidemark._beside(relation, '__batches') %}
    {% set names = tidemark._columns_of(ledger) | map(attribute='name') | list if ledger else [] %}
    {% set writers = tidemark._rows(
        'select distinct ' ~ ('_target' if '_target' in names else tidemark._cast('null', 'text')) ~ ' as writer from '
            ~ ledger,
        'See which targets have written to it.'
    ) if names else [] %}
    {% for name in writers | map(attribute='writer') if not (name and tidemark._is_disposable(name)) %}
        {% set writer = "the target '" ~ name ~ "'" if name else 'an earlier release' %}
        {{ return('but ' ~ writer ~ " has written this stream, so it may be production's. Give this target a schema "
            ~ 'of its own. If ' ~ relation.schema ~ ' is its own, drop that schema and build again.') }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{# The target's schema, or one that dbt's own naming makes of it and a custom schema. #}
{% macro _is_in_own_schema(relation) %}
    {% set schema, own = relation.schema | lower, target.schema | lower %}
    {% set customs = graph.nodes.values() | map(attribute='config.schema') | select | map('trim') | map('lower') %}
    {{ return(
        (relation.database or '') | lower == (target.database or '') | lower
        and (schema == own or (schema.startswith(own ~ '_') and schema.removeprefix(own ~ '_') in customs | list))
    ) }}
{% endmacro %}
