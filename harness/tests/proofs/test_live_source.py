"""Streams over a PostgreSQL table that others are writing to."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import postgres
from support.engines import Postgres
from support.faults import wait_until
from support.project import ROOT
from support.sources import Log

pytestmark = pytest.mark.slow

RECIPE = dict(
    re.findall(r'```\w+ title="(.+?)"\n(.*?)```', (ROOT / "docs/features/logical-decoding.md").read_text(), re.S)
)

# Beside pgbench's own transfers: deletes, inserts, changes of key, rollbacks, and commits long after the write.
CHURN = r"""
\set aid random(1, 50) * 4 + :client_id
\set kind random(1, 5)
begin;
\if :kind = 1
    delete from pgbench_accounts where aid in (:aid, -:aid);
\elif :kind = 2
    insert into pgbench_accounts values (:aid, 1, 1, '') on conflict do nothing;
    update pgbench_accounts set abalance = abalance + 1 where aid = :aid;
\elif :kind = 3
    delete from pgbench_accounts where aid = -:aid;
    update pgbench_accounts set aid = -aid where aid = :aid;
\else
    update pgbench_accounts set abalance = abalance + 7 where aid = :aid;
    \sleep 20 ms
\endif
\if :kind = 5
    rollback;
\else
    commit;
\endif
"""


def connection_string(engine):
    return " ".join(f"{name}={value}" for name, value in engine.address().items())


class Source:
    """A database with pgbench's tables."""

    def __init__(self, server, *options):
        self.engine = Postgres(server)
        self.address = connection_string(self.engine)
        self._pgbench = server.binaries / "pgbench"
        initialize = [self._pgbench, "--initialize", "--quiet", *options, self.address]
        subprocess.run(initialize, check=True, capture_output=True)

    def sql(self, query):
        with self.engine.cursor() as cursor:
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

    def transfers(self):
        return self.sql("select count(*) from pgbench_history")[0][0]

    def wait_for_writes(self):
        goal = self.transfers() + 50
        wait_until(lambda: self.transfers() >= goal, "pgbench has written more")

    @contextmanager
    def under_load(self, script):
        load = ["--no-vacuum", "--client=4", "--rate=200", "--time=3600", "--builtin=tpcb-like", f"--file={script}"]
        with subprocess.Popen([self._pgbench, *load, self.address], stdout=subprocess.DEVNULL) as pgbench:
            try:
                self.wait_for_writes()
                yield
                assert pgbench.poll() is None
            finally:
                pgbench.terminate()
        writers = "select 1 from pg_stat_activity where application_name = 'pgbench'"
        wait_until(lambda: not self.sql(writers), "pgbench's connections have ended")


@pytest.fixture
def source(request, postgres_binaries):
    with postgres.running_server(postgres_binaries, wal_level="logical") as server:
        source = Source(server, *getattr(request, "param", []))
        if not list(
            Path(source.sql("select setting from pg_config where name = 'PKGLIBDIR'")[0][0]).glob("wal2json.*")
        ):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("wal2json is not installed")
        yield source


def set_up_recipe(project, source):
    """Gives a function that runs a script, and returns what it said."""
    for path, content in RECIPE.items():
        project.write(path, content)
    environment = os.environ | {
        "SOURCE": source.address,
        "WAREHOUSE": connection_string(project.engine),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), str(source.engine.server.binaries), os.defpath]),
    }

    def bash(script, exit_code=0):
        done = subprocess.run(["bash", "-c", script], cwd=project.folder, env=environment, capture_output=True)
        assert done.returncode == exit_code, (done.stdout + done.stderr).decode()
        return done.stderr.decode()

    project.sql(RECIPE["tables.sql"])
    return bash


def test_the_logical_decoding_recipe_reconciles_with_a_source_under_load(new_project, source):
    project = new_project("postgres")
    bash = set_up_recipe(project, source)

    def run():
        project.dbt("run")
        assert project.ledger("accounts")[-1]["outcome"] == "published"

    with source.under_load(project.write("churn.pgbench", CHURN)):
        bash(RECIPE["start.sh"])
        for dies_before_advancing in (False, True, False):
            source.wait_for_writes()
            if dies_before_advancing:
                bash("\n".join(RECIPE["follow.sh"].splitlines()[:-1]))
            bash(RECIPE["follow.sh"])
            run()
        assert project.call("_reconciliation_report", name="accounts")["ok"]
        source.wait_for_writes()
    bash(RECIPE["follow.sh"])
    run()

    # The source's own rows, by a way that shares nothing with the recipe.
    accounts = source.sql("select aid, bid, abalance from pgbench_accounts")
    assert set(project.live("accounts", "aid, bid, abalance")) == set(accounts)
    project.sql("create table raw.audit (aid integer, bid integer, abalance integer)")
    project.insert("raw.audit", accounts)
    (report,) = project.report("reconcile", "accounts", "--against", "raw.audit")["streams"]
    assert (report["ok"], report["missing"], report["extra"], report["different"]) == (True, 0, 0, 0)

    ledger = project.ledger("accounts")
    assert sum(batch["rows_quarantined"] + batch["rows_stale"] for batch in ledger) == 0
    assert all(sum(batch[count] for batch in ledger[1:]) for count in ("rows_duplicate", "inserts", "deletes"))


