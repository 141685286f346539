{#
    The names of the streams in its schema that no model has any more, and whose journal has most of its columns.
    Only the catalog is read, since those may be another project's.
#}
{% macro _orphans_like(stream, columns) %}
    {% set owned, journals, orphans = tidemark._stream_names_beside(stream.table), {}, [] %}
    {% for ledger in tidemark._table_names(stream.table)
        if ledger.endswith('__batches') and ledger.removesuffix('__batches') | lower not in owned %}
        {% set name = ledger.removesuffix('__batches') %}
        {% do journals.update({name: stream.table.incorporate(path={'identifier': name ~ '__journal'})}) %}
    {% endfor %}

    {% set catalog = tidemark._catalog(journals.values() | list) if journals else {} %}
    {% for name, journal in journals.items() if journal.identifier in catalog %}
        {% set added = tidemark._column_changes(catalog[journal.identifier], columns).added %}
        {% do orphans.append(name) if 3 * added | length <= columns | length %}
    {% endfor %}
    {{ return(orphans | sort) }}
{% endmacro %}


{% macro _warn_of_orphans(stream, columns) %}
    {% set orphans = tidemark._orphans_like(stream, columns) %}
    {% do tidemark._warn(stream.subject, 'it starts with no history, beside the ledger of ' ~ orphans | join(' and of ')
        ~ ', which has much the same columns and belongs to no model. If it was renamed, set renamed_from: '
        ~ "'" ~ orphans[0] ~ "', run `tidemark reset " ~ stream.name ~ '`, and run it again.') if orphans %}
{% endmacro %}
