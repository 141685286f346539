"""What the prover says of queries that people write. test_soundness.py checks that what it says is true."""

import itertools
import re

import pytest

from tidemark._prove.logs import review_log
from tidemark._prove.proof import Query, prove
from tidemark._prove.queries import Call, Input

TABLES = {
    "orders": "order_id customer_id shop_id item_id sold amount",
    "customers": "customer_id region email",
    "lines": "line_id order_id qty",
    "shops": "shop_id city_id",
    "cities": "city_id country",
    "items": "item_id colour",
    "staff": "id boss_id region salary",
}
INPUTS = {name: Input(name, name, text.split(), text.split()[:1], is_stream=True) for name, text in TABLES.items()}
READ = re.compile(r"<(\w+)(?: (\w+))?(?: (\{.*?}))?>")


def proved(sql, engine="duckdb", key=(), ignored=()):
    """`<orders>` follows that stream, `<orders live>` is another kind of call, and `{a=b; c=d}` a written `on`."""
    calls, numbers = [], itertools.count()

    def placeholder(found):
        on = found[3] and dict(pair.split("=") for pair in found[3][1:-1].split("; "))
        calls.append(Call(found[2] or "follow", found[1], on))
        return f'"_tidemark {calls[-1].kind} {next(numbers)}"'

    return prove(Query(READ.sub(placeholder, sql), engine, calls, INPUTS, list(key), list(ignored)))


def spelled(on):
    pairs = ((name, link["sql"].replace('"', "").lower()) for name, link in on.items())
    return ", ".join(name if name == sql else f"{name}={sql}" for name, sql in pairs)


def ons(proof):
    assert proof["whole"] is None
    return [" or ".join(map(spelled, call["scopes"])) or None for call in proof["calls"]]


