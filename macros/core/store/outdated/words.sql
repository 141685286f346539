{# Sentences on one `cause` for which keys were `found` out of date. The first has the count. #}
{% macro _outdated_in_words(stream, row) %}
    {% set why = {
        'invalid': 'a newer change is invalid',
        'bad_row': 'the newest row for it is invalid, or has a rival',
        'withheld': 'an extract with unreadable rows lacked it, and could delete nothing',
        'tied': 'a later change has the same version',
        'rewritten': 'its row was read again with other values',
        'unranked': 'a newer change is in conflict',
        'moved': 'it came in a second partition',
        'came_back': 'it came back after its delete with a lower version',
    }[row.cause] %}
    {{ return(
        tidemark._count(row.found, 'key') ~ (' is out of date, as ' if row.found == 1 else ' are out of date, each as ')
        ~ why ~ '. ' ~ tidemark._cure(stream, row.cause, row.part)
    ) }}
{% endmacro %}


{# What ends a `cause`. `part` is a partition that it was found in. #}
{% macro _cure(stream, cause, part=none) %}
    {% set signed = ' ' ~ stream.name ~ ' --by WHO --note WHY`' %}
    {% set replay = '`tidemark replay' ~ signed %}
    {% set then_migrate = ', then run `tidemark migrate' ~ signed ~ ' and ' ~ replay ~ '.' %}
    {% set tied = stream.version + stream.cursor | reject('in', stream.version) | list %}
    {{ return({
        'invalid': 'Mend the row or the model, and run ' ~ replay ~ '.',
        'bad_row': 'Mend its input or the model.' if tidemark._mode_rules(stream.mode).follows
            else 'A good extract ends this; or mend the model, and run ' ~ replay ~ '.',
        'withheld': 'An extract that can be read whole ends this.',
        'tied': 'Add the cursor to version, as in ' ~ tidemark._version_setting(tied) ~ then_migrate,
        'rewritten': 'If a column changes by itself, list it under ignore_changes and run ' ~ replay ~ '. To take the '
            ~ 'new values, run `dbt run --full-refresh --select ' ~ tidemark._selector(stream.node) ~ '`.',
        'unranked': "Once version tells all of a key's changes apart, run " ~ replay ~ '.',
        'moved': 'Offsets in partition ' ~ tidemark._shown(part) ~ " have no order against those in the key's own. "
            ~ 'Set version to a column that orders its changes' ~ then_migrate,
        'came_back': 'If versions start over, let the last row win with ' ~ tidemark._version_setting(stream.cursor)
            ~ then_migrate,
    }[cause]) }}
{% endmacro %}


{% macro _version_setting(columns) %}
    {{ return("'version': ['" ~ columns | map(attribute='name') | join("', '") ~ "']") }}
{% endmacro %}
