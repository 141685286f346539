{# What `pull` keeps beside a landed table. Their columns are a stored format: only ever add to them. #}

{% macro _pull_format() %}
    {{ return({
        'tokens': {
            'tenant': 'text',
            'revision': 'integer',
            'token': 'text',
            'fingerprint': 'text',
            'pulled_at': 'timestamp',
        },
        'failed': {
            'failure': 'integer',
            'tenant': 'text',
            'source': 'text',
            'file_name': 'text',
            'sha256': 'text',
            'state': 'text',
            'error_class': 'text',
            'error': 'text',
            'attempts': 'integer',
            'first_failed_at': 'timestamp',
            'last_failed_at': 'timestamp',
            'ended_at': 'timestamp',
            '_tidemark_load': 'integer',
            'connector': 'text',
        },
    }) }}
{% endmacro %}


{# Locks the table named by `into`. Returns what _land_target does, with these relations and the tenant's condition. #}
{% macro _pull_target(into, tenant) %}
    {% set landing = tidemark._land_target(into) %}
    {% if landing.refusal %}
        {% do tidemark._fail(none, landing.refusal) %}
    {% endif %}
    {% set tokens, failed = tidemark._beside(landing.table, '__tokens'), tidemark._beside(landing.table, '__failed') %}
    {% set catalog = tidemark._catalog([tokens, failed]) %}
    {{ return(dict(
        landing,
        tokens=tokens,
        failed=failed,
        has_tokens=tokens.identifier in catalog,
        has_failed=failed.identifier in catalog,
        tenant=tenant,
        of_tenant=tidemark._land_is_of(tenant)
    )) }}
{% endmacro %}
