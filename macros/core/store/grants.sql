{#
    A model's `grants` apply in full to its own table. On the tables beside it they give only the right to read, since
    whoever can write there can move the checkpoint or bring an erased key back.
#}

{% macro _apply_grants(stream) %}
    {% set grants, tables = config.get('grants'), tidemark._tables(stream) %}
    {% do apply_grants(stream.table, grants, should_revoke=true) %}
    {% set catalog = tidemark._catalog(tables) %}
    {% for table in tables if table.identifier in catalog and table.identifier != stream.table.identifier %}
        {% do tidemark._grant_reading(table, [grants]) %}
    {% endfor %}
{% endmacro %}


{# Lets those read `table` who may read under any of these `grants` settings, and takes every other right back. #}
{% macro _grant_reading(table, settings) %}
    {% set privileges, readers = tidemark._engine().reading_privileges, [] %}
    {% for grants in settings if grants %}
        {% for privilege, grantees in grants.items() if privilege | lower in privileges | map('lower') | list %}
            {% do readers.extend([grantees] if grantees is string else grantees) %}
        {% endfor %}
    {% endfor %}
    {% do tidemark._send() %}
    {% do apply_grants(table, {privileges[0]: readers | unique(case_sensitive=true) | list}, should_revoke=true)
        if settings | select | list %}
{% endmacro %}
