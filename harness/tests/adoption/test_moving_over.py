"""Follows each recipe of the page on moving over, and then changes its source."""

from datetime import date

import pytest

from support.manual import BLOCK, follow, section

pytestmark = pytest.mark.slow

SOURCES = {
    "order_changes": "order_id int, status text, updated_at timestamp, loaded_at timestamp",
    "customers": "customer_id int, plan text, updated_at timestamp",
    "sales": "sale_id int, sold_at timestamp, amount int, loaded_at timestamp",
    "click_events": "page text, clicked_at timestamp, loaded_at timestamp",
    "synced_products": "id int, name text, _fivetran_deleted boolean, _fivetran_synced timestamp",
    "tag_changes": "order_id int, tags text[], loaded_at timestamp",
    "stock_copies": "snapshot_date date, sku int, units int",
}


@pytest.fixture(scope="module")
def shop(project):
    tables = [{"name": name} for name in SOURCES]
    project.write("models/shop.yml", {"sources": [{"name": "shop", "schema": "raw", "tables": tables}]})
    project.write("models/stg_orders.sql", "select * from {{ source('shop', 'order_changes') }}")
    for name, columns in SOURCES.items():
        project.sql(f"create table raw.{name} ({columns})")
    project.dbt("run")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(project.folder)
        yield project


def move(shop, heading):
    follow(section("guide/migrating.md", heading), shop.folder)
    shop.write("dbt_project.yml", (shop.folder / "dbt_project.yml").read_text())  # So that it is parsed again.


def test_moving_an_incremental_model(shop):
    old_model, copy, new_model = (
        block["text"] for block in BLOCK.finditer(section("guide/migrating.md", "An incremental model"))
    )
    shop.write("models/orders.sql", old_model)
    for rows in (
        [(1, "paid", "2024-03-01", "2024-03-01 09:00"), (2, "shipped", "2024-03-01", "2024-03-01 09:00")],
        [(2, "placed", "2024-02-28", "2024-03-02 09:00")],
    ):
        shop.insert("raw.order_changes", rows)
        shop.dbt("run", "--select", "orders")
    shop.sql(copy)
    shop.write("models/orders.sql", new_model)
    follow(section("guide/migrating.md", "If the source still has every change"), shop.folder)
    assert shop.live("orders", "order_id, status") == [(1, "paid"), (2, "shipped")]

    # Back to a table with no ledger, for the other way.
    shop.call("reset", stream="orders", by="test", note="to move it again")
    shop.sql("create table analytics.orders as select * from analytics.orders_before")
    shop.sql("delete from raw.order_changes")
    shop.insert("raw.order_changes", [(3, "placed", "2024-03-03", "2024-03-03 09:00")])
    follow(section("guide/migrating.md", "If the source has discarded old changes"), shop.folder)
    assert shop.live("orders", "order_id, status") == [(1, "paid"), (2, "placed"), (3, "placed")]


def test_moving_a_snapshot(shop):
    config = {"strategy": "timestamp", "unique_key": "customer_id", "updated_at": "updated_at"}
    snapshot = {"name": "customers_snapshot", "relation": "source('shop', 'customers')", "config": config}
    shop.write("snapshots/old.yml", {"snapshots": [snapshot]})
    for plan, day in {"free": "2024-01-01", "pro": "2024-02-01"}.items():
        shop.sql("delete from raw.customers")
        shop.insert("raw.customers", [(1, plan, day)])
        shop.dbt("snapshot")
    old = shop.sql("select plan, dbt_valid_from, dbt_valid_to from analytics.customers_snapshot order by 2")
    assert len(old) == 2

    follow(section("guide/migrating.md", "With the timestamp strategy"), shop.folder)
    believed = "analytics.customers_history where dbt_valid_to is null"
    assert shop.sql(f"select plan, _tidemark_valid_from, _tidemark_valid_to from {believed} order by 2") == old

    follow(section("guide/migrating.md", "With the check strategy, or hard deletes"), shop.folder)
    moved_at = shop.value("select copy_at from analytics.accounts__batches")
    timeline = shop.sql("select plan, valid_from, valid_to from analytics.accounts_timeline order by 2")
    assert timeline == [old[0], ("pro", old[1][1], moved_at), ("pro", moved_at, None)]


@pytest.mark.parametrize(
    "strategy",
    [
        "incremental_strategy='microbatch', event_time='sold_on', begin='2024-03-01', batch_size='year'",
        "incremental_strategy='delete+insert'",  # What these engines have for insert_overwrite.
    ],
    ids=["microbatch", "overwrite"],
)
def test_totals_by_day(shop, strategy):
    totals = "select cast(sold_at as date) as sold_on, sum(amount) as total from raw.sales group by 1"
    key = ", unique_key='sold_on'" * (shop.engine.name == "postgres" or "delete" in strategy)
    shop.sql("delete from raw.sales")
    shop.insert("raw.sales", [(day, f"2024-03-{day:02}", day, f"2024-03-{day:02}") for day in range(1, 21)])
    shop.write("models/daily_sales.sql", f"{{{{ config(materialized='incremental', {strategy}{key}) }}}} {totals}")
    shop.dbt("run", "--select", "daily_sales", "--full-refresh")
    move(shop, "Totals by day")

    shop.insert("raw.sales", [(21, "2024-03-02", 100, "2024-03-21")])
    shop.sql("delete from raw.sales where sale_id = 10")
    assert "narrow" in shop.dbt("run", "--select", "daily_sales").message("daily_sales")
    assert shop.live("daily_sales", "*") == sorted(shop.sql(totals), key=repr)


