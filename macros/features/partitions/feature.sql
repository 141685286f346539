{# A log whose parts each have their own positions, as Kafka's partitions, shards and several sources do. #}
{% macro _partitions() %}
    {{ return({'settings': {'partition': {
        'about': 'The columns that divide a log into parts with their own positions.',
        'takes': 'columns', 'places_rows': true,
        'not_in': {'extracts': 'there is no log to divide', 'derived': 'there is no log to divide'},
        'steps': {'bind': tidemark._with_partitions},
    }}}) }}
{% endmacro %}


{# Where only the cursor orders a key's versions, the key must stay in one partition. #}
{% macro _with_partitions(stream) %}
    {% set home, required, problems = [] if stream.settings.version else stream.partition, dict(stream.required), [] %}
    {% for column in home %}
        {% do required.update({column.name: column.sql ~ ' is null'}) %}
    {% endfor %}
    {% for column in stream.partition if column in stream.cursor or column.equality not in ('exact', 'collated') %}
        {% do problems.append("partition has '" ~ column.name ~ "', " ~ (
            'which is in the cursor too. Take it out of the cursor.' if column in stream.cursor
            else 'whose type ' ~ column.type ~ ' has several spellings of one value. Cast it to an integer or text.'
        )) %}
    {% endfor %}
    {{ return(dict(
        stream,
        home=home,
        content=stream.content + home,
        required=required,
        problems=stream.problems + problems,
        positions={
            'is_one': false,
            'row': tidemark._partition_rows,
            'literals': tidemark._values_in_partition,
            'cursor_is': tidemark._cursor_in_partition_is,
            'conditions': tidemark._partitions_against_end,
            'is_before': tidemark._partitions_behind,
            'lower_of': tidemark._lower_in_each_partition,
            'moved': tidemark._moved_in_partitions,
            'pick': tidemark._pick_in_partitions,
            'falls': tidemark._falls_in_partitions,
            'declared': tidemark._bounds_of_partitions,
            'bound': tidemark._bound_of_partitions,
            'find_loss': tidemark._find_loss_in_partitions,
            'find_hole': tidemark._find_hole_in_partitions,
            'typed': tidemark._typed_position_of_partitions,
            'strays': tidemark._in_another_partition,
        }
    )) }}
{% endmacro %}
