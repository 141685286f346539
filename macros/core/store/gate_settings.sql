{# In the order in which they are tried. Each is on by default in its `modes`. #}
{% macro _gates() %}
    {{ return({
        'rewound': {'reason': 'rewound', 'default': true, 'modes': ['changes', 'extracts']},
        'gap': {'reason': 'gap', 'default': true, 'modes': ['changes']},
        'backwards': {'reason': 'restated', 'default': true, 'modes': ['extracts']},
        'min_row_ratio': {'reason': 'truncated', 'default': 0.98, 'modes': ['extracts']},
        'max_bad_ratio': {'reason': 'bad_rows', 'default': 0.05, 'modes': ['changes', 'extracts']},
        'max_reversal_ratio': {'reason': 'restated', 'default': 0.6, 'modes': ['extracts']},
        'max_delete_ratio': {'reason': 'mass_delete', 'default': 0.25, 'modes': ['extracts']},
        'max_volume_ratio': {'reason': 'volume', 'default': 20, 'modes': ['extracts']},
        'max_stale_ratio': {'reason': 'stale', 'default': 0, 'modes': []},
    }) }}
{% endmacro %}


{# Each gate's threshold, true where it takes none, or false where it is off; and `reversal_days`. #}
{% macro _gate_settings(settings, problems) %}
    {% set gates = tidemark._gates() %}
    {% set thresholds = {'reversal_days': 90} %}
    {% for name, gate in gates.items() %}
        {% do thresholds.update({name: gate.default if settings.mode in gate.modes else false}) %}
    {% endfor %}
    {% do tidemark._override_gates(thresholds, gates, settings, problems) if settings.gates %}
    {% if settings.contiguous and 'gap' not in settings.gates %}
        {% do thresholds.update({'gap': true}) %}
    {% endif %}
    {{ return(thresholds) }}
{% endmacro %}


{% macro _override_gates(thresholds, gates, settings, problems) %}
    {% for name, value in settings.gates.items() %}
        {% set is_number = value is number and value is not boolean %}
        {% set wrong = 'gates.' ~ name ~ ' is ' ~ tojson(value) ~ '. Give ' %}
        {% if name not in thresholds %}
            {% set by_reason = [] %}
            {% for other, gate in gates.items() if gate.reason == name %}
                {% do by_reason.append(other) %}
            {% endfor %}
            {% do problems.append("'" ~ name ~ "' is not a gate." ~ (
                " Did you mean '" ~ by_reason[-1] ~ "'?" if by_reason
                else tidemark._suggestion(name, thresholds) or ' Gates: ' ~ thresholds | join(', ') ~ '.'
            )) %}
        {% elif name == 'reversal_days' and not (is_number and value is integer and value > 0) %}
            {% do problems.append(wrong ~ 'a whole number of days above 0.') %}
        {% elif value is boolean %}
            {% do thresholds.update({name: value and gates[name].default}) %}
        {% elif name in ('rewound', 'gap', 'backwards') %}
            {% do problems.append(wrong ~ 'true or false.') %}
        {% elif name == 'max_volume_ratio' and not (is_number and value > 0) %}
            {% do problems.append(wrong ~ 'a number above 0, true or false.') %}
        {% elif name not in ('max_volume_ratio', 'reversal_days') and not (is_number and 0 <= value <= 1) %}
            {% do problems.append(wrong ~ 'a share from 0 to 1, true or false.') %}
        {% else %}
            {% do thresholds.update({name: value}) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
