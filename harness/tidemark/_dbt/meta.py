"""Each place in which a project gives a model a `meta`. dbt keeps only the last value of each of its keys."""

from collections.abc import Iterator
from typing import Any


def written_metas(config: Any, manifest: Any, node: Any) -> Iterator[tuple[str, Any]]:
    """Pairs of a file's name and what it says."""
    from dbt.utils import fqn_search

    projects = config.load_dependencies()
    for name in dict.fromkeys([node.package_name, config.project_name]):
        file = "dbt_project.yml" if name == config.project_name else f"the dbt_project.yml of {name}"
        yield from ((file, level.get("+meta")) for level in fqn_search(projects[name].models, node.fqn))

    described = manifest.files[node.patch_path].dict_from_yaml["models"] if node.patch_path else []
    for model in (each for each in described if each["name"] == node.name):
        versions = [each for each in model.get("versions") or [] if str(each["v"]) == str(node.version)]
        metas = [model.get("meta"), *((each.get("config") or {}).get("meta") for each in [model, *versions])]
        yield from ((node.patch_path.partition("://")[2], meta) for meta in metas)
    yield node.original_file_path, node.config_call_dict.get("meta")
