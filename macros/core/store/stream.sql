{#
    The stream: the record that every step takes. It is built here, and no step changes it.

    From the model's configuration:
      name, subject, node     as messages and dbt know the model
      settings, mode          meta.tidemark over the defaults
      problems                what is wrong with them, until _with_columns raises it
      relation                the model's own relation
      table                   where its rows are read and written: `relation`, or what will replace it
      journal, quarantine, ledger, saved_query, erased      the tables beside it
      relations               those of them that are public
      is_built                whether it was found stored, if it was opened
      is_query_saved          and whether `saved_query` was found too

    From _with_columns, each a column or a list of them:
      columns                 the model's, as they are stored
      key, cursor, version, scope, deleted, valid_from, published_at      by their settings. Only a log has a version
      truncates               by its setting
      partition, place        by its setting; and that with the cursor, which say where in the source a row is
      home                    the partition, if a key must stay in one since only the cursor orders its versions
      identity                the key and the version
      order                   what ranks a key's entries: the version, then the batch
      payload, content        the columns whose change is a change; and those with _tidemark_deleted and the
                              key's columns that can be spelled in several ways, and `home`
      row                     `columns` with _tidemark_deleted
      unsendable              those in which the source may say "not sent"
    and:
      layout                  the settings that give stored rows and positions their meaning, as JSON
      query                   what _query has found in the model's SQL; none until that is needed
#}
{% macro _stream(node, relation) %}
    {% set settings, problems = tidemark._settings(node) %}
    {% set name = tidemark._name_among(node, tidemark._stream_nodes()) %}

    {# First, since an adapter may refuse to even name such a relation. #}
    {% set longest = tidemark._engine().longest_name - '__quarantine' | length %}
    {% if tidemark._bytes(relation.identifier) | length > longest %}
        {% do tidemark._fail('model ' ~ name, "the name '" ~ relation.identifier ~ "' leaves no room for the suffix "
            ~ '__quarantine on this engine. Give it an alias of at most ' ~ longest ~ ' bytes.') %}
    {% endif %}

    {% set tables = {
        'table': tidemark._beside(relation),
        'journal': tidemark._beside(relation, '__journal'),
        'quarantine': tidemark._beside(relation, '__quarantine'),
        'ledger': tidemark._beside(relation, '__batches'),
    } %}
    {{ return(dict(
        tables,
        name=name,
        subject='model ' ~ name,
        node=node,
        settings=settings,
        mode=settings.mode,
        problems=problems,
        relation=tables.table,
        saved_query=tidemark._beside(relation, '__query', prefix='_'),
        erased=tidemark._beside(relation, '__erased', prefix='_'),
        relations=tables.values() | list,
        is_built=false,
        is_query_saved=false,
        query=none
    )) }}
{% endmacro %}


{# The stream with each of `columns` in its role. Raises whatever is wrong with the settings or the `query`. #}
{% macro _with_columns(stream, columns, query=none) %}
    {% set settings, roles = stream.settings, {} %}
    {% set problems = stream.problems + (query.problems if query else []) %}
    {% for setting in [
        'unique_key', 'cursor', 'version', 'scope', 'deleted', 'valid_from', 'published_at', 'ignore_changes',
        'partition', 'truncates',
    ] %}
        {% do roles.update({setting: tidemark._named_columns(setting, settings[setting], columns, problems)}) %}
    {% endfor %}
    {% set key, cursor = roles.unique_key, roles.cursor %}
    {% set version = (roles.version or cursor) if tidemark._mode_rules(stream.mode).has_versions else [] %}
    {% do tidemark._fail_on(stream.subject, problems + tidemark._problems_of_roles(stream, columns, roles)) %}

    {# `deleted` is compared as _tidemark_deleted, in which NULL is false. #}
    {% set home = [] if roles.version else roles.partition %}
    {% set uncompared = key + roles.partition + cursor + version + roles.deleted + roles.published_at
        + roles.ignore_changes + roles.truncates %}
    {% set payload = [] %}
    {% for column in columns
        if column not in uncompared and not column.is_absent and not column.name.startswith('_tidemark_') %}
        {% do payload.append(column) %}
    {% endfor %}
    {% set partition_names = roles.partition | map(attribute='name') | map('lower') | list %}
    {% for column in key + version + roles.partition + cursor + roles.scope %}
        {% do tidemark._planned_names().update({column.name: true}) %}
    {% endfor %}
    {% for call in (query.follows if query else []) %}
        {% do tidemark._planned_names().update(call.groups) %}
    {% endfor %}
    {% set deleted_flag = tidemark._column('_tidemark_deleted', 'boolean') %}

    {{ return(dict(
        stream,
        columns=columns,
        key=key,
        cursor=cursor,
        partition=roles.partition,
        place=roles.partition + cursor,
        home=home,
        version=version,
        scope=roles.scope,
        deleted=tidemark._first(roles.deleted),
        truncates=tidemark._first(roles.truncates),
        valid_from=tidemark._first(roles.valid_from),
        published_at=tidemark._first(roles.published_at),
        identity=key + version | reject('in', key) | list,
        order=version + [tidemark._column('_tidemark_batch', 'integer')],
        payload=payload,
        content=payload + [deleted_flag] + tidemark._loosely_matched(key) + home,
        row=columns + [deleted_flag],
        unsendable=tidemark._unsendable(settings.unavailable, payload + roles.ignore_changes),
        layout=tidemark._json(dict({
            'mode': stream.mode,
            'unique_key': key | map(attribute='name') | map('lower') | sort,
            'cursor': cursor | map(attribute='name') | map('lower') | list,
            'version': version | map(attribute='name') | map('lower') | list,
        }, **({'partition': partition_names} if partition_names else {}))),
        query=query
    )) }}
{% endmacro %}
