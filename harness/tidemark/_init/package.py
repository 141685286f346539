"""Puts a copy of the dbt package into a project, so that it needs no network and no path outside itself."""

import contextlib
import os
import shutil
from pathlib import Path
from typing import Any

import yaml

from tidemark._errors import TidemarkError
from tidemark._init.folder import Folder
from tidemark._init.package_files import package_root

VENDORED = "vendor/tidemark"
_PARTS = ("dbt_project.yml", "macros", "tests/generic")


def add_package(folder: Folder, *, upgrade: bool) -> str | None:
    """Gives a caution, if the project's package is not this harness's."""
    listing = "dependencies.yml" if "packages" in folder.mapping("dependencies.yml") else "packages.yml"
    packages = folder.mapping(listing).get("packages") or []
    if not isinstance(packages, list):
        raise TidemarkError(f"`packages` in {listing} is not a list. Mend it, and run again.")
    own = [_location(package) for package in packages if _is_tidemark(folder, package)]
    if own and os.path.normpath(own[0]) != os.path.normpath(VENDORED):
        folder.done[listing] = "kept"
        elsewhere = f"{listing} takes Tidemark from elsewhere. To upgrade it, edit that file and run `dbt deps`."
        return elsewhere if upgrade else None

    listed = None if own else _with_entry(folder, listing)
    is_current = _vendor(folder, upgrade)
    if listed:
        folder.done[listing] = "updated" if folder.has(listing) else "created"
        (folder.root / listing).write_bytes(listed.encode())
    _install(folder)
    return None if is_current else f"{VENDORED} differs from this release. `tidemark init --upgrade` replaces it."


def _location(package: Any) -> str:
    places = package if isinstance(package, dict) else {}
    return next((str(places[kind]) for kind in ("local", "git", "package", "private", "tarball") if kind in places), "")


def _is_tidemark(folder: Folder, package: Any) -> bool:
    location = _location(package)
    if location and "local" in package and folder.has(f"{location}/dbt_project.yml"):
        return folder.mapping(f"{location}/dbt_project.yml").get("name") == "tidemark"
    return "tidemark" in location.rstrip("/").rpartition("/")[2].lower()


def _with_entry(folder: Folder, listing: str) -> str:
    """The listing's text with the package put first. Comments and layout stay as they are."""
    text = (folder.root / listing).read_bytes().decode() if folder.has(listing) else ""
    before = folder.mapping(listing)
    newline = "\r\n" if "\r\n" in text else "\n"
    entry = f"local: {VENDORED}"

    if "packages" not in before:
        edited = f"{text}{newline if text else ''}packages:{newline}  - {entry}{newline}"
    else:
        document: Any = yaml.compose(text)
        node = next(value for key, value in document.value if key.value == "packages")
        at = node.start_mark.index
        if not isinstance(node, yaml.SequenceNode):
            edited = f"{text[:at]}{newline}  - {entry}{text[node.end_mark.index :]}"
        elif node.flow_style:
            edited = f"{text[: at + 1]}{{{entry}}}{', ' if node.value else ''}{text[at + 1 :]}"
        else:
            edited = f"{text[:at]}- {entry}{newline}{' ' * node.start_mark.column}{text[at:]}"

    with contextlib.suppress(yaml.YAMLError):
        if yaml.safe_load(edited) == before | {"packages": [{"local": VENDORED}, *(before.get("packages") or [])]}:
            return edited
    raise TidemarkError(f"{listing} cannot be edited safely. Add `- {entry}` under `packages:`, and run again.")


def _vendor(folder: Folder, upgrade: bool) -> bool:
    """Whether the copy is now that of this harness."""
    copy, wanted = folder.root / VENDORED, _contents(package_root())
    existed = folder.has(VENDORED)
    if existed and folder.mapping(f"{VENDORED}/dbt_project.yml").get("name") != "tidemark":
        raise TidemarkError(f"{copy} exists, and is not the Tidemark package. Move it away, and run again.")
    found = _contents(copy)
    if existed and (found == wanted or not upgrade):
        folder.done[VENDORED] = "kept"
        return found == wanted

    for path in found.keys() - wanted.keys():
        (copy / path).unlink()
    for path, content in wanted.items():
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        (copy / path).write_bytes(content)
    folder.done[VENDORED] = "updated" if existed else "created"
    return True


def _contents(root: Path) -> dict[Path, bytes]:
    paths = (path for part in _PARTS for path in (root / part, *(root / part).rglob("*")))
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file()}


def _install(folder: Folder) -> None:
    """As `dbt deps` would, but by a relative link, and without fetching the project's other packages."""
    packages = folder.root / str(folder.mapping("dbt_project.yml").get("packages-install-path", "dbt_packages"))
    if "{{" in str(packages):
        raise TidemarkError("packages-install-path is a template, which only dbt can read. Run `dbt deps` to finish.")
    installed, copy = packages / "tidemark", folder.root / VENDORED
    if installed.resolve() == copy.resolve():
        return
    packages.mkdir(parents=True, exist_ok=True)
    installed.unlink() if installed.is_symlink() else shutil.rmtree(installed, ignore_errors=True)
    try:
        installed.symlink_to(os.path.relpath(copy, packages.resolve()), target_is_directory=True)
    except OSError:  # Windows grants links only to some accounts.
        shutil.copytree(copy, installed)
