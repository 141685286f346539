{#
    The table of the engine that dbt is running on. It is made once for each node. On dbt 1 it is then the variable
    _tidemark_engine, which the macros that run hundreds of times for a model read first.
#}
{% macro _engine() %}
    {% if _tidemark_engine %}
        {{ return(_tidemark_engine) }}
    {% endif %}
    {% set memory = tidemark._memory() %}
    {% if '_tidemark_engine' not in memory %}
        {% set engine = dict(tidemark._contract(), **adapter.dispatch('_engine', 'tidemark')()) %}
        {# An error while dbt parses would stop every model of the project. This way only what uses Tidemark fails. #}
        {% do tidemark._refuse_engine(engine) if execute and tidemark._obstacle_to_using(engine) %}
        {% do memory.update({'_tidemark_engine': engine}) %}
    {% endif %}
    {{ return(memory['_tidemark_engine']) }}
{% endmacro %}


{% macro _obstacle_to_using(engine) %}
    {{ return(
        'adapter' if engine.name != adapter.type() or engine.unfit_service
        else 'dbt' if dbt_version >= '2' and engine.commit.holds_locks
        else 'preview' if engine.is_preview and var('tidemark_preview', false) | string | lower != 'true' else none
    ) }}
{% endmacro %}


{% macro _refuse_engine(engine) %}
    {% do tidemark._fail(none, {
        'adapter': (engine.unfit_service or "the adapter '" ~ adapter.type() ~ "'")
            ~ ' is not supported. Use one of: duckdb on a local file or a DuckLake, postgres, spark, trino; or as a '
            ~ "preview, bigquery or snowflake. To add another, see docs/engines/adding.md in Tidemark's package.",
        'dbt': 'on ' ~ engine.name ~ ' a batch needs a transaction that stays open between statements, which dbt 2 '
            ~ 'does not keep. Use dbt-core 1.11 or 1.12.',
        'preview': engine.name ~ ' is a preview: its commit has never run on the real service. Run `tidemark '
            ~ 'conformance` on your account first. If that passes, set `vars: {tidemark_preview: true}` in '
            ~ 'dbt_project.yml.',
    }[tidemark._obstacle_to_using(engine)]) %}
{% endmacro %}


{# Whether _engine would give a table, and no error. #}
{% macro _has_engine() %}
    {{ return(not tidemark._obstacle_to_using(adapter.dispatch('_engine', 'tidemark')())) }}
{% endmacro %}


{% macro default___engine() %}
    {{ return({'types': {}, 'time_text': {}}) }}
{% endmacro %}


{# The engine's fragment `name`, with these arguments put in. #}
{% macro _sql(name) %}
    {% set fragment = (_tidemark_engine or tidemark._engine())[name] %}
    {{ return(
        '' if not fragment else tidemark._fill(fragment, varargs) if fragment is string else fragment(*varargs)
    ) }}
{% endmacro %}
