"""A proof is written under dbt 1, and must be found under dbt 2, which compiles the same model to other text."""

from support.proving import PROBES, add_probes, record


def test_a_run_gets_the_same_record_under_both(new_project):
    project = new_project("dbt2")
    add_probes(project)
    project.prove()
    project.dbt_1("build")
    under_dbt_1 = {name: record(project, name) for name in PROBES}
    assert [name for name in PROBES if under_dbt_1[name]["whole"]] == []

    project.dbt("run")
    assert {name: record(project, name) for name in PROBES} == under_dbt_1
