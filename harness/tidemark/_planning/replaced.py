"""Settings that have no effect, since dbt has put another meta.tidemark in the place of theirs."""

from collections.abc import Iterable
from typing import Any

from tidemark._dbt import Project
from tidemark._dbt.meta import written_metas
from tidemark._dbt.sandbox.graph import settings_of


def replaced_settings(project: Project, streams: Iterable[str]) -> dict[str, str]:
    """For each of the `streams` that loses some, by its id: which they are, and what to do."""
    with project.connect() as warehouse:
        config = warehouse.adapter.config
    found = {}
    for unique_id in streams:
        node, sentences = project.manifest.nodes[unique_id], []
        kept, in_force = _by_name(settings_of(node)), _by_name(project.stream_settings[unique_id])
        for file, meta in written_metas(config, project.manifest, node):
            written = _by_name(meta.get("tidemark") if isinstance(meta, dict) else None)
            lost = [
                name
                for name, value in written.items()
                if kept.keys().isdisjoint([name, name.partition(".")[0]]) and in_force.get(name) != value
            ]
            if lost:
                sentences.append(f"another meta.tidemark replaces that of {file}, and so drops {', '.join(lost)}")
        if sentences:
            found[unique_id] = (
                f"{'; '.join(sentences)}. Move each into the var tidemark_defaults, "
                "or keep all of the model's settings in one meta.tidemark."
            )
    return found


def _by_name(settings: Any) -> dict[str, Any]:
    """A check or a gate counts as a setting of its own, such as `checks.in_range`."""
    named: dict[str, Any] = {}
    for name, value in settings.items() if isinstance(settings, dict) else ():
        named |= {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
    return named