ORDINARY = {
    "select * from <orders> as o where amount > 0": ["order_id"],
    "select order_id as id, amount * 2 as twice from <orders> as o": ["id=order_id"],
    "select o.*, c.region from <orders> o left join <customers> c on o.customer_id = c.customer_id": [
        "order_id", "customer_id",
    ],
    "select * from <orders> o join <customers> c using (customer_id)": ["order_id", "customer_id"],
    "select o.order_id, line_id from <orders> o left join <lines> l on o.order_id = l.order_id": ["order_id"] * 2,
    "select order_id, customer_id from <customers> c right join <orders> o using (customer_id)": [
        "customer_id", "order_id",
    ],
    "select order_id from <orders> o full join <lines> l using (order_id)": ["order_id"] * 2,
    """select o.*, region, colour, s.city_id, country from <orders> o
        left join <customers> c on c.customer_id = o.customer_id left join <items> i on i.item_id = o.item_id
        left join <shops> s on s.shop_id = o.shop_id left join <cities> t on t.city_id = s.city_id""": [
        "order_id", "customer_id", "item_id", "shop_id", "city_id",
    ],
    "select sold::date as day, sum(amount) as total from <orders> o group by 1": ["day=cast(sold as date)"],
    "select date_trunc('month', sold) as month, count(*) as n from <orders> o group by date_trunc('month', sold)": [
        "month=date_trunc('month', sold)"
    ],
    "select coalesce(region, 'unknown') as region, count(*) as n from <customers> c group by 1": [
        "region=coalesce(region, 'unknown')"
    ],
    """with days as (select cast(g as date) as day from generate_series(1, 2) as t (g)),
        sales as (select cast(sold as date) as day, count(*) as n from <orders> o group by 1)
        select days.day, n from days left join sales on sales.day = days.day""": ["day=cast(sold as date)"],
    "select distinct region from <customers> c": ["region"],
    "select id, region, rank() over (partition by region order by salary) as place from <staff> s": ["region"],
    """select * from (select *, row_number() over (partition by customer_id order by sold) as n from <orders> o) r
        where n = 1""": ["customer_id"],
    "select * from <customers> c where exists (select 1 from <orders> o where o.customer_id = c.customer_id)": [
        "customer_id"
    ] * 2,
    "select * from <customers> c where not exists (select * from <orders> o where o.customer_id = c.customer_id)": [
        "customer_id"
    ] * 2,
    "select * from <customers> c where customer_id in (select customer_id from <orders> o)": ["customer_id"] * 2,
    "select 'o' as kind, order_id as id from <orders> o union all select 'l', line_id from <lines> l": [
        "id=order_id", "id=line_id",
    ],
    "select * from <orders> a union all select * from <orders> b": ["order_id"] * 2,
    "select e.id, e.boss_id, b.salary from <staff> e left join <staff> b on e.boss_id = b.id": ["id", "boss_id=id"],
    """with s as (select * from <staff> t)
        select e.id, e.boss_id, b.salary from s as e left join s as b on e.boss_id = b.id""": ["id or boss_id=id"],
    """with o as (select * from <orders> t), n as (select order_id, sum(qty) as qty from <lines> t group by order_id),
        final as (select o.*, coalesce(n.qty, 0) as qty from o left join n on n.order_id = o.order_id)
        select * from final""": ["order_id"] * 2,
    "select order_id, customer_id from <orders follow {customer_id=customer_id}> o": ["customer_id"],
    "select o.order_id, line_id from <orders> o left join <lines follow {line_id=line_id}> l using (order_id)": [
        "order_id"
    ] * 2,
}  # fmt: skip


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "trino"])
def test_the_ordinary_shapes_are_proved(engine):
    assert {sql: ons(proved(sql, engine)) for sql in ORDINARY} == ORDINARY


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("select sold, sum(amount) over (order by sold) as run from <orders> o", "sum(amount) over (order by sold)"),
        ("select * from <orders> o order by amount limit 10", "limit 10"),
        ("select sum(amount) as total from <orders> o", "sum(amount) totals"),
        ("select shop_id, count(*) as n from <orders> o group by rollup (shop_id)", "rollup"),
        ("select * from <items> i where item_id not in (select item_id from <orders> o)", "not exists"),
        ("select item_id, (select max(amount) from <orders> o) as most from <items> i", "select max(amount)"),
        ("select order_id, region from <orders> o left join <customers> c using (customer_id)", "Select customer_id"),
        ("select order_id, c.customer_id from <orders> o left join <customers> c on true", "left join"),
        (
            "select c.region, count(*) as n from <customers> c join <orders> o using (customer_id) group by 1",
            "group by",
        ),
        ("select c.email from <customers> c join <staff> s on c.email = s.region collate nocase", "Select s.id"),
    ],
)
def test_an_input_without_a_sound_on_is_told_why(sql, named):
    (reason,) = [call["reason"] for call in proved(sql)["calls"] if not call["scopes"]]
    assert named.lower() in reason.lower().replace("o.customer_id", "customer_id")


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("select * from <orders> o where sold > current_localtimestamp()", "current_localtimestamp()"),
        ("select order_id, age(sold) as old from <orders> o", "age(sold)"),
        ("select * from <orders> o where sold > 'now'::timestamp", "'now'"),
        ("select * from <orders> o where sold > '_tidemark_stamp'", "the run's time"),
        ("select order_id, current_date as today from <orders> o", "current_date"),
        ("select order_id, now() + interval '1 day' as due from <orders> o", "now()"),
        ("select * from (select *, now() as at from <orders> o) s where sold < s.at", "now()"),
        ("select order_id, l.at from <orders> o left join (select now() as at) l on amount > 1", "now()"),
        ("select order_id, random() as luck from <orders> o", "random()"),
        ("select * from <orders> o tablesample bernoulli (5)", "tablesample"),
        ("select order_id, rate_of(sold) as rate from <orders> o", "rate_of(sold)"),
        ("select order_id, fx.round(amount) as rate from <orders> o", "fx.round(amount)"),
        ("select * from <orders> o join raw.rates on true", "raw.rates"),
        ("select * from <orders> o, read_csv('rates.csv') as r (rate)", "read_csv"),
        ("select * from <orders> o natural join <lines> l", "natural"),
        ("with recursive r as (select 1 as n) select * from <orders> o", "recursive"),
        ("select order_id, nothing from <orders> o", "nothing"),
        ("select order_id from <orders> o where where", "sqlglot cannot parse"),
        ("select 'open from <orders> o", "sqlglot cannot read"),
        ("select 1 as a; select 2 as a", "one query"),
        pytest.param(f"select {'1 + ' * 3000}1 as a", "too deeply", id="deep"),
    ],
)
def test_nothing_is_proved_of(sql, named):
    assert named in proved(sql)["whole"]


