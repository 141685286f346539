{# `text` as a value of `type`, which is a date, a timestamp or one of Debezium's epochs. NULL if it is none. #}
{% macro _debezium_time(text, type) %}
    {% set encoding = type if type.startswith('epoch_') or type == 'date' else 'iso' %}
    {% set type = 'timestamp' if type.startswith('epoch_') else type %}
    {% if encoding == 'date' %}
        {% set micros = tidemark._cast(text, 'integer') ~ ' * 86400000000' %}
        {% set days = tidemark._cast(tidemark._sql('from_epoch_micros', micros), 'date') %}
        {% set time = 'case when ' ~ tidemark._matches(text, '-?[0-9]{1,6}|[1-9][0-9]{6}') ~ ' then ' ~ days
            ~ ' else ' ~ tidemark._try_cast(tidemark._rewritten(text, [('Z$', '')]), type) ~ ' end' %}
    {% elif encoding == 'iso' %}
        {# Cut here, since some engines would round. #}
        {% set time = tidemark._try_cast(tidemark._rewritten(text, [('([.][0-9]{6})[0-9]+', '\\1')]), type) %}
    {% else %}
        {% set time = tidemark._from_epoch(text, encoding) %}
    {% endif %}
    {% if not tidemark._engine().has_infinite_times %}
        {{ return(time) }}
    {% endif %}

    {# PostgreSQL's infinities overflow on their way through Java, a date differently in a snapshot and by zone. #}
    {% set latest, earliest = {
        'date': (
            '-62219123[345]|-2147472692|[+]292278994-08-1[567]Z|-5877611-06-21Z',
            '-62582127[123]|-2147472691|[+]292269055-12-0[123]Z|-5877611-06-22Z',
        ),
        'iso': ('[+]294247-01-10T04:00:25.2Z', '-290308-12-21T19:59:27.6Z'),
        'epoch_millis': ('9223372036825200', '-9223372036832400'),
        'epoch_micros': ('9223372036825200000', '-9223372036832400000'),
        'epoch_nanos': ('9223372036854775807', '-9223372036854775808'),
    }[encoding] %}
    {% set value %}
        case
            when {{ tidemark._matches(text, 'infinity|' ~ latest) }} then {{ tidemark._cast("'infinity'", type) }}
            when {{ tidemark._matches(text, '-infinity|' ~ earliest) }} then {{ tidemark._cast("'-infinity'", type) }}
            else {{ time }}
        end
    {%- endset %}
    {{ return(value | trim) }}
{% endmacro %}


{# A count of some unit since 1970 as a timestamp, cut to microseconds; NULL if it is none. #}
{% macro _from_epoch(text, encoding) %}
    {% set number = tidemark._cast(text, 'integer') %}
    {% if encoding == 'epoch_nanos' %}
        {#
            SQL Server counts in steps of 100. One of its times past 2262, such as 9999-12-31, wraps around to a count
            that is no such step, so those are only believed between 1906 and 2128.
        #}
        {% set pattern = '-?[0-9]{1,18}|(?:-1|[1-4])[0-9]{18}|-?(?:[1-8][0-9]{2}|9[01][0-9]|92[01])[0-9]{14}00' %}
        {% set whole = tidemark._rewritten(text, [('^-?[0-9]{1,3}$', '0000'), ('[0-9]{3}$', '')]) %}
        {% set micros = '(' ~ tidemark._cast(whole, 'integer') ~ ' - case when mod(' ~ number ~ ', 1000) < 0'
            ~ ' then 1 else 0 end)' %}
    {% else %}
        {% set pattern, micros = {
            'epoch_millis': ('-?[0-9]{1,14}|[1-9][0-9]{14}', number ~ ' * 1000'),
            'epoch_micros': ('-?[0-9]{1,17}|[1-9][0-9]{17}', number),
        }[encoding] %}
    {% endif %}
    {% set time = tidemark._sql('from_epoch_micros', micros) %}
    {{ return('case when ' ~ tidemark._matches(text, pattern) ~ ' then ' ~ time ~ ' end') }}
{% endmacro %}
