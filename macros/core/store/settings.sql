{#
    Every setting of a stream, by name:
      about, default        for the reference; the default is none unless it is given
      takes                 its kind of value, from _expected_of_setting. `check` may ask more, and `give` says what
      not_in                the modes that refuse it, each with the reason
      judges                it bears on a batch's verdict, so a held batch is judged again when it changes
      is_payload            a change in the columns that it names is still a change of the row
      places_rows           its columns say, with the cursor, where in the source a row is
      reads_stored          what is stored cannot be read without it
#}
{% macro _declared_settings() %}
    {% set by_inputs, by_batch = "its inputs' batches say what is new", "a row's version is its batch" %}
    {% set underived = {'changes': 'nothing is followed', 'extracts': 'nothing is followed'} %}
    {{ return(dict({
        'mode': {
            'about': '`changes` if each row is a change, `extracts` if the source sends the whole table each time, '
                ~ 'or `derived` for a model over other streams.',
            'default': 'changes', 'takes': 'mode',
        },
        'cursor': {
            'about': 'The columns by which new rows are found. A log needs a cursor, and a NULL fails the run.',
            'takes': 'columns', 'not_in': {'derived': by_inputs},
        },
        'version': {
            'about': 'The columns that say which state of a key is newer. By default, the cursor.',
            'takes': 'columns', 'not_in': {'extracts': by_batch, 'derived': by_batch},
        },
        'deleted': {'about': 'A boolean column that marks a delete. NULL is false.', 'takes': 'column', 'judges': true},
        'valid_from': {
            'about': 'A date or timestamp column that says when the row became true. Only a delete may have NULL.',
            'takes': 'column', 'judges': true, 'is_payload': true,
        },
        'lookback': {
            'about': 'How far below the checkpoint each run reads again, measured on the first cursor column.',
            'takes': 'distance', 'judges': true,
            'not_in': {'extracts': 'each extract is read once, whole', 'derived': by_inputs},
        },
        'batch_size': {
            'about': 'The number of rows in a batch. The rows of one position are never split.',
            'takes': 'count', 'not_in': {'extracts': 'each extract is one batch', 'derived': by_inputs},
        },
        'contiguous': {
            'about': 'Says that integer positions have no holes, so the rows after a hole wait.',
            'default': false, 'takes': 'flag', 'judges': true, 'not_in': {'derived': by_inputs},
        },
        'checks': {
            'about': 'Names with SQL conditions. A row is invalid if a condition is false.',
            'default': {}, 'takes': 'texts', 'judges': true,
            'give': "names with SQL predicates, such as {'not_negative': 'value >= 0'}",
        },
        'ignore_changes': {
            'about': 'Columns that are stored, but never count as a difference.',
            'takes': 'any_columns', 'judges': true,
        },
        'published_at': {
            'about': "A column with the publisher's own time. Its highest value dates an extract.",
            'takes': 'column', 'judges': true, 'not_in': {'derived': by_inputs},
        },
        'scope': {
            'about': 'The columns by which an extract covers only a part of the table.',
            'takes': 'columns', 'judges': true, 'is_payload': true,
            'not_in': {'changes': 'no row is deleted for being absent', 'derived': 'its proof gives the scope'},
        },
        'static': {
            'about': 'The inputs of a derived stream that never change, so that a proved run need not scan them.',
            'takes': 'names', 'not_in': underived,
        },
        'trust_on': {
            'about': "Has a derived stream use each written `on` without a proof. A wrong one leaves rows out of date.",
            'default': false, 'takes': 'flag', 'not_in': underived,
        },
        'on_hold': {
            'about': 'By default a derived stream has to `wait` while a stream above it is held. `go_on` lifts that.',
            'takes': 'on_hold', 'not_in': underived,
        },
        'gates': {
            'about': 'Gates, each with a threshold, true or false.', 'default': {}, 'takes': 'gates', 'judges': true,
        },
        'audit': {
            'about': 'How often the whole source is compared with what is stored. With false, it is never checked.',
            'default': '1 day', 'takes': 'period',
        },
        'transform_version': {
            'about': "The version of your logic, recorded with each batch. By default, a digest of its code.",
            'takes': 'label', 'judges': true, 'reads_stored': true,
        },
    }, **tidemark._declared('settings'))) }}
{% endmacro %}


{# The names of the settings that declare `property`. #}
{% macro _settings_with(property) %}
    {{ return(tidemark._declared_settings().items() | selectattr('1.' ~ property) | map('first') | list) }}
{% endmacro %}


{% macro _default_settings() %}
    {% set defaults = {} %}
    {% for name, setting in tidemark._declared_settings().items() %}
        {% do defaults.update({name: setting.get('default')}) %}
    {% endfor %}
    {{ return(defaults) }}
{% endmacro %}


{#
    What a mode means for the settings. pipeline/modes.sql has what it does.
      has_versions     a row brings its own version, and may come late. Otherwise its batch is its version
      follows          its rows are its query's over its inputs as they are now, which it may `follow`
#}
{% macro _mode_rules(mode) %}
    {{ return({
        'changes': {'has_versions': true, 'needs_cursor': true},
        'extracts': {'takes_manifest': true},
        'derived': {'follows': true},
    }[mode]) }}
{% endmacro %}


{% macro _own_settings(node) %}
    {{ return((node.config.get('meta') or {}).get('tidemark') or {}) }}
{% endmacro %}


{# Those of the `given` settings that are set and right. What is wrong with the others is added to `problems`. #}
{% macro _valid_settings(given, problems) %}
    {% set declared, valid = tidemark._declared_settings(), {} %}
    {% for name, value in given.items() %}
        {% if name not in declared %}
            {% set hint = ' Set it directly in config().' if name in ('unique_key', 'on_schema_change') else none %}
            {% do problems.append("'" ~ name ~ "' is not a setting." ~ (
                hint or tidemark._suggestion(name, declared) or ' Settings: ' ~ declared | join(', ') ~ '.'
            )) %}
        {% elif value is not none %}
            {% set expected = tidemark._expected_of_setting(declared[name], value) %}
            {% if expected %}
                {% do problems.append(name ~ ' is ' ~ tojson(value) ~ '. Give ' ~ expected ~ '.') %}
            {% else %}
                {% do valid.update({name: value}) %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {{ return(valid) }}
{% endmacro %}


{# What the `setting` should have been given, or none if `value` is of the right kind. #}
{% macro _expected_of_setting(setting, value) %}
    {% set is_text = value is string and value | trim != '' %}
    {% set is_list = value is sequence and value is not string and value is not mapping
        and not value | reject('string') | list %}
    {% set is_number = value is number and value is not boolean %}
    {% set is_interval = setting.takes in ('distance', 'interval', 'period') and tidemark._seconds(value) is not none %}

    {% set is_right, expected = {
        'mode': (value in ('changes', 'extracts', 'derived'), "'changes', 'extracts' or 'derived'"),
        'on_hold': (value in ('wait', 'go_on'), "'wait' or 'go_on'"),
        'column': (is_text, 'one column name'),
        'columns': (is_text or (is_list and value), 'a column name, or a list of them'),
        'any_columns': (is_text or is_list, 'a column name, or a list of them'),
        'names': (is_text or is_list, "the names of models, seeds or sources, such as ['rates', 'shop.regions']"),
        'distance': ((is_number and value >= 0) or is_interval, "a number of positions, or text such as '15 minutes'"),
        'interval': (is_interval, "a length of time such as '400 days', in seconds, minutes, hours, days or weeks"),
        'period': (is_interval or value is false, "a length of time such as '6 hours', or false"),
        'count': (is_number and value is integer and value > 0, 'a whole number of rows above 0'),
        'flag': (value is boolean, 'true or false'),
        'text': (is_text, 'text'),
        'texts': (value is mapping and not value.values() | reject('string') | list, 'names with texts'),
        'gates': (value is mapping, "gates with thresholds, such as {'max_bad_ratio': 0.1}"),
        'label': (is_text or is_number, 'text or a number'),
    }[setting.takes] %}
    {{ return(none if is_right and (not setting.check or setting.check(value)) else setting.give or expected) }}
{% endmacro %}
