{# The tables that hold rows of a stream and of no other, beside those that its record names. #}

{# Of the tables that a commit of the stream may write to, the one with this _path_of; or none. #}
{% macro _own_table(stream, path) %}
    {% set outbox = tidemark._outbox(stream) %}
    {% set stamp = (tidemark._full_match('.*(__old_[0-9]{17})', path) or [none, none])[1] %}
    {% for table in [stream.table, stream.journal, stream.quarantine, stream.erased]
        + [outbox.queue, outbox.dead_letters, outbox.erasures] + tidemark._snapshots_of(stream) %}
        {% for relation in [table, tidemark._aside(table, stamp) if stamp else table]
            if tidemark._path_of(relation) == path %}
            {{ return(relation) }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#
    The outbox of a stream. Events are copied from the journal to the `queue` of each subscriber, once, so that a page
    costs the same anywhere in a large batch and a retry sends the same bytes. It is emptied once all are settled.
    An erased key is not in the journal, so it waits in `erasures` until every subscriber has it queued.
#}
{% macro _outbox(stream) %}
    {% set room = tidemark._engine().longest_name - '__dead_letters' | length %}
    {% set name = tidemark._shortened(stream.relation.identifier, room) %}
    {% set stem = stream.relation.incorporate(path={'identifier': name}) %}
    {{ return({
        'subscribers': tidemark._beside(stem, '__subscribers'),
        'dead_letters': tidemark._beside(stem, '__dead_letters'),
        'queue': tidemark._beside(stem, '__outbox', prefix='_'),
        'erasures': tidemark._beside(stem, '__erasures', prefix='_'),
        'alerts': tidemark._beside(stem, '__alerts', prefix='_'),
    }) }}
{% endmacro %}


{% macro _snapshots_of(stream) %}
    {% set snapshots = [] %}
    {% for node in tidemark._children(stream.node)
        if node.resource_type == 'snapshot' and tidemark._is_follower(node)
            and not tidemark._is_production_snapshot(node, stream) %}
        {% do snapshots.append(tidemark._relation_of(node)) %}
    {% endfor %}
    {{ return(snapshots) }}
{% endmacro %}


{% macro _is_follower(node) %}
    {% set hooks = node.config.get('post-hook') or node.config.get('post_hook') %}
    {{ return('._record_progress(' in hooks | string) }}
{% endmacro %}
