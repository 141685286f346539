{#
    The stream: the record that every step takes. It is built here, and no step changes it.

    From the model's configuration:
      name, subject, node     as messages and dbt know the model
      settings, mode          meta.tidemark, over the project's defaults and then the package's
      roles                   by name, what the settings that name columns declare of those
      logic                   its version (see logic.sql), whatever transform_version says
      problems                what is wrong with them, until _with_columns raises it
      relation                the model's own relation
      table                   where its live rows are read and written: `relation`, or what will replace it
      tombstones              the same for its deleted keys. See states.sql
      journal, quarantine, ledger, saved_query, audits      the tables beside it. _table gives those of the features
      relations               those of them that are public
      is_built                whether it was found stored, if it was opened
      is_query_saved, has_audits      and whether `saved_query` and `audits` were found too
      listed                  what _survey found at the start of the run, if the stream is settled (see settled.sql)

    From _with_columns, each a column or a list of them:
      columns                 the model's, as they are stored
      key, version            by their settings. Only a log has a version
      cursor, deleted and so on       by each other setting that names columns
      dividers, place         the columns that divide the source into parts; and those with the cursor, which say
                              where in the source a row is
      identity                the key and the version
      order                   what ranks a key's entries: the version, then the batch
      payload, content        the columns whose change is a change; and those with _tidemark_deleted and the
                              key's columns that can be spelled in several ways
      row                     `columns` with _tidemark_deleted
    and:
      layout                  the settings that give stored rows and positions their meaning, as JSON
      query                   what _query has found in the model's SQL; none until that is needed

    A feature may change these, and add its own:
      positions               see positions.sql
      home                    the columns of `place` that a key must not leave
      flags                   the boolean columns that make a row a delete
      required                by a column's name, a condition that it is missing from a row
      checks                  by name, a condition that a valid row meets
      inherited, placeholder  the columns in which a row may take an earlier one's value, and the text that says so
      former_name, former_names       what the stream was called before, and its columns by their names in lower case
#}
{% macro _stream(node, relation) %}
    {% set settings, problems = tidemark._settings(node) %}
    {% set logic, roles = tidemark._version_of_logic(node), {} %}
    {% set version = logic if settings.transform_version is none else settings.transform_version | string %}
    {% for name, setting in tidemark._declared_settings().items() if 'column' in setting.takes %}
        {% set facts = setting.items() | selectattr(0, 'in', ['takes', 'is_payload', 'places_rows']) %}
        {% do roles.update({name: dict(facts)}) %}
    {% endfor %}
    {{ return(dict(
        tidemark._placed_stream(node, relation),
        settings=dict(settings, transform_version=version),
        mode=settings.mode,
        roles=roles,
        logic=logic,
        problems=problems
    )) }}
{% endmacro %}


{# Its name and its tables, for which no setting is needed. #}
{% macro _placed_stream(node, relation) %}
    {% set name = tidemark._name_among(node, tidemark._stream_nodes()) %}

    {# First, since an adapter may refuse to even name such a relation. #}
    {% set longest = tidemark._engine().longest_name - '__quarantine' | length %}
    {% if tidemark._bytes(relation.identifier) | length > longest %}
        {% do tidemark._fail('model ' ~ name, "the name '" ~ relation.identifier ~ "' leaves no room for the suffix "
            ~ '__quarantine on this engine. Give it an alias of at most ' ~ longest ~ ' bytes.') %}
    {% endif %}

    {% set tables = {
        'table': tidemark._beside(relation),
        'tombstones': tidemark._beside(relation, '__tombstones'),
        'journal': tidemark._beside(relation, '__journal'),
        'quarantine': tidemark._beside(relation, '__quarantine'),
        'ledger': tidemark._beside(relation, '__batches'),
    } %}
    {{ return(dict(
        tables,
        name=name,
        subject='model ' ~ name,
        node=node,
        relation=tables.table,
        saved_query=tidemark._beside(relation, '__query', prefix='_'),
        audits=tidemark._beside(relation, '__audit', prefix='_'),
        relations=tables.values() | list,
        is_built=false,
        is_query_saved=false,
        has_audits=false,
        listed={},
        query=none
    )) }}
{% endmacro %}


{# The stream with each of `columns` in its role. Raises whatever is wrong with the settings or the `query`. #}
{% macro _with_columns(stream, columns, query=none) %}
    {% set settings, problems = stream.settings, stream.problems + (query.problems if query else []) %}
    {% set key = tidemark._named_columns('unique_key', settings.unique_key, columns, problems) %}
    {% set roles, fields, uncompared, dividing = {'unique_key': key}, {}, key | list, {} %}
    {% for name, setting in stream.roles.items() %}
        {% set named = tidemark._named_columns(name, settings[name], columns, problems) if settings[name] else [] %}
        {% do roles.update({name: named}) %}
        {% do fields.update({name: (named or [none])[0] if setting.takes == 'column' else named}) %}
        {% do uncompared.extend(named) if not setting.is_payload %}
        {% do dividing.update({name: named}) if setting.places_rows and named %}
    {% endfor %}
    {% set version = (roles.version or roles.cursor) if tidemark._mode_rules(stream.mode).has_versions else [] %}
    {% set identity = key + version | reject('in', key) | list %}
    {% set dividers = dividing.values() | sum(start=[]) %}

    {# `deleted` is compared as _tidemark_deleted, in which NULL is false. #}
    {% set deleted_flag, payload, required = tidemark._column('_tidemark_deleted', 'boolean'), [], {} %}
    {% for column in columns
        if column not in uncompared and not column.is_absent and not column.name.startswith('_tidemark_') %}
        {% do payload.append(column) %}
    {% endfor %}
    {% for column in identity %}
        {% do required.update({column.name: column.sql ~ ' is null'}) %}
    {% endfor %}
    {% for column in identity + dividers + roles.cursor + roles.scope %}
        {% do tidemark._planned_names().update({column.name: true}) %}
    {% endfor %}

    {% set bound = tidemark._through('bind', dict(
        dict(stream, **fields),
        columns=columns,
        key=key,
        version=version,
        dividers=dividers,
        place=dividers + roles.cursor,
        identity=identity,
        order=version + [tidemark._column('_tidemark_batch', 'integer')],
        payload=payload,
        content=payload + [deleted_flag] + tidemark._loosely_matched(key),
        row=columns + [deleted_flag],
        layout=tidemark._layout(stream.mode, dict({'unique_key': key, 'cursor': roles.cursor, 'version': version},
            **dividing)),
        query=query,
        problems=problems + ([] if query and query.is_checked else tidemark._problems_of_roles(stream, columns, roles)),
        positions=tidemark._one_position(),
        home=[],
        flags=roles.deleted,
        required=required,
        checks=settings.checks,
        inherited=[],
        placeholder=none,
        former_name=none,
        former_names={}
    )) %}
    {% do tidemark._fail_on(stream.subject, tidemark._blaming_defaults(stream.node, bound.problems))
        if bound.problems %}
    {{ return(bound) }}
{% endmacro %}


{# The order of a key's columns is no part of it. #}
{% macro _layout(mode, columns_by_setting) %}
    {% set layout = {'mode': mode} %}
    {% for name, columns in columns_by_setting.items() %}
        {% set names = columns | map(attribute='name') | map('lower') | list %}
        {% do layout.update({name: names | sort if name == 'unique_key' else names}) %}
    {% endfor %}
    {{ return(tidemark._json(layout)) }}
{% endmacro %}
