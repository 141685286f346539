"""Models that store the record which a run gets of their own proof, in place of their rows."""

import json

from support.sources import Log

_PROBE = """
{% materialization probe, default %}
    {% set record = tidemark._literal(tidemark._json(tidemark._proof(model, sql))) %}
    {% do run_query('drop table if exists ' ~ this) %}
    {% call statement('main') %}create table {{ this }} as select {{ record }} as proof{% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
"""
ORDERS = "{{ tidemark.follow(ref('orders')) }}"
RATES = "{{ source('lookups', 'rates') }}"
PROBES = {
    "joined": """
        -- It's a comment, in {{ target.schema }}.
        with mine as (select * from {{ ref('staged') }})
        select mine.*, label, '{{ run_started_at }}' as at, '{{ invocation_id }}' as run, '--  {{ '{{' }}' as odd
        from mine left join {{ source('lookups', 'rates') }} as rates on rates.code = mine.value
    """,
    "paired": f"select a.id, a.value from {ORDERS} as a join {ORDERS} as b on a.value = b.version",
    "dated": f"""
        select orders.id, past.value as was
        from {ORDERS} as orders
        {{{{ tidemark.join_as_of(ref('past'), 'past', 'past.id = orders.id', "timestamp '2024-01-01'") }}}}
    """,
    "unlike": f"""
        select rates.ratio, count(*) as n
        from {ORDERS} as orders join {RATES} as rates on rates.ratio = orders.value group by 1
    """,
    "parsed": f"""
        select cast(id as integer) as number, count(*) as n from {ORDERS} as orders where id like '1%' group by 1
    """,
    "measured": f"select cast(length(id) as integer) as number, count(*) as n from {ORDERS} as orders group by 1",
    "labelled": f"""
        select rates.label, count(*) as n
        from {ORDERS} as orders join {RATES} as rates on rates.label = orders.id group by 1
    """,
}


def probe(project, name, sql):
    project.write(f"models/{name}.sql", "{{ config(materialized='probe') }}\n" + sql)


def add_probes(project):
    project.write("macros/probe.sql", _PROBE)
    project.sql("create table raw.rates (code bigint, label varchar, ratio double precision)")
    sources = [{"name": "lookups", "schema": "raw", "tables": [{"name": "rates"}]}]
    project.write("models/lookups.yml", {"sources": sources})
    project.write("models/staged.sql", f"{{{{ config(materialized='ephemeral') }}}} select * from {ORDERS} as orders")
    project.write("snapshots/past.sql", "{% snapshot past %}{{ tidemark.bitemporal(ref('orders')) }}{% endsnapshot %}")
    for name, sql in PROBES.items():
        probe(project, name, sql)
    return Log(project, "orders")


def record(project, name, schema="analytics"):
    return json.loads(project.value(f"select proof from {schema}.{name}"))


def scopes(project, name, schema="analytics"):
    return [call["scopes"] for call in record(project, name, schema)["calls"]]