def test_a_name_that_is_both_a_column_and_an_alias_is_taken_for_either():
    first = "from <staff> s qualify row_number() over (partition by region) = 1"
    assert ons(proved(f"select lower(region) as region {first}")) == ["region=lower(region)"]
    assert ons(proved(f"select region as was, boss_id as region {first}")) == [None]


def test_the_day_of_the_week_is_known_on_duckdb():
    sql = "select extract(dow from sold) as dow, count(*) as n from <orders> o group by 1"
    assert ons(proved(sql)) == ["dow=extract(dayofweek from sold)"]


def test_a_star_that_replaces_or_renames_gives_aliases():
    first = "from <staff> s qualify row_number() over (partition by region) = 1"
    assert ons(proved(f"select * rename (region as area) {first}")) == ["area=region"]
    assert ons(proved(f"select * replace (boss_id as region), region as was {first}")) == [None]
    assert ons(proved(f"select * rename (region as was, boss_id as region) {first}")) == [None]


def test_a_union_by_name_matches_columns_by_name():
    orders = "select order_id as id, shop_id as other from <orders> o union all by name"
    assert ons(proved(f"{orders} select qty as other, line_id as id from <lines> l")) == ["id=order_id", "id=line_id"]
    assert ons(proved(f"{orders} select line_id from <lines> l")) == ["id=order_id", "line_id"]
    assert "no name" in proved(f"{orders} select qty + 1 from <lines> l")["whole"]


def test_ctes_that_double_at_each_step_are_refused_quickly():
    steps = ", ".join(f"c{n + 1} as (select a.id from c{n} a join c{n} b on a.id = b.id)" for n in range(40))
    assert "over 2,000 selects" in proved(f"with c0 as (select id from <staff> s), {steps} select * from c40")["whole"]


def test_a_stamp_voids_no_proof_and_nor_does_an_ignored_clock():
    stamps = "now() at time zone 'UTC' as a, cast('_tidemark_stamp' as timestamp) as b"
    proof = proved(
        f"select *, current_date as c from (select shop_id, {stamps} from <orders> o group by all) s", ignored=["c"]
    )
    assert (ons(proof), proof["stamps"], proof["changing"]) == (["shop_id"], ["a", "b"], ["c"])


def test_each_read_that_is_not_followed_is_listed():
    sql = """select o.order_id from <orders> o join <orders table> again using (order_id)
        cross join (values ((select max(qty) from <lines live> l))) as v (most)"""
    assert proved(sql)["unfollowed"] == ["lines", "orders"]
    assert proved("select * from (values ((select 1 from <lines live> l))) as v (one)")["unfollowed"] == ["lines"]


def test_an_equality_holds_only_between_like_types():
    proof = proved("select o.order_id, o.shop_id from <orders> o left join <shops> s on s.shop_id + 1 = o.shop_id")
    assert [["shops", '"shop_id" + 1'], ["orders", '"shop_id"']] in proof["calls"][1]["scopes"][0]["shop_id"]["alike"]


