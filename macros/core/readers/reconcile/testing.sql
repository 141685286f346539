{# The stream that a generic test is on, held still until the test ends; none where there is nothing to test. #}
{% macro _stream_under_test(relation) %}
    {% do tidemark._skip_static_analysis() %}
    {% if not execute or tidemark._reads_a_sample() %}
        {{ return(none) }}
    {% elif relation is string %}
        {% do tidemark._fail(
            'test ' ~ model.name, 'it checks the whole stream, so it takes no `where` config. Remove that.'
        ) %}
    {% endif %}
    {% set stream = tidemark._open_stream(relation, optional=not tidemark._is_being_tested()) %}
    {{ return(stream if stream.is_built else none) }}
{% endmacro %}


{% macro _is_being_tested() %}
    {{ return(flags.WHICH in ('test', 'build', 'retry')) }}
{% endmacro %}


{% macro _nothing_to_test() -%}
    select problem from (select 1 as problem) as one_row where false
{%- endmacro %}
