{# The table of a node, or of anything with its `database`, `schema` and `alias`. #}
{% macro _relation_of(node) %}
    {{ return(api.Relation.create(
        database=node.database or none, schema=node.schema, identifier=node.alias, type='table'
    )) }}
{% endmacro %}


{# A table's name without its schema, by which a statement knows its rows if it gives them no alias. #}
{% macro _own_name(relation) %}
    {{ return(relation.include(database=false, schema=false).render()) }}
{% endmacro %}


{# A table beside `relation`. Built afresh, because a ref() may carry the filter of --empty or --sample. #}
{% macro _beside(relation, suffix='', prefix='') %}
    {{ return(api.Relation.create(
        database=relation.database,
        schema=relation.schema,
        identifier=prefix ~ relation.identifier ~ suffix,
        type='table',
        quote_policy=relation.quote_policy.to_dict() if relation.quote_policy else none
    )) }}
{% endmacro %}


{# A name of at most `room` bytes that still differs from other long names. #}
{% macro _shortened(name, room) %}
    {% if tidemark._bytes(name) | length <= room %}
        {{ return(name) }}
    {% endif %}
    {% for length in range(room - 9, 0, -1) if tidemark._bytes(name[:length]) | length <= room - 9 %}
        {{ return(name[:length] ~ '_' ~ local_md5(name)[:8]) }}
    {% endfor %}
{% endmacro %}


{# A relation's whole name, to compare and never to run. #}
{% macro _path_of(relation) %}
    {{ return([relation.database, relation.schema, relation.identifier] | join('.') | lower) }}
{% endmacro %}


{% macro _is_same_relation(one, other) %}
    {{ return(tidemark._path_of(one) == tidemark._path_of(other)) }}
{% endmacro %}


{# Where a table is kept once it has been set aside with this `stamp`. #}
{% macro _aside(relation, stamp) %}
    {% set name = tidemark._shortened(relation.identifier, tidemark._engine().longest_name - stamp | length) %}
    {{ return(relation.incorporate(path={'identifier': name ~ stamp})) }}
{% endmacro %}


{% macro _aside_stamp() %}
    {{ return('__old_' ~ modules.datetime.datetime.now(modules.pytz.utc).strftime('%Y%m%d%H%M%S%f')[:17]) }}
{% endmacro %}


{# Under --empty or --sample a ref() is a subquery, which on some engines comes with an alias of its own. #}
{% macro _aliased(relation, alias) %}
    {{ return('(select * from ' ~ relation ~ ') as ' ~ alias) }}
{% endmacro %}


{# `query` as a subquery, with the filter that dbt put on the ref() `relation`: --empty, --sample or a microbatch. #}
{% macro _filtered_like(relation, query) %}
    {% if relation is string or relation | string == relation.render() %}
        {{ return('(' ~ query ~ ')') }}
    {% endif %}
    {% set filtered = relation | string | replace(relation.render(), '(' ~ query ~ ') as unfiltered') %}
    {{ return('(select * from ' ~ filtered ~ ')') }}
{% endmacro %}


{# Whether a ref() stands for a table, as it does not while dbt parses, or in a unit test. #}
{% macro _is_stored(relation) %}
    {{ return(execute and '__dbt__cte__' not in relation | string) }}
{% endmacro %}
