"""Has dbt 1 commit as dbt 2 does."""

ENGINE = """
    {% macro duckdb___engine() %}
        {{ return(dict(tidemark.duckdb___engine(), unfit_setting=false, **tidemark._duckdb_in_calls())) }}
    {% endmacro %}
"""


def commit_by_script(project):
    output = project.engine.profile() | {"schema": "analytics", "disable_transactions": True}
    project.write("profiles.yml", {"user": {"target": "test", "outputs": {"test": output}}})
    project.write("macros/engine.sql", ENGINE)


def is_script(sql):
    return sql.startswith("begin;")


def scripts_of(statements):
    return [number for number, sql in enumerate(statements) if is_script(sql)]
