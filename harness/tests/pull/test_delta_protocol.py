"""The delta connector against a local server, without a warehouse."""

import time
from email.utils import formatdate

import pytest

from support.delta_api import CREDENTIAL, TOKEN_MARK, running_api
from tidemark._pull.delta import Delta
from tidemark.connectors import ConnectorError, Context, Item, Limits, Rejected, Removal, Retryable, TokenExpired

NOW = {"retry-after": "0"}


def read(api, token=None, credential=CREDENTIAL, options=None, **limits):
    facts = {"credential": credential, "options": options or {}, "limits": Limits(**limits)}
    return list(Delta(Context(scope=f"{api.origin}/delta", tenant="t", **facts)).pages(token))


def last_page(api, *entries):
    return 200, {"value": entries, "@odata.deltaLink": f"{api.origin}/delta?since=0"}, {}


def error(status, code, message="", **more):
    return status, {"error": {"code": code, "message": message + TOKEN_MARK, **more}}, {}


def test_it_reads_on_through_empty_pages_to_the_delta_link(api):
    for id in "abc":
        api.put(id, n=1)
    pages = read(api)
    api.remove("a")

    assert [(len(page.changes), bool(page.token)) for page in pages] == [(4, False), (0, False), (2, True)]
    assert [change for page in read(api, pages[-1].token) for change in page.changes] == [Removal("a")] * 2


def test_both_removal_markers_are_known_and_a_plain_property_is_none(api):
    entries = [{"id": "a", "@removed": {"reason": "changed"}}, {"id": 7, "deleted": {}}, {"id": "c", "deleted": False}]
    api.script({1: last_page(api, *entries)})

    assert read(api)[0].changes == [Removal("a"), Removal("7"), Item("c", entries[2], partial=True)]


def test_options_name_the_id_and_the_headers(api):
    api.script({1: last_page(api, {"key": "a"})})
    options = {"id": "key", "partial": False, "headers": {"Prefer": "x=1"}, "credential_header": "X-Api-Key"}

    assert read(api, options=options)[0].changes == [Item("a", {"key": "a"})]
    assert [api.requests[0].headers[name] for name in ("prefer", "x-api-key", "authorization")] == [
        "x=1",
        CREDENTIAL,
        None,
    ]


@pytest.mark.parametrize(
    ("scope", "enumeration"),
    [
        ("/delta?$select=a,b&$deltaToken=latest", "/delta?$select=a,b"),
        ("/delta?%24deltatoken=latest&$filter=id%20eq%20'token=1'", "/delta?$filter=id%20eq%20'token=1'"),
        ("/delta?$skiptoken=abc", "/delta"),
        ("/delta?token=2024-01-01T00%3A00%3A00Z", "/delta"),
        ("/delta(token='abc')?$top=5", "/delta?$top=5"),
        ("/delta?(token='abc')", "/delta"),
        ("/delta?$select=token", "/delta?$select=token"),
    ],
)
def test_an_enumeration_leaves_out_a_token_in_the_scope(api, scope, enumeration):
    connector = Delta(Context(scope=api.origin + scope, tenant="t", credential=CREDENTIAL))
    list(connector.pages(None))

    assert api.requests[0].path == enumeration
    assert connector.first_token == (None if scope == enumeration else api.origin + scope)


def test_passing_trouble_is_retried_after_the_pause_that_was_asked_for(api, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    cut_off = 200, b'{"value": [', {"content-length": "99"}
    in_a_minute = formatdate(time.time() + 60, usegmt=True)
    api.script({1: (429, {}, {"retry-after": "7"}), 2: (503, {}, {"retry-after": in_a_minute}), 3: cut_off})

    assert read(api)[-1].token
    assert pauses == [7, pytest.approx(55, abs=5), pytest.approx(2.25, abs=0.25)]


@pytest.mark.parametrize(
    ("answer", "kind", "error_class", "requests"),
    [
        ((429, {}, NOW), Retryable, "throttled", 3),
        ((500, b"<html>", NOW), Retryable, "unavailable", 3),
        ((429, {}, {"retry-after": "86400"}), Retryable, "throttled", 1),
        (error(401, "InvalidAuthenticationToken"), Rejected, "unauthorized", 1),
        (error(403, "accessDenied"), Rejected, "forbidden", 1),
        (error(400, "invalidRequest"), Rejected, "refused", 1),
        (error(400, "Request_UnsupportedQuery", "Invalid filter clause"), Rejected, "refused", 1),
        (error(400, "Request_UnsupportedQuery", "DeltaLink older than 30 days is not"), TokenExpired, "expired", 1),
        ((410, b"", {}), TokenExpired, "expired", 1),
        (error(400, "SyncStateNotFound"), TokenExpired, "expired", 1),
        (error(400, "badRequest", innerError={"code": "resyncChangesApplyDifferences"}), TokenExpired, "expired", 1),
        ((200, b"<html>", {}), Rejected, "malformed", 1),
        ((200, b"\xff", {}), Rejected, "malformed", 1),
        ((200, {"value": []}, {}), Rejected, "malformed", 1),
        ((200, {"@odata.deltaLink": "/delta"}, {}), Rejected, "malformed", 1),
        ((200, {"value": [], "@odata.deltaLink": "/a", "@odata.nextLink": "/b"}, {}), Rejected, "malformed", 1),
        ((200, {"value": [{"name": "x"}], "@odata.deltaLink": "/delta"}, {}), Rejected, "malformed", 1),
        ((200, {"value": [], "@odata.nextLink": "/again"}, {}), Rejected, "malformed", 2),
        ((200, b" " * 2**21, {}), Rejected, "over_limit", 1),
    ],
    ids=lambda value: str(value)[:40],
)
def test_each_failure_has_its_class_and_only_some_are_retried(api, answer, kind, error_class, requests):
    api.script(disturb=lambda number: answer)
    with pytest.raises(ConnectorError) as raised:
        read(api, attempts=3, max_page_mib=1)

    assert (raised.type, raised.value.error_class, len(api.requests)) == (kind, error_class, requests)
    assert TOKEN_MARK not in str(raised.value)


@pytest.mark.parametrize("way", ["@odata.nextLink", "@odata.deltaLink", "redirect"])
def test_another_origin_is_not_followed(api, way):
    with running_api() as other:
        link = f"{other.origin}/delta?token={TOKEN_MARK}"
        api.script({1: (302, b"", {"location": link}) if way == "redirect" else (200, {"value": [], way: link}, {})})
        with pytest.raises(Rejected, match=f"points to {other.origin}, which") as raised:
            read(api)

    assert (raised.value.error_class, other.requests) == ("foreign_link", [])


def test_a_redirect_within_the_origin_is_followed(api):
    api.script({1: (307, b"", {"location": "/moved"})})

    assert read(api)[-1].token
    assert api.requests[1].path == "/moved"


def test_a_credential_that_no_header_can_carry_is_not_quoted(api):
    with pytest.raises(Rejected, match=r"^the credential is not one line of ASCII\. Set it again\.$"):
        read(api, credential="two\nlines")
