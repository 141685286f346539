"""The examples, the demo, and the ways to install."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
import yaml

from support.project import ROOT
from support.sources import Log
from tidemark._dbt import DbtOptions, Project
from tidemark._init.package_files import PACKAGE_FILES
from tidemark._prove.project import prove_project


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in (*PACKAGE_FILES, "harness/tidemark", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copyfile)(ROOT / name, folder / name)
    for command in (["init"], ["add", "."], ["commit", "--message", "Release"]):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *command, cwd=folder)
    return folder


def test_examples_build_twice(project, tmp_path):
    for name in PACKAGE_FILES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copyfile)(ROOT / name, tmp_path / name)
    output = project.engine.profile() | {"schema": "examples", "threads": 2}
    (tmp_path / "profiles.yml").write_text(
        yaml.safe_dump({"tidemark": {"target": "test", "outputs": {"test": output}}})
    )
    examples = Project(DbtOptions(project_dir=str(tmp_path), profiles_dir=str(tmp_path)))
    for _ in range(2):
        results = examples.invoke(["build"]).results
        assert {
            result.node.name: result.message for result in results if result.status not in ("success", "pass")
        } == {}
    assert project.value("select count(*) from examples.parcels__batches") == 5
    if output["type"] == "duckdb":
        outcome = prove_project(examples, writes=False)
        assert (outcome.outdated, [log for log in outcome.logs if log["problems"]]) == ([], [])
        assert {bool(each["on"]) for model in outcome.models for each in model["inputs"]} == {True}


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [[], ["--shuffle", "--cuts", "1"]], ids=["scenarios", "shuffle"])
def test_examples_pass_their_tests(tmp_path, arguments):
    for name in (*PACKAGE_FILES, "profiles.yml"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copyfile)(ROOT / name, tmp_path / name)
    assert " 0 failed, 0 errors" in run(sys.executable, "-m", "tidemark", "test", *arguments, cwd=tmp_path)


@pytest.mark.slow
def test_dbt_deps_from_git_adds_no_example(new_project, repository):
    project = new_project("duckdb")
    (project.folder / "dbt_packages/tidemark").unlink()
    project.write("packages.yml", {"packages": [{"git": repository.as_uri(), "warn-unpinned": False}]})
    run(sys.executable, "-c", "from dbt.cli.main import cli; cli()", "deps", cwd=project.folder)
    Log(project, "mine").add((1, "A", 1, False, 1))
    assert list(project.dbt("build").results) == ["mine"]
    assert {source.package_name for source in project.parsed().manifest.sources.values()} == {"user"}
    assert project.parsed().manifest.unit_tests == {}


def install(requirement, site):
    """Gives the content of each file of the harness, by its path."""
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target", site, requirement)
    return {file.relative_to(site): file.read_bytes() for file in site.glob("tidemark/**/*") if file.is_file()}


@pytest.mark.slow
def test_a_wheel_and_git_install_one_harness_that_plays_the_demo(repository, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", repository)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    site = tmp_path / "site"
    assert install(wheel, site) == install(f"git+{repository.as_uri()}", tmp_path / "from_git") != {}

    # Without site, the dependencies are found and the editable checkout is not.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), sysconfig.get_path("purelib")])}
    played = run(sys.executable, "-S", site / "bin/tidemark", "demo", cwd=tmp_path, env=environment)
    for expected in ["readings: PUBLISHED 10..12: 2 applied", "17,100", "parcels: HELD restated", "parcels: agrees"]:
        assert expected in played


def test_demo_leaves_other_folders_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    done = subprocess.run(
        [sys.executable, "-m", "tidemark", "demo", tmp_path], capture_output=True, text=True, check=False
    )
    assert (done.returncode, "is not empty" in done.stderr, len(list(tmp_path.iterdir()))) == (1, True, 1)
