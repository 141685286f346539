"""A warehouse in which each operation of a stream's later life has work waiting."""

from datetime import timedelta

from support.operations import BATCHED, CHANGES, SIGNATURE, Operation, Scene, command, dbt, write_snapshot
from support.sources import CHANGE_SETTINGS, SIGNED, Log
from support.states import Backup, stored_state

DOUBLED = "select id, value * 2 as value from {{ tidemark.follow(ref('aged'), on='id') }} as aged"


def prune(project):
    newest = project.value("select max(recorded_at) from analytics.aged__batches where outcome = 'published'")
    project.call("prune", stream="aged", before=str(newest + timedelta(microseconds=1)), **SIGNED)


CHANGING = {
    "erase": Operation(command("erase", "aged", "a", *SIGNATURE)),
    "prune": Operation(prune, records_repeat_in="aged"),
    "replay": Operation(command("replay", "checked", *SIGNATURE)),
    "migrate": Operation(
        command("migrate", "rekeyed", "--fill", "site=1", "--position", "3", *SIGNATURE), refusal="nothing to migrate"
    ),
    "rename": Operation(dbt("run", "--select", "new_name", "--empty")),
    "rename_columns": Operation(dbt("run", "--select", "relabelled", "--empty")),
}


class ChangingScene(Scene):
    operations = CHANGING

    def __init__(self, project):
        self.project, self._trials = project, {}
        checked = Log(project, "checked", CHANGE_SETTINGS | {"checks": {"small": "value < 15"}})
        rekeyed, old_name, relabelled = (Log(project, name) for name in ("rekeyed", "old_name", "relabelled"))
        for log in (checked, rekeyed, old_name, relabelled):
            log.add(*CHANGES[0])
        Log(project, "aged", BATCHED).add(*CHANGES[0], *CHANGES[1])
        project.stream("doubled", DOUBLED, {"mode": "derived"})
        for stream in ("rekeyed", "relabelled", "aged"):
            write_snapshot(project, stream)
        project.prove("doubled")
        project.dbt("build")

        checked.define(settings={"checks": {"small": "value < 25"}})
        rekeyed.key = ["site", "id"]
        rekeyed.define("*, 1 as site, seq as lsn", settings={"cursor": "lsn"})
        renamed = {"renamed_columns": {"value": "amount"}}
        relabelled.define("seq, id, version, deleted, value as amount", settings=renamed)
        old_name.define(settings={"renamed_from": "old_name"})
        (project.folder / "models/old_name.sql").rename(project.folder / "models/new_name.sql")
        self.start = stored_state(project)
        self.reset = Backup(project.engine).restore
