{# By each stored format, the step that leads to it from the one before. Only this folder knows an earlier format. #}
{% macro _formats() %}
    {{ return({2: tidemark._to_format_2, 3: tidemark._complete_ledger}) }}
{% endmacro %}


{% macro _format_version() %}
    {{ return(tidemark._formats() | max) }}
{% endmacro %}


{# Takes a stream from the `stored` format to the newest. Call it before the first write, which records that format. #}
{% macro _upgrade(stream, stored) %}
    {% for format, step in tidemark._formats().items() if format > (stored or 1) %}
        {% do step(stream) %}
    {% endfor %}
{% endmacro %}


{# Each format has had more columns in its ledger than the one before. #}
{% macro _complete_ledger(stream) %}
    {% set stored = tidemark._columns_of(stream.ledger) | map(attribute='name') | list %}
    {% for name, type in tidemark._ledger_columns().items() if name not in stored %}
        {% do tidemark._alter(stream.ledger, 'add column ' ~ name ~ ' ' ~ tidemark._type(type)) %}
    {% endfor %}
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
