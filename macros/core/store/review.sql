{# Warnings of what a query may do that no run could tell from right. Each comes once for a version of the model. #}

{% macro _review_log_query(stream) %}
    {% set words = tidemark._combines_rows(stream.node) if stream.query.scans else none %}
    {% if words %}
        {% do tidemark._warn(stream.subject, 'its query has `' ~ words ~ '`, but in_window shows it one window of the '
            ~ 'source at a time, so a total or a rank covers only that window. Select the rows as they are, and group '
            ~ 'them in a derived stream. If it only combines rows of one position, or of another table, '
            ~ 'it is right as it is.') %}
    {% endif %}
    {% set code = modules.re.sub("(?s)--[^\\n]*|/[*].*?[*]/", ' ', stream.query.sql) %}
    {% if stream.place == stream.cursor and tidemark._parents(stream.node) | length > (2 if stream.query.bounds else 1)
        and modules.re.search('(?i)\\bunion\\b[^\']*?\\bselect\\b', code) %}
        {% do tidemark._warn(stream.subject, 'its query has a `union` and several sources, but one cursor, so the rows '
            ~ "of a source that is behind the others are never read. Select each one's name as a column, and give that "
            ~ "as the setting `partition`, and as in_window's. If the sources share one sequence, it is right as it is."
        ) %}
    {% endif %}
    {% set like_a_partition = '(?i)(^|_)(partition|part|shard)(_?(id|no|num|number))?$' %}
    {% for column in stream.cursor[:-1] if modules.re.search(like_a_partition, column.name) %}
        {% do tidemark._warn(stream.subject, 'its cursor has ' ~ column.name ~ ', which looks like a partition. '
            ~ 'A cursor has one order, so once it has reached the highest, new rows in the others are never read. '
            ~ "Move it to the setting `partition`, and to in_window's.") %}
    {% endfor %}
    {% for parent in tidemark._parents(stream.node) if parent.config.materialized == 'incremental_versioned' %}
        {% do tidemark._warn(stream.subject, 'it reads the stream ' ~ parent.name ~ ' by a cursor, and so will miss '
            ~ "its retractions, resyncs and rebuilds. Set mode to 'derived', and read it through tidemark.follow.") %}
    {% endfor %}
{% endmacro %}


{# The first words in the model's code by which a row of its result may depend on several of the source's; or none. #}
{% macro _combines_rows(node) %}
    {% set code = modules.re.sub("(?s){#.*?#}|--[^\\n]*|/[*].*?[*]/", ' ', tidemark._logic(node) | join('\n')) %}
    {% set found = modules.re.search('(?i)\\b(group\\s+by|over\\s*[(]|window\\s+\\w+\\s+as|distinct\\s+on)', code) %}
    {{ return(found.group(1) | lower if found else none) }}
{% endmacro %}


{# A cast in a view or table above leaves no marker in this query, but its column of problems shows there. #}
{% macro _review_casts_above(stream) %}
    {% for parent in tidemark._parents(stream.node) if parent.resource_type == 'model' %}
        {% for column in tidemark._problem_columns(tidemark._columns_of(tidemark._relation_of(parent)))
            if not tidemark._find_column(stream.query.returned, column.name) %}
            {% do tidemark._warn(stream.subject, parent.name ~ ' reports bad values in the column ' ~ column.name
                ~ ', which this query leaves out, so they would be stored as NULL. Select that column too.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
