"""A join that follows two streams, and a log with many partitions. Each figure is the model's own time."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from benchmarks.bench import BATCH, LARGE, SMALL, Bench
from benchmarks.measuring import Cost, median
from benchmarks.projects import DbtProject
from benchmarks.results import Comparison, Result
from benchmarks.suites.postgres import SETTINGS
from benchmarks.workload import Log, check, opened

_CHANGED_ORDERS, _CHANGED_CUSTOMERS, _ORDERS_A_CUSTOMER = 1000, 100, 20
_INPUT = """
{{{{ config(materialized='incremental_versioned', unique_key='{key}', meta={{'tidemark': {{'cursor': 'seq'}}}}) }}}}
select * from raw.{name} where {{{{ tidemark.in_window('seq') }}}}
"""
_JOIN = """
select orders.order_id, orders.customer_id, orders.status, orders.amount, customers.name, customers.region
from {orders} as orders
left join {customers} as customers on orders.customer_id = customers.customer_id
"""
_DERIVED = """
{{ config(materialized='incremental_versioned', unique_key='order_id', meta={'tidemark': {'mode': 'derived'}}) }}
""" + _JOIN.format(
    orders="{{ tidemark.follow(ref('orders')) }}",
    customers="{{ tidemark.follow(ref('customers')) }}",
)
_TABLE = "{{ config(materialized='table') }}" + _JOIN.format(
    orders="{{ ref('orders') }}", customers="{{ ref('customers') }}"
)
_PARTITIONED = """
{{ config(materialized='incremental_versioned', unique_key='id',
    meta={'tidemark': {'partition': 'part', 'cursor': 'offs', 'version': 'version', 'deleted': 'deleted'}}) }}
