"""Rounds of a delta API, landed on real engines and read by the documented model."""

import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from support.delta_api import CREDENTIAL, TOKEN_MARK
from support.faults import FORK, PATIENCE_SECONDS, Forked
from support.subscribers import events_of
from tidemark.connectors import Item, Page

UNAVAILABLE = 503, {}, {"retry-after": "0"}


def fill(api, count, prefix="u"):
    for number in range(count):
        api.put(f"{prefix}{number}", displayName=f"name {number}")


def names(api):
    return {id: (item.get("displayName"),) for id, item in api.items.items()}


@pytest.mark.trino
def test_partial_items_are_made_whole(users, api):
    for id in ("kept", "nulled", "reborn", "gone"):
        api.put(id, displayName="it's {{ a }}", userType="Member", big=10**30)
    users.pull()
    api.put("kept", userType="Guest")
    api.put("kept", roles=["x"])
    api.put("nulled", displayName=None, userType="")
    api.remove("reborn")
    api.put("reborn", userType="Gu\0est")
    api.remove("gone", marker="deleted")
    users.pull()
    api.put("kept", big=1)
    users.pull()

    assert users.items("displayname, usertype, big, roles") == {
        "kept": ("it's {{ a }}", "Guest", "1", '["x"]'),
        "nulled": (None, "", str(10**30), None),
        "reborn": (None, "Gu\\x00est", None, None),
    }


def test_whole_items_and_enumerations_inherit_nothing(users, api):
    api.put("a", displayName="Ann", userType="Member")
    users.pull()
    del api.items["a"]["userType"]
    users.pull(full=True)
    assert users.items("displayname, usertype") == {"a": ("Ann", None)}

    users.pull(options={"partial": False})
    api.put("a", userType="Guest")
    users.pull(options={"partial": False})
    assert users.items("displayname, usertype") == {"a": (None, "Guest")}


def test_a_round_that_fails_midway_stores_nothing_and_is_replayed(users, api):
    fill(api, 6)
    api.script({3: UNAVAILABLE})
    (first,) = users.pull(limits={"attempts": 1})
    stored = users.project.sql("select table_name from information_schema.tables where table_schema = 'raw'")
    assert (first.state, first.error_class, stored) == ("failed", "unavailable", [("users__failed",)])

    users.pull()
    token, before = users.token(), names(api)
    fill(api, 6, "new")
    for _ in range(2):
        api.script({3: (200, b"{", {})})
        users.pull()
    assert (users.token(), users.items()) == (token, before)
    (shown,) = users.project.call("_failed_loads")
    assert (shown["source"], shown["state"], shown["attempts"]) == ("directory.users", "rejected", 2)

    users.pull()
    assert users.items() == names(api)
    assert users.failures("state, error_class, _tidemark_load") == [
        ("landed", "unavailable", 1),
        ("landed", "malformed", 2),
    ]
    assert users.project.call("_failed_loads") == []


def test_an_empty_round_moves_the_token_and_makes_no_load(users, api):
    users.pull()
    api.script({1: (200, {"value": [], "@odata.deltaLink": "/delta?since=0&moved"}, {})})

    assert users.pull() == []
    assert (users.token(), users.loads()) == (f"{api.origin}/delta?since=0&moved", [(1,)])


@pytest.mark.trino
def test_a_new_enumeration_removes_what_has_vanished(users, api):
    fill(api, 3)
    fill(api, 2, "v")
    users.pull()
    api.remove("u0")
    api.put("u1", displayName="changed")
    api.script(disturb=lambda number: api.expire_tokens() if number == 2 else None)

    (expired,) = users.pull()
    assert (expired.enumeration, expired.vanished, users.items()) == ("expired", 1, names(api))
    assert users.loads("landed_rows")[1] == (len(users.rows("1", "_tidemark_load = 2")),)

    (narrowed,) = users.pull(scope=f"{api.origin}/delta?prefix=v")
    assert (narrowed.enumeration, narrowed.vanished, sorted(users.items())) == ("scope_changed", 2, ["v0", "v1"])


def test_a_scope_that_starts_from_now_never_stands_for_all_items(users, api):
    scope = f"{api.origin}/delta?$deltatoken=latest"
    fill(api, 2)
    (first,) = users.pull(scope=scope)
    fill(api, 2, "v")
    users.pull(scope=scope)
    assert (first.enumeration, sorted(users.items())) == (None, ["v0", "v1"])

    api.remove("v0")
    api.expire_tokens()
    (expired,) = users.pull(scope=scope)
    assert (expired.enumeration, expired.vanished, users.items()) == ("expired", 1, names(api))


@pytest.mark.trino
def test_a_list_of_changes_is_not_inherited(users, api):
    api.put("a", displayName="Admins", price_delta="1")
    users.pull()
    api.put("a", **{"members@delta": [{"id": "ann"}]})
    api.put("a", displayName="Owners")
    users.pull()
    assert users.items("displayname, price_delta, members_delta") == {"a": ("Owners", "1", None)}

    api.put("a", **{"members@delta": [{"id": "bob"}]})
    users.pull()
    assert users.items("displayname, members_delta") == {"a": ("Owners", '[{"id":"bob"}]')}
    api.put("a", displayName="Staff")
    users.pull()
    assert users.items("displayname, price_delta, members_delta") == {"a": ("Staff", "1", None)}


