"""The page on a stream's settings, which dbt reads from the macros that declare them."""

import json
import tempfile
from pathlib import Path
from typing import Any

import yaml

from reference.markdown import names, page, prose, table
from tidemark._dbt.options import DbtOptions
from tidemark._dbt.project import Project

_MODES = ("changes", "extracts", "derived")


def settings_page(root: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        project: Any = _empty_project(
            Path(folder), root
        )  # The command may not call these macros, so no type allows it.
        settings, gates = project.call("_declared_settings"), project.call("_gates")
    setting_rows = (
        [f"`{name}`", _spelled(setting.get("default")), _modes(setting), prose(setting["about"])]
        for name, setting in settings.items()
    )
    gate_rows = (
        [f"`{name}`", f"`{gate['reason']}`", _spelled(gate["default"]), names(gate["modes"]) or "No mode"]
        for name, gate in gates.items()
    )
    parts = [
        "Set `unique_key` as in any dbt model, and these settings under `meta.tidemark`. Give columns as a name or as "
        "a list of names. If several settings are wrong, a run reports them all at once. The var "
        "[`tidemark_defaults`](../guide/project.md#defaults-for-every-stream) gives settings to every stream.",
        table(["Setting", "Default", "Modes", "Meaning"], setting_rows),
        "## Gates",
        "Gates are tried in this order. The guide says [when each fires](../guide/holds.md#gates).",
        table(["Gate", "Reason", "Threshold", "On by default for"], gate_rows),
    ]
    return page("Settings", "the settings' declarations", parts)


def _empty_project(folder: Path, package: Path) -> Project:
    files = {
        "dbt_project.yml": {"name": "empty", "profile": "empty", "flags": {"send_anonymous_usage_stats": False}},
        "profiles.yml": {"empty": {"target": "memory", "outputs": {"memory": {"type": "duckdb"}}}},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))
    (folder / "dbt_packages").mkdir()
    (folder / "dbt_packages/tidemark").symlink_to(package)
    return Project(DbtOptions(project_dir=str(folder), profiles_dir=str(folder)))


def _spelled(default: object) -> str:
    if default is None or default == {}:
        return ""
    return f"`{default if isinstance(default, str) else json.dumps(default)}`"


def _modes(setting: dict[str, Any]) -> str:
    refused = setting.get("not_in")
    return names(mode for mode in _MODES if mode not in refused) if refused else "All"