@pytest.mark.parametrize("source", [["--partitions=2", "--init-steps=dtp"]], indirect=True)
def test_the_recipe_follows_partitions_and_stops_where_the_log_is_silent(new_project, source):
    project = new_project("postgres")
    bash = set_up_recipe(project, source)
    odd = '"Odd, isn\'t it.*"'

    def start_over():
        source.sql("select pg_drop_replication_slot('accounts')")
        bash(RECIPE["start.sh"])

    source.sql("insert into pgbench_accounts values (1, 1, 0), (2, 1, 0), (3, 1, 0), (60000, 1, 0)")
    bash(RECIPE["start.sh"])
    source.sql("update pgbench_accounts set abalance = 5 where aid = 1; delete from pgbench_accounts where aid = 3")
    source.sql("update pgbench_accounts set aid = 70000 where aid = 2")
    source.sql("alter table pgbench_accounts_2 rename to later")
    assert "No longer in the source table: public.pgbench_accounts_2." in bash(RECIPE["follow.sh"], exit_code=1)
    source.sql("alter table later rename to pgbench_accounts_2")
    project.sql("delete from raw.accounts_tables where name = 'public.later'")
    bash(RECIPE["follow.sh"])
    project.dbt("run")
    assert project.live("accounts", "aid, abalance") == [(1, 5), (60000, 0), (70000, 0)]

    source.sql("drop table pgbench_accounts_2")
    start_over()
    source.sql(f"create table {odd} partition of pgbench_accounts default")
    source.sql("insert into pgbench_accounts values (80000, 1, 7)")
    bash(RECIPE["follow.sh"])
    project.dbt("run")
    assert project.live("accounts", "aid, abalance") == [(1, 5), (80000, 7)]

    source.sql(f"truncate {odd}")
    assert "was truncated" in bash(RECIPE["follow.sh"], exit_code=1)
    source.sql("alter table pgbench_accounts drop constraint pgbench_accounts_pkey; delete from pgbench_accounts")
    assert "Give that table a primary key" in bash(RECIPE["follow.sh"], exit_code=1)


def test_polling_catches_late_commits_and_a_hard_delete_is_named(new_project):
    project = new_project("postgres")
    columns = {"id": "text primary key", "value": "integer", "updated_at": "timestamptz"}
    orders = Log(project, "orders", {"cursor": "updated_at", "lookback": "15 minutes"}, columns)

    def write(key, value, began_ago):
        """What a transaction writes if it began that long ago, since `now()` is when it began."""
        return f"""
            insert into raw.orders values ('{key}', {value}, now() - interval '{began_ago}')
            on conflict (id) do update set value = excluded.value, updated_at = excluded.updated_at;
        """

    project.sql("".join(write(key, 1, "1 day") for key in ("slow", "too_slow", "deleted", "quick", "idle")))
    orders.run()
    with project.engine.cursor() as slow, project.engine.cursor() as too_slow:
        slow.execute("begin;" + write("slow", 2, "0 minutes") + write("slow_new", 2, "0 minutes"))
        too_slow.execute("begin;" + write("too_slow", 2, "20 minutes") + write("too_slow_new", 2, "20 minutes"))
        project.sql(write("quick", 2, "0 minutes") + "delete from raw.orders where id = 'deleted'")
        orders.run()
        checkpoint = orders.newest("cursor_to")
        assert dict(orders.live()) == {"quick": 2, "slow": 1, "too_slow": 1, "deleted": 1, "idle": 1}
        slow.execute("commit")
        too_slow.execute("commit")

    orders.run()
    assert orders.newest("cursor_to", "rows_applied", "rows_late") == (checkpoint, 4, 2)
    assert {key for key, value in orders.live() if value == 1} == {"deleted", "idle"}

    for against in ([], ["--against", "raw.orders"]):
        (report,) = project.report("reconcile", "orders", *against, exit_code=1)["streams"]
        named = {sample["key"]["id"]: sample["difference"] for sample in report["samples"]}
        assert named == {"deleted": "extra"}


SLOW_WRITERS = r"""
\set id random(1, 5000) * 4 + :client_id
\set pause case when :client_id < 2 then 4000 else 20 end
begin;
insert into raw.balances values (:id, 1, nextval('raw.changes'))
on conflict (id) do update set value = balances.value + 1, seq = excluded.seq;
\sleep :pause ms
commit;
"""


def test_a_table_that_is_polled_under_load_with_no_lookback_ends_with_no_difference(new_project):
    project = new_project("postgres")
    columns = {"id": "integer primary key", "value": "integer", "seq": "bigint"}
    balances = Log(project, "balances", {"cursor": "seq"}, columns)
    project.sql("create sequence raw.changes; insert into raw.balances values (0, 0, 0)")
    load = ["--no-vacuum", "--client=4", "--time=3600", f"--file={project.write('slow.pgbench', SLOW_WRITERS)}"]
    command = [project.engine.server.binaries / "pgbench", *load, connection_string(project.engine)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as pgbench:
        try:
            for _ in range(5):
                balances.run()
                assert (balances.status()["state"], pgbench.poll()) == ("ok", None)
        finally:
            pgbench.terminate()
    writers = "select 1 from pg_stat_activity where application_name = 'pgbench'"
    wait_until(lambda: not project.sql(writers), "pgbench's connections have ended")
    balances.run()

    assert set(balances.live("id, value, seq")) == set(project.sql("select * from raw.balances"))
    assert balances.status()["state"] == "ok"
    assert sum(batch["rows_late"] for batch in balances.ledger()) > 0