def test_a_token_does_not_outlive_its_table(users, api):
    fill(api, 2)
    for _ in range(2):
        users.pull(), users.pull(tenant="other")
        assert users.items() == users.items(tenant="other") == names(api)
        users.project.sql("drop table raw.users; drop table raw.users__loads; drop table raw.users__rejects")


def test_the_documented_model_holds_a_mass_delete(users, api):
    fill(api, 20)
    api.page_size = 50
    users.pull()
    users.build()
    api.items = {"u0": api.items["u0"]}
    api.expire_tokens()
    users.pull()

    assert "HELD mass_delete: 19 of 20" in users.build()
    assert len(users.project.live("users", "id")) == 20


def test_tenants_stay_apart_and_a_change_of_permissions_is_a_change(users, api):
    api.put("a", displayName="Ann", userType="Member")
    api.put("b", displayName="Bob", userType="Member")
    users.pull(), users.pull(tenant="other")
    users.build()
    api.put("a", userType="Guest")
    users.pull()
    del api.items["b"]
    users.pull(full=True)
    api.script({1: (200, {"value": [{"id": "a", "displayName": "Anna"}], "@odata.deltaLink": "/delta"}, {})})
    users.pull(tenant="other")
    users.build()

    assert users.project.live("users", "tenant, id, displayname, usertype") == [
        ("contoso", "a", "Ann", "Guest"),
        ("other", "a", "Anna", "Member"),
        ("other", "b", "Bob", "Member"),
    ]
    rows = [event["data"]["row"] for event in events_of(users.project, "users", after=1)]
    assert ("contoso", "Guest") in [(row["tenant"], row["usertype"]) for row in rows if row]


def test_trace_shows_the_declaration_and_nothing_shows_a_secret(users, api):
    project = users.project
    fill(api, 1)
    said = project.tidemark("pull", "directory").output
    users.build()
    api.script({1: (403, {"error": {"code": "denied", "message": f"{CREDENTIAL} {TOKEN_MARK}"}}, {})})
    (failed,) = users.pull()
    trace = project.call("_trace_report", name="users", key=["contoso", "u0"])

    assert said.startswith("directory.users: load 1 of raw.users: 2 rows landed\n  the first full enumeration")
    assert trace["revisions"][-1]["origin"]["connector"] == {
        "kind": "delta",
        "owner": "identity-team",
        "tenant": "contoso",
        "scope": f"{api.origin}/delta",
        "authorization": "env:GRAPH_TOKEN",
        "sensitivity": "personal",
        "retention": "90 days",
        "connector_version": "1",
        "schema_version": "1",
    }
    logs = [path.read_text() for path in (project.folder / "logs").iterdir()]
    seen = repr([said, failed, trace, logs, users.loads("*"), users.failures("*"), users.rows("*")])
    assert CREDENTIAL not in seen + users.token() and TOKEN_MARK not in seen


def test_a_slow_pull_leaves_the_warehouse_free_and_cannot_move_the_token_back(users, api):
    fill(api, 1)
    users.pull()
    api.put("u0", displayName="older")
    reached, resumed = FORK.Event(), FORK.Event()

    def stall(number):
        if number == 2:
            reached.set()
            resumed.wait(PATIENCE_SECONDS)

    api.script(disturb=stall)
    slow = Forked(users.pull)
    try:
        assert reached.wait(PATIENCE_SECONDS)
        api.put("u0", displayName="newer")
        (quick,) = users.pull()
        token = users.token()
    finally:
        resumed.set()

    assert slow.error() is None
    assert (quick.load, users.loads(), users.token(), users.items()) == (2, [(1,), (2,)], token, {"u0": ("newer",)})
    assert [request.path for request in api.requests][-1] == token.removeprefix(api.origin)


def test_the_documented_connector_works(users, tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.db")) as log:
        log.execute("create table ticket_log (seq, id, title)")
        for rows in ["(1, 'a', 'one'), (2, 'b', 'two')", "(3, 'a', null), (4, 'c', 'three')"]:
            log.executescript(f"insert into ticket_log values {rows}")
            users.pull(kind="tickets:Tickets", scope=str(tmp_path / "log.db"))

    assert (users.items("title"), users.token()) == ({"b": ("two",), "c": ("three",)}, "4")


def test_a_faulty_connector_lands_nothing_and_leaks_nothing(users, monkeypatch):
    class Faulty:
        def __init__(self, context):
            self.context = context

        def pages(self, token):
            yield Page([Item("a", {"n": 1})])
            if self.context.options:
                raise KeyError(self.context.credential)

    monkeypatch.setitem(sys.modules, "mine", SimpleNamespace(Faulty=Faulty))
    outcomes = users.pull(kind="mine:Faulty") + users.pull(kind="mine:Faulty", options={"crash": True})
    outcomes += users.pull(kind="nowhere:Nothing") + users.pull(authorization="env:TIDEMARK_NOT_SET")

    assert users.failures("error_class") == [("malformed",), ("connector",), ("misconfigured",), ("unauthorized",)]
    assert outcomes[1].error.startswith("KeyError at ") and outcomes[1].error.endswith("'*****'")
    assert "holds the credential" in users.pull(options={"x": CREDENTIAL})[0].error
    assert CREDENTIAL not in repr(users.failures("*"))