def test_totals_that_the_source_has_lost_are_not_deleted_in_the_move(shop):
    (recipe, _) = BLOCK.finditer(section("guide/migrating.md", "Totals by day"))
    shop.write(
        "models/old_sales.sql", "{{ config(materialized='table') }} select date '2001-01-01' as sold_on, 1 as total"
    )
    shop.dbt("run", "--select", "old_sales")
    shop.write("models/old_sales.sql", recipe["text"])
    assert "it has 1 group that" in shop.dbt("run", "--select", "old_sales", check=False).failures()["old_sales"]
    assert shop.live("old_sales", "total") == [(1,)]


def test_events_with_no_key(shop):
    twice = [("home", "2024-03-01 08:00", "2024-03-01 09:00")] * 2
    shop.insert("raw.click_events", [*twice, ("cart", "2024-03-02 08:00", "2024-03-02 09:00")])
    move(shop, "Events with no key")
    shop.insert("raw.click_events", [*twice, ("help", "2024-02-01 08:00", "2024-03-03 09:00")])
    assert "narrow" in shop.dbt("run", "--select", "clicks").message("clicks")
    assert shop.live("clicks", "page") == [("cart",), ("help",), *[("home",)] * 4]


def test_soft_deletes_from_fivetran(shop):
    shop.insert("raw.synced_products", [(number, "pen", None, "2024-03-01") for number in range(100)])
    move(shop, "Soft deletes from Fivetran")
    shop.sql("update raw.synced_products set _fivetran_deleted = true where id = 7")
    shop.dbt("run", "--select", "products")
    assert (len(shop.live("products", "id")), shop.tombstones("products")) == (99, [(7,)])


def test_an_unnested_array(shop):
    shop.insert("raw.tag_changes", [(1, ["gift", "rush", "rush"], "2024-03-01"), (2, ["gift"], "2024-03-01")])
    move(shop, "An unnested array")
    shop.insert("raw.tag_changes", [(1, ["rush", "bulk"], "2024-03-02"), (2, [], "2024-03-02")])
    shop.dbt("run", "--select", "tagged_orders+")
    assert shop.live("order_tags", "order_id, tag") == [(1, "bulk"), (1, "rush")]


def test_a_calendar(shop):
    def extend_calendar(days):
        numbers = f"{shop.engine.series(0, days - 1)} as numbers (n)"
        shop.write("models/calendar.sql", f"select date '2025-01-01' + cast(n as int) as date_day from {numbers}")

    extend_calendar(2)
    shop.write(
        "models/orders.sql", [*BLOCK.finditer(section("guide/migrating.md", "An incremental model"))][-1]["text"]
    )
    shop.insert("raw.order_changes", [(10, "placed", "2025-01-03", "2025-01-03")])
    shop.dbt("run", "--select", "calendar", "orders")
    move(shop, "A calendar")
    extend_calendar(3)
    shop.insert("raw.order_changes", [(11, "placed", "2025-01-01", "2025-01-04")])
    shop.dbt("run", "--select", "calendar", "orders+")
    days = shop.live("orders_per_day", "date_day, orders")
    assert days == [(date(2025, 1, 1), 1), (date(2025, 1, 2), 0), (date(2025, 1, 3), 1)]


def test_a_daily_copy(shop):
    copies = {day: [(sku, day * (sku == day)) for sku in range(day, 100 + day)] for day in (1, 2, 3)}
    shop.insert("raw.stock_copies", [(f"2024-03-0{day}", *row) for day, rows in copies.items() for row in rows])
    move(shop, "A daily copy")
    earlier = "{{ tidemark.as_of(ref('stock_history'), \"date '2024-03-02'\") }}"
    shop.write("models/earlier_stock.sql", f"select * from {earlier} as stock")
    shop.dbt("run", "--select", "earlier_stock")
    assert sorted(shop.live("stock", "sku, units")) == copies[3]
    assert sorted(shop.live("earlier_stock", "sku, units")) == copies[2]

    shop.insert("raw.stock_copies", [("2024-03-09", 1, 9)])
    shop.dbt("run", "--select", "stock_by_day")
    shop.insert("raw.stock_copies", [("2024-03-08", 1, 8)])
    shop.dbt("run", "--select", "stock_by_day")
    assert sorted(shop.live("stock_by_day", "*")) == sorted(shop.sql("select * from raw.stock_copies"))
