{# Words for the loads that were pruned from a landed table before the stream read them, or none. #}
{% macro _lost_loads(stream, state) %}
    {% for manifest in tidemark._manifests_with(stream, '_tidemark_purged_at') %}
        {% set lost = tidemark._unread_loads(stream, state, manifest) %}
        {% if lost %}
            {{ return(tidemark._loss_in_words(manifest, lost)) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _loss_in_words(manifest, lost) %}
    {% set table = manifest.schema ~ '.' ~ manifest.identifier.removesuffix('__loads') %}
    {{ return((
        'load ' ~ lost.last_load ~ ' of ' ~ table ~ ' was' if lost.first_load == lost.last_load
        else 'loads ' ~ lost.first_load ~ ' to ' ~ lost.last_load ~ ' of ' ~ table ~ ' were'
    ) ~ ' pruned and never read') }}
{% endmacro %}


{#
    Of the purged loads in `manifest`, those that the stream has not read and nobody has given up: the `first_load`,
    when it was `landed_at`, and the `last_load`. None if there are none.
#}
{% macro _unread_loads(stream, state, manifest) %}
    {% set query %}
        select
            min(purged._tidemark_load) as first_load,
            max(purged._tidemark_load) as last_load,
            {{ tidemark._time_text('min(purged.landed_at)') }} as landed_at
        from {{ manifest }} as purged
        cross join (
            select
                max(case when outcome = 'held' and reason = 'gap' and batch in (
                    select refers_to from {{ stream.ledger }} where decision = 'accept'
                ) then recorded_at end) as given_up_at,
                max(case when outcome = 'resynced' and decision is null or (
                    outcome in ('published', 'unchanged', 'rebuilt') and decided_by is null
                    and run_id not in (select run_id from {{ stream.ledger }} where outcome = 'held')
                ) then recorded_at end) as read_to_the_end_at
            from {{ stream.ledger }}
        ) as ledger
        where
            purged._last_line is not null
            and coalesce(purged._tidemark_purged_at > ledger.given_up_at, true)
            and not coalesce({{ tidemark._has_read_load(stream, state) }}, false)
    {% endset %}
    {% set unread = tidemark._row(query, 'Look for loads that were pruned before they were read.') %}
    {{ return(unread if unread.first_load else none) }}
{% endmacro %}


{# A condition on the load `purged`. A cursor that does not count loads leaves only the time of the last whole run. #}
{% macro _has_read_load(stream, state) %}
    {% set names = stream.place | map(attribute='name') | map('lower') | list %}
    {% if state.checkpoint is none %}
        {{ return('false') }}
    {% elif names not in (['_tidemark_load'], ['_tidemark_load', '_tidemark_line'])
        or tidemark._manifests_above(stream) | length > 1 %}
        {{ return('purged.landed_at < ledger.read_to_the_end_at') }}
    {% endif %}
    {{ return(tidemark._compare(
        ['purged._tidemark_load', 'purged._last_line'][:names | length], '<=',
        tidemark._position_literals(stream, state.checkpoint)
    )) }}
{% endmacro %}
