"""What a declaration may say, and which sources have one."""

import pytest

from support.pulling import table
from tidemark._dbt import DbtOptions, Project
from tidemark._errors import TidemarkError
from tidemark._pull.declaration import Declaration
from tidemark._pull.sources import declared_sources
from tidemark.connectors import Rejected

VALID = {"kind": "folder", "owner": "me", "tenant": 7, "scope": "inbox"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"owner": None, "tenant": " "}, r"owner is not set\. meta\.tidemark\.tenant: string should have at least 1"),
        ({"kind": "ftp"}, "kind: give folder, delta, or MODULE:CLASS"),
        ({"license": "MIT"}, r"license is not a setting\. Did you mean 'licence'"),
        ({"limits": {"atempts": 1}}, r"limits\.atempts is not a setting\. Did you mean 'attempts'"),
        ({"limits": {"attempts": 0}}, r"limits\.attempts: input should be greater than 0"),
        ({"limits": 5}, "limits must be a mapping"),
        ({"retention": "a while"}, "retention: give forever, or a span"),
        ({"reading": {"encoding": "klingon"}}, "'klingon' is not an encoding"),
        ({"authorization": "Bearer hunter2"}, "authorization: give env:NAME"),
        ({"scope": "http://me:hunter2@127.0.0.1/delta"}, "cannot hold a credential"),
        ({"scope": "http://127.0.0.1/delta?api_key=hunter2"}, "cannot hold a credential"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(settings, message):
    with pytest.raises(Rejected, match=message) as raised:
        Declaration.checked(VALID | settings)

    assert "hunter2" not in str(raised.value)


def test_only_what_changes_the_items_changes_the_fingerprint():
    def differs(**settings):
        return Declaration.checked(VALID | settings).fingerprint() != Declaration.checked(VALID).fingerprint()

    assert differs(scope="other") and differs(schema_version=2) and differs(options={"id": "key"})
    assert not differs(owner="you", limits={"attempts": 1}, retention="forever", connector_version=1)


@pytest.mark.slow
def test_sources_are_found_selected_and_checked_together(new_project):
    project = new_project("duckdb")
    shared = {"schema": "raw", "config": {"meta": {"tidemark": {"owner": "me", "tenant": "one"}}}}
    files = {"kind": "folder", "scope": "inbox"}
    good = [table("a", **files), table("b", tenant="two", **files) | {"identifier": "a"}, {"name": "plain"}]
    bad = [table("typo", knid="folder"), table("Upper", **files), table("c", **files)]
    bad.append(table("d", **files) | {"identifier": "c"})
    sources = [shared | {"name": "good", "tables": good}, shared | {"name": "bad", "tables": bad}]
    project.write("models/sources.yml", {"sources": sources})

    found = declared_sources(project.parsed(), "good")
    assert [(source.name, source.table, source.declaration.tenant) for source in found] == [
        ("good.a", "raw.a", "one"),
        ("good.b", "raw.a", "two"),
    ]
    with pytest.raises(TidemarkError, match=r"(?s)lower case.*bad.d fills raw.c for the same tenant.*mean 'kind'"):
        declared_sources(project.parsed())
    with pytest.raises(TidemarkError, match=r"no source called 'good.plain'.*good.a, good.b"):
        declared_sources(project.parsed(), "good.plain")
    selected = Project(DbtOptions(str(project.folder), str(project.folder), select=["source:good.b"]))
    assert [source.name for source in declared_sources(selected)] == ["good.b"]
