{% macro _default_settings() %}
    {{ return({
        'mode': 'changes',
        'cursor': none,
        'partition': none,
        'version': none,
        'deleted': none,
        'truncates': none,
        'valid_from': none,
        'lookback': none,
        'batch_size': none,
        'contiguous': false,
        'checks': {},
        'ignore_changes': none,
        'unavailable': none,
        'published_at': none,
        'scope': none,
        'static': none,
        'keep_history': none,
        'gates': {},
        'transform_version': none,
        'renamed_from': none,
        'renamed_columns': none,
    }) }}
{% endmacro %}


{#
    What a mode means for the settings. pipeline/modes.sql has what it does.
      has_versions     a row brings its own version, and may come late. Otherwise its batch is its version
      follows          its query reads other streams through `follow`
      refuses          the settings that do not apply, and why
#}
{% macro _mode_rules(mode) %}
    {% set only_derived = {'static': 'nothing is followed'} %}
    {% set by_batch = {
        'version': "a row's version is its batch", 'partition': 'there is no log to divide',
        'truncates': 'a key that is absent is deleted',
    } %}
    {% set by_inputs = "its inputs' batches say what is new" %}
    {{ return({
        'changes': {
            'has_versions': true, 'needs_cursor': true,
            'refuses': dict(only_derived, scope='no row is deleted for being absent'),
        },
        'extracts': {
            'takes_manifest': true,
            'refuses': dict(
                only_derived, lookback='each extract is read once, whole', batch_size='each extract is one batch',
                **by_batch
            ),
        },
        'derived': {
            'follows': true,
            'refuses': dict(
                by_batch, cursor=by_inputs, lookback=by_inputs, batch_size=by_inputs, contiguous=by_inputs,
                published_at=by_inputs, scope='`on` gives the scope', unavailable='its inputs have filled those values'
            ),
        },
    }[mode]) }}
{% endmacro %}


{# A model's settings over the defaults, and the problems with them. One that is wrong is left at its default. #}
{% macro _settings(node) %}
    {% set settings, problems = tidemark._default_settings(), [] %}
    {% set given = (node.config.get('meta') or {}).get('tidemark') or {} %}
    {% if given is not mapping %}
        {% do problems.append("meta.tidemark is " ~ tojson(given) ~ ". Give a mapping, such as {'cursor': 'seq'}.") %}
        {% set given = {} %}
    {% endif %}

    {% for name in settings if name in node.unrendered_config and name not in given %}
        {% do problems.append(name ~ " is set directly in config(), where it has no effect. "
            ~ "Move it into meta={'tidemark': {...}}.") %}
    {% endfor %}

    {% for name, value in given.items() %}
        {% if name not in settings %}
            {% set hint = ' Set it directly in config().' if name in ('unique_key', 'on_schema_change') else none %}
            {% do problems.append("'" ~ name ~ "' is not a setting." ~ (
                hint or tidemark._suggestion(name, settings) or ' Settings: ' ~ settings | join(', ') ~ '.'
            )) %}
        {% elif value is not none %}
            {% set expected = tidemark._expected_of_setting(name, value) %}
            {% if expected %}
                {% do problems.append(name ~ ' is ' ~ tojson(value) ~ '. Give ' ~ expected ~ '.') %}
            {% else %}
                {% do settings.update({name: value}) %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% set key = node.config.get('unique_key') %}
    {% set key_is_wrong = tidemark._expected_of_setting('cursor', key) %}
    {% if key_is_wrong %}
        {% do problems.append('unique_key is ' ~ (tojson(key) if key else 'not set')
            ~ '. Give the column, or list of columns, that identifies a row.') %}
    {% endif %}
    {% do settings.update({'unique_key': none if key_is_wrong else key}) %}

    {% set rules = tidemark._mode_rules(settings.mode) %}
    {% if rules.needs_cursor and given.get('cursor') is none %}
        {% do problems.append('cursor is not set. Give the column that rises as the source exposes changes.') %}
    {% endif %}
    {% for name, why in rules.refuses.items() if settings[name] %}
        {% do problems.append(
            name ~ " does not apply to mode '" ~ settings.mode ~ "', where " ~ why ~ '. Remove it.'
        ) %}
    {% endfor %}

    {% do settings.update({
        'gates': tidemark._gate_settings(settings, problems),
        'transform_version': (
            tidemark._version_of_logic(node) if settings.transform_version is none else settings.transform_version
        ) | string,
    }) %}
    {{ return((settings, problems)) }}
{% endmacro %}


{# What the setting should have been, or none if its value is of the right kind. #}
{% macro _expected_of_setting(name, value) %}
    {% set is_text = value is string and value | trim != '' %}
    {% set is_list = value is sequence and value is not string and value is not mapping
        and not value | reject('string') | list %}
    {% set is_number = value is number and value is not boolean %}
    {% set is_interval = name in ('lookback', 'keep_history') and is_text and tidemark._seconds(value) is not none %}
    {% set columns = (is_text or (is_list and value), 'a column name, or a list of them') %}
    {% set column = (is_text, 'one column name') %}

    {% set is_right, expected = {
        'mode': (value in ('changes', 'extracts', 'derived'), "'changes', 'extracts' or 'derived'"),
        'cursor': columns,
        'partition': columns,
        'version': columns,
        'scope': columns,
        'static': (is_text or is_list, "the names of models, seeds or sources, such as ['rates', 'shop.regions']"),
        'ignore_changes': (is_text or is_list, columns[1]),
        'deleted': column,
        'truncates': column,
        'valid_from': column,
        'published_at': column,
        'lookback': ((is_number and value >= 0) or is_interval, "a number of positions, or text such as '15 minutes'"),
        'batch_size': (is_number and value is integer and value > 0, 'a whole number of rows above 0'),
        'contiguous': (value is boolean, 'true or false'),
        'checks': (
            value is mapping and not value.values() | reject('string') | list,
            "names with SQL predicates, such as {'not_negative': 'value >= 0'}"
        ),
        'unavailable': (is_text, 'the text that the source puts in place of a value it did not send'),
        'keep_history': (is_interval, "a length of time such as '400 days', in seconds, minutes, hours, days or weeks"),
        'gates': (value is mapping, "gates with thresholds, such as {'max_bad_ratio': 0.1}"),
        'renamed_from': (is_text, "the model's old name"),
        'renamed_columns': (
            value is mapping and not (value | list + value.values() | list) | reject('string') | list
            and not value.values() | map('lower') | select('in', value | map('lower') | list) | list,
            "old names with new ones, none of them both, such as {'qty': 'quantity'}"
        ),
        'transform_version': (is_text or is_number, 'text or a number'),
    }[name] %}
    {{ return(none if is_right else expected) }}
{% endmacro %}
