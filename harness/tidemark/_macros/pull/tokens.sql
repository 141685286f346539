{#
    Where a tenant's next round starts: its `token`, or none and `why` it is a full enumeration. A token only holds
    for the settings under which it was issued, of which `fingerprint` is the digest.
#}
{% macro _pull_position(into, tenant, fingerprint) %}
    {% set stored = tidemark._pull_stored_token(tidemark._pull_target(into, tenant)) %}
    {% if not stored %}
        {{ return({'revision': 0, 'token': none, 'why': 'first'}) }}
    {% elif stored.fingerprint != fingerprint %}
        {{ return({'revision': stored.revision, 'token': none, 'why': 'scope_changed'}) }}
    {% endif %}
    {{ return({'revision': stored.revision, 'token': stored.token, 'why': none}) }}
{% endmacro %}


{# A token that has outlived its table stands for rows that are gone. #}
{% macro _pull_stored_token(pull) %}
    {% if not pull.exists or not pull.has_tokens %}
        {{ return(none) }}
    {% endif %}
    {{ return(tidemark._row('select revision, token, fingerprint from ' ~ pull.tokens ~ ' where ' ~ pull.of_tenant)) }}
{% endmacro %}


{#
    Moves the token on, in the transaction that will store the round's rows. Returns false, and changes nothing, if
    another pull has moved it since this one started from `revision`.
#}
{% macro _pull_advance(into, tenant, revision, token, fingerprint) %}
    {% set pull = tidemark._pull_target(into, tenant) %}
    {% if (tidemark._pull_stored_token(pull) or {'revision': 0}).revision != revision %}
        {{ return(false) }}
    {% endif %}

    {% set format = tidemark._pull_format().tokens %}
    {% if pull.has_tokens %}
        {% do tidemark._execute('delete from ' ~ pull.tokens ~ ' where true') if not pull.exists %}
    {% else %}
        {% do tidemark._land_create_schema(pull.table) %}
        {% do tidemark._create_table(pull.tokens, format) %}
    {% endif %}
    {% set tokens = tidemark._load_target(pull, 'tokens') %}
    {% do tidemark._execute('delete from ' ~ tokens ~ ' where ' ~ pull.of_tenant) %}
    {% do tidemark._insert_rows(tokens, format, [{
        'tenant': tenant,
        'revision': revision + 1,
        'token': token,
        'fingerprint': fingerprint,
        'pulled_at': tidemark._land_now(),
    }]) %}
    {{ return(true) }}
{% endmacro %}