BY_SHOP = "<orders groups {shop_id=shop_id}>"
BY_SHOP_TOO = "<shops groups {shop_id=shop_id}>"
JOINED = "<orders live> o join <shops live> s using (shop_id)"
CUT = f"select shop_id, amount from <orders live> o where {BY_SHOP}"
TOTALS = "select shop_id, sum(amount) as total from {} group by 1"


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (TOTALS.format(f"<orders live> o where amount > 0 and {BY_SHOP}"), None),
        (TOTALS.format(f"<orders table> o where not _tidemark_deleted and {BY_SHOP}"), None),
        (TOTALS.format(f"{JOINED} where {BY_SHOP} or {BY_SHOP_TOO}"), None),
        (TOTALS.format(f"{JOINED} where {BY_SHOP} and {BY_SHOP_TOO}"), "`or`"),
        (TOTALS.format(f"<orders table> o where {BY_SHOP}"), None),
        (TOTALS.format("<orders live> o where <orders groups {shop_id=item_id}>"), """{'shop_id': '"shop_id"'}"""),
        (f"select shop_id, amount from <shops live> s left join ({CUT}) o using (shop_id)", "left join"),
        (f"{CUT} union all select shop_id, 0 from <shops live> s", "each branch"),
        (f"select shop_id, amount / (select sum(amount) from <orders live> a) as part from ({CUT}) o", "every row"),
    ],
)  # fmt: skip
def test_in_changed_groups_must_give_exactly_its_groups(sql, reason):
    calls = proved(sql)["calls"]
    assert all(call["scopes"] for call in calls) if reason is None else reason in calls[0]["reason"]


@pytest.mark.parametrize(
    ("sql", "level", "by"),
    [
        ("select * from <staff> s", "rows", "id"),
        ("select id, salary, rank() over (partition by region order by salary) as place from <staff> s", "rows", "id"),
        ("select id as who, md5(region) as secret from <staff> s order by salary limit 10", "rows", "who=id"),
        ("select region, count(*) as n, avg(salary) as mean from <staff> s group by 1", "sums", "region"),
        ("select region, max(salary) as most from <staff> s group by 1", "groups", "region"),
        ("select id, region, lag(salary) over (partition by region) as was from <staff> s", "groups", "region"),
        ("select region, salary, sum(salary) over (partition by region) as total from <staff> s", "groups", "region"),
        ("select id, (select max(salary) from <staff> s) as most from (select 1 as id) one", "all", ""),
        ("select md5(region) as secret from <staff> s order by salary limit 10", "all", ""),
        ("select id, region from <staff> s group by grouping sets ((id), (region))", "all", ""),
        ("select id, salary from <staff> s where current_date > '2024-01-01'", "rows", "id"),
    ],
)  # fmt: skip
def test_how_far_an_erasure_reaches(sql, level, by):
    (reach,) = proved(sql)["reaches"]["staff"]
    assert (reach["level"], spelled(reach["by"])) == (level, by)


LOG = "from log where _tidemark_window"


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        (f"select * {LOG}", None),
        (f"select id, max(seq) as seq, sum(value) as total {LOG} group by id", "group by id"),
        (f"with t as (select max(seq) as seq, 1 as id {LOG}) select * from t", "max(seq)"),
        (f"select id, offs as seq, sum(value) as total {LOG} group by 1, 2", None),
        (f"select *, lag(value) over (partition by id order by seq) as was {LOG}", "lag(value)"),
        (f"select *, row_number() over (partition by id order by seq) as version {LOG}", "row_number()"),
        (f"select * {LOG} qualify row_number() over (partition by id order by seq desc) = 1", None),
        (f"select * from (select *, row_number() over (partition by id) as n {LOG}) r where n = 1", None),
        ("select * from log join (select id from other group by 1) o using (id) where _tidemark_window", None),
        (f"select * {LOG} union all select * from other where _tidemark_window", "several sources"),
        (f"with c as (select * {LOG}) select id, seq from c union all select old_id, seq from c", None),
    ],
)  # fmt: skip
def test_a_row_of_a_log_must_follow_from_one_row_of_its_source(sql, problem):
    review = review_log(sql, "duckdb", ["id"], ["seq"], [])
    assert [problem in each for each in review.problems] == [True] * bool(problem)
    assert review.notes == []


def test_a_filter_that_a_row_can_leave_is_named():
    union = f"select * {LOG} and status = 'open' and id > 0 union all select * from other"
    review = review_log(union, "duckdb", ["id"], ["seq"], ["site"])
    assert (review.problems, ["`status = 'open'`" in note for note in review.notes]) == ([], [True])
    assert "sqlglot cannot parse" in review_log("select from where where", "duckdb", [], [], []).notes[0]
