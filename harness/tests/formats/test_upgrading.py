"""The step to format 3, which moves the tombstones of a stream out of its table. `readings` is in mid-hold."""

import re

import pytest

from formats.dumps import assert_only_upgraded, load
from support.faults import Forked, Pause
from support.states import stored_state, wait_until_alone


@pytest.mark.parametrize("version", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_kill_leaves_the_earlier_format_whole(new_project, engine_name, version):
    project = new_project(engine_name)
    load(project, version)
    before = stored_state(project)
    project.parsed()

    def run():
        project.dbt("run", "--select", "readings")

    for statement in [r'delete from \S+"readings" ', r"insert into \S+readings__batches"]:
        pause = Pause(re.compile(statement).match)
        process = Forked(run, pause)
        pause.wait()
        assert process.kill()
        wait_until_alone(project)
        assert stored_state(project) == before

    run()
    assert_only_upgraded("readings", before, stored_state(project))
    assert project.tombstones("readings") == [("b",)]