select * from raw.topic where {{ tidemark.in_window('offs', partition='part') }}
"""
_CHECKSUM = "count(*), sum(amount * (order_id % 97)), sum(length(name || region || status) * (order_id % 89))"


class _Mart:
    """Orders, their customers, and the join of the two. Changes are scattered over all keys."""

    def __init__(
        self, project: DbtProject, cursor: Callable[[], AbstractContextManager[Any]], orders: int, proved: bool = True
    ) -> None:
        self.project, self.cursor = project, cursor
        self.keys = {"orders": orders, "customers": orders // _ORDERS_A_CUSTOMER}
        self.last_seq = dict.fromkeys(self.keys, 0)
        project.add_model("orders", _INPUT.format(name="orders", key="order_id"))
        project.add_model("customers", _INPUT.format(name="customers", key="customer_id"))
        project.add_model("derived", _DERIVED)
        project.add_model("rebuilt", _TABLE)
        with cursor() as connection:
            connection.execute("""
                create schema raw;
                create table raw.orders (
                    seq bigint, order_id bigint, customer_id bigint, status varchar, amount decimal(12, 2)
                );
                create table raw.customers (seq bigint, customer_id bigint, name varchar, region varchar)
            """)
        self._append(self.keys, "seq")
        project.dbt("run", "--select", "orders", "customers")
        if proved:
            project.tidemark("prove", "--select", "derived")
        project.dbt("run", "--select", "derived")
        self.way = "narrow" if proved else "whole"

    def _append(self, counts: dict[str, int], key: str) -> None:
        customer = f"seq * 69621 % 2147483647 % {self.keys['customers']} + 1"
        values = {
            "orders": f"{customer}, case seq % 2 when 0 then 'open' else 'shipped' end, seq * 31 % 100000 / 100.0",
            "customers": "'customer ' || cast(seq as varchar), 'region ' || cast(seq * 7 % 23 as varchar)",
        }
        with self.cursor() as connection:
            for name, rows in counts.items():
                first, self.last_seq[name] = self.last_seq[name] + 1, self.last_seq[name] + rows
                connection.execute(f"""
                    insert into raw.{name} select seq, {key.format(keys=self.keys[name])}, {values[name]}
                    from generate_series(cast({first} as bigint), {self.last_seq[name]}) as positions (seq)
                """)

    def follow_changes(self, orders: int = _CHANGED_ORDERS, customers: int = _CHANGED_CUSTOMERS) -> Cost:
        self._append({"orders": orders, "customers": customers}, "seq * 48271 % {keys} + 1")
        self.project.dbt("run", "--select", "orders", "customers")
        return self.project.model_time("derived")

    def check(self) -> None:
        newest = "(select * from raw.{0} where seq in (select max(seq) from raw.{0} group by {1}))".format
        whole = _JOIN.format(orders=newest("orders", "order_id"), customers=newest("customers", "customer_id"))
        with self.cursor() as connection:
            connection.execute(f"select {_CHECKSUM} from ({whole}) as whole")
            expected = connection.fetchall()
            connection.execute(f"select {_CHECKSUM} from main.derived")
            if (actual := connection.fetchall()) != expected:
                raise AssertionError(f"the join is wrong: {actual} where the logs give {expected}")
            connection.execute("select explanation from main.derived__batches order by batch desc limit 1")
            if not (way := connection.fetchone()[0]).startswith(self.way):
                raise AssertionError(f"the last run was {way}")


def _against_a_table(bench: Bench, size: int, proved: bool = True, **changes: int) -> tuple[Cost, Cost]:
    project = bench.project(f"mart_{size}", None)
    mart = _Mart(project, partial(opened, project.database), bench.scaled(size), proved)
    turns = [(mart.follow_changes(**changes), project.model_time("rebuilt")) for _ in range(bench.repeats)]
    mart.check()
    ours, theirs = map(median, zip(*turns, strict=True))
    return ours, theirs


def join(bench: Bench) -> Iterator[Result]:
    costs = _against_a_table(bench, LARGE)
    yield Comparison("A proved join over 20M orders, own time", "Rebuilding it as a table", 0.2, *costs)


def join_break_even(bench: Bench) -> Iterator[Result]:
    """The size at which the ratio passes 1 is where a proved run begins to beat a table."""
    for orders in (SMALL // 4, SMALL, 2 * SMALL):
        measure = f"A proved join over {orders / 1e6:g}M orders, own time"
        yield Comparison(measure, "Rebuilding it as a table", None, *_against_a_table(bench, orders))


def unproved_join(bench: Bench) -> Iterator[Result]:
    costs = _against_a_table(bench, LARGE, proved=False, orders=bench.scaled(LARGE) // 100, customers=0)
    yield Comparison("An unproved join over 20M orders, 1% changed, own time", "A table", 2.0, *costs)


def join_on_postgres(bench: Bench) -> Iterator[Result]:
    from support.engines import Postgres
    from support.postgres import find_binaries, running_server

    marts = []
    with running_server(find_binaries(), **SETTINGS) as server:
        for orders in (SMALL, SMALL // 10):
            engine, project = Postgres(server), bench.project(str(orders), None)
            project.connect_to(engine.profile())
            marts.append(_Mart(project, engine.cursor, bench.scaled(orders)))
            with engine.cursor() as cursor:
                cursor.execute("create index on raw.orders (seq); create index on raw.customers (seq)")
                cursor.execute("vacuum analyze")
                cursor.execute("checkpoint")
        turns = [[mart.follow_changes() for mart in marts] for _ in range(bench.repeats)]
        for mart in marts:
            mart.check()
    larger, smaller = map(median, zip(*turns, strict=True))
    yield Comparison("A derived join on PostgreSQL, 2M orders, own time", "0.2M orders", 1.5, larger, smaller)


def partitions(bench: Bench) -> Iterator[Result]:
    topics = {count: (bench.project(str(count), _PARTITIONED), Log(bench.scaled(SMALL))) for count in (1000, 1)}
    costs: dict[int, list[Cost]] = {count: [] for count in topics}
    for batch in range(bench.repeats + 1):
        for count, (project, log) in topics.items():
            rows = f"""
                select cast(seq % {count} as integer) as part, seq // {count} as offs, *
                from raw.changes where seq > {log.last_seq}
            """
            with opened(project.database) as connection:
                if batch:
                    log.add_batch(connection, bench.scaled(BATCH))
                else:
                    log.create(connection)
                connection.execute(f"insert into raw.topic {rows}" if batch else f"create table raw.topic as {rows}")
            costs[count].append(project.model_time())
    for project, _ in topics.values():
        with opened(project.database) as connection:
            check(connection, "main.accounts")
    many, one = (median(measured[1:]) for measured in costs.values())
    yield Comparison("A log in 1,000 partitions, 2M keys, own time", "One partition", 1.5, many, one)
