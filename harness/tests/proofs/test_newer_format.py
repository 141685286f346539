"""What a later release has written is refused, and left as it is."""

import re
import tomllib

import pytest

from support.faults import error_of
from support.operations import LAND, OPERATIONS, SIGNATURE, command, dbt
from support.project import ROOT
from support.states import stored_state

ACTS = {name: operation.act for name, operation in OPERATIONS.items() if name != "first_build"} | {
    "empty_run": dbt("run", "--select", "readings", "--empty"),
    "reset": command("reset", "readings", *SIGNATURE),
    "status": command("status"),
    "reconcile": command("reconcile", "readings"),
}


@pytest.mark.parametrize("names", [["run"], pytest.param(list(ACTS), marks=pytest.mark.slow)], ids=["run", "all"])
def test_a_newer_format_is_refused_untouched(scene, names):
    scene.reset()
    project = scene.project
    for stream in ("readings", "hooked", "lots", "parcels"):
        project.sql(f"update analytics.{stream}__batches set format_version = format_version + 1 where batch = 1")
    command(*LAND)(project)
    project.sql("update landed.lots__loads set format_version = format_version + 1")
    before = stored_state(project)
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    refusal = rf"in format \d, .* This is Tidemark {re.escape(release)}, which reads up to format \d\. Upgrade the"

    for name in names:
        assert re.search(refusal, error_of(lambda name=name: ACTS[name](project)) or "no error"), name
        assert stored_state(project) == before, name
