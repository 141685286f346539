{# By each stored format, the step that leads to it from the one before. Only this folder knows an earlier format. #}
{% macro _formats() %}
    {{ return({2: tidemark._to_format_2, 3: tidemark._to_format_3}) }}
{% endmacro %}


{% macro _format_version() %}
    {{ return(tidemark._formats() | max) }}
{% endmacro %}


{# Takes a stream of an earlier format to the newest, by a commit of its own. Call it under the lock. #}
{% macro _upgrade(stream) %}
    {% set state = tidemark._state(stream) %}
    {% if state.format_version not in (none, tidemark._format_version()) %}
        {% set as_stored = dict(stream, layout=tidemark._stored_layout(stream)) %}
        {% call tidemark._together() %}
            {% do tidemark._commit(as_stored, state, [tidemark._record(as_stored, state, {
                'outcome': 'upgraded', 'explanation': 'from format ' ~ state.format_version,
            })]) %}
        {% endcall %}
    {% endif %}
{% endmacro %}


{#
    The writes that lead from the `stored` format to the newest. They are part of the first commit, whose ledger row
    keeps earlier releases out. Until then a step adds only what those overlook, and what it can find again.
#}
{% macro _upgrading_writes(stream, stored) %}
    {% set writes = [] %}
    {% for format, step in tidemark._formats().items() if stored and format > stored %}
        {% do writes.extend(step(stream)) %}
    {% endfor %}
    {% do tidemark._complete_ledger(stream) %}
    {{ return(writes) }}
{% endmacro %}


{# Each format has had more columns in its ledger than the one before. #}
{% macro _complete_ledger(stream) %}
    {% set stored = tidemark._columns_of(stream.ledger) | map(attribute='name') | list %}
    {% for name, type in tidemark._ledger_columns().items() if name not in stored %}
        {% do tidemark._alter(stream.ledger, 'add column ' ~ name ~ ' ' ~ tidemark._type(type)) %}
    {% endfor %}
{% endmacro %}


{# An opened stream of an earlier `format`, for one who only reads. #}
{% macro _read_in_format(stream, format) %}
    {{ return(dict(stream, tombstones=none) if format < 3 else stream) }}
{% endmacro %}


{% macro _require_known_format(stream, newest=none) %}
    {% set newest = newest
        or tidemark._value('select max(format_version) from ' ~ stream.ledger, 'Check the format.') %}
    {% if newest and newest > tidemark._format_version() %}
        {% do tidemark._fail(stream.subject, 'it ' ~ tidemark._newer_format(newest, tidemark._format_version())) %}
    {% endif %}
{% endmacro %}


{% macro _newer_format(stored, known) %}
    {% set release = tidemark._release() %}
    {{ return('is stored in format ' ~ stored ~ ', which a release after ' ~ release ~ ' wrote. This is Tidemark '
        ~ release ~ ', which reads up to format ' ~ known ~ '. Upgrade the package and the command: CHANGELOG.md '
        ~ 'gives the format of each release. Nothing was changed.') }}
{% endmacro %}


{#
    Whether the `hold` of an earlier format, whose fingerprint is made of other things, is the one that the ledger `row`
    would open for `batch`. It then stands as it is, under its own number.
#}
{% macro _is_same_hold(stream, hold, row, batch) %}
    {% for name in ['reason', 'held_to', 'digest'] if hold[name] != row[name] %}
        {{ return(false) }}
    {% endfor %}
    {% set evidence = '(select * from ' ~ stream.quarantine ~ ' where _tidemark_batch = ' ~ hold.batch ~ ') as held' %}
    {{ return(tidemark._flaws(stream, evidence) == tidemark._flaws(stream, batch.staged)) }}
{% endmacro %}
