"""A warehouse in mid-life, every operation that writes to it, and the states in which each may leave it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from unittest import mock

from click.testing import CliRunner

from support.faults import error_of, intercepted, is_commit, is_write, undisturbed
from support.sources import CHANGE_SETTINGS, Extracts, Log
from support.states import Backup, stored_state, wait_until_alone
from tidemark._cli import main
from tidemark._dbt import Project
from tidemark._errors import TidemarkError

SIGNATURE = ("--by", "on-call", "--note", "checked with the source")
BATCHED = CHANGE_SETTINGS | {"batch_size": 3}

# Batches of three. Each of the last two writes to the table, the journal and the quarantine.
CHANGES = [
    [(1, "a", 1, False, 10), (2, "b", 1, False, 20), (3, "c", 2, False, 30)],
    [(4, "a", 2, False, 11), (5, "d", 1, False, 40), (6, "b", 2, True, None)],
    [(7, "a", 3, False, 12), (8, "c", 1, False, 29), (9, None, 1, False, 0)],
    [(10, "d", 2, True, None), (11, "e", 1, False, 50), (12, "e", 1, False, 51)],
]
TOTALS = """
    {{ config(materialized='incremental', meta={'tidemark': {'trust_on': true}}) }}
    select value % 2 as parity, sum(value) as total
    from {{ tidemark.active(ref('readings')) }} as readings
    where {{ tidemark.in_changed_groups(ref('readings'), {'parity': 'value % 2'}) }}
    group by 1
"""


def write_snapshot(project, stream):
    body = f"{{{{ tidemark.bitemporal(ref('{stream}')) }}}}"
    project.write(f"snapshots/{stream}_history.sql", f"{{% snapshot {stream}_history %}}{body}{{% endsnapshot %}}")


def dbt(*arguments):
    def act(project):
        if failures := project.dbt(*arguments, check=False).failures():
            raise TidemarkError("\n".join(failures.values()))

    return act


def command(*arguments):
    """A `tidemark` command that is spared the parse. A `{}` stands for the project's folder."""

    def act(project):
        def parsed(options):
            if not options.selection():
                return project.parsed()
            selected = Project(options)
            selected.manifest = project.parsed().manifest
            return selected

        with mock.patch("tidemark._cli._options.Project", parsed):
            line = [part.replace("{}", str(project.folder)) for part in arguments]
            result = CliRunner().invoke(main, [*line, *project.options.flags()], catch_exceptions=False)
        if result.exit_code not in (0, 3):  # A stream that needs a person is no failure of the command.
            raise TidemarkError(result.output)

    return act


def sql(statement):
    return lambda project: project.sql(statement)


@dataclass(frozen=True)
class Operation:
    act: Callable
    # For each commit before its last, other steps that lead to the same state.
    partway: tuple = ()
    # What a repeat does once the operation has committed, unless it does nothing.
    refusal: str | None = None
    records_repeat_in: str | None = None


def batches_of(stream, without_last):
    run = dbt("run", "--select", stream)
    return Operation(run, partway=([sql(without_last), run],))


RUN = batches_of("readings", "delete from raw.readings where seq > 9")
SNAPSHOT = Operation(dbt("snapshot", "--select", "readings_history"))
LAND = ("land", "--into", "landed.lots", "{}/lots-2026-08-01.csv")
OPERATIONS = {
    "run": RUN,
    "first_build": batches_of("unbuilt", "delete from raw.unbuilt where seq > 3"),
    "run_after_hook": Operation(dbt("run", "--select", "hooked")),
    "extracts": batches_of("lots", "delete from raw.lots_manifest where extract_id = 3"),
    "full_refresh": Operation(dbt("run", "--select", "readings", "--full-refresh"), records_repeat_in="readings"),
    "resolve": Operation(command("resolve", "parcels", "accept", *SIGNATURE), refusal="nothing is held"),
    "retract": Operation(command("retract", "readings", "--batch", "2", *SIGNATURE), refusal="retracted already"),
    "resync": Operation(
        command("resync", "readings", "--from", "raw.restored", "--position", "5", *SIGNATURE),
        records_repeat_in="readings",
    ),
    "backfill": Operation(command("backfill", "readings", "--from", "raw.archive", "--id", "2019", *SIGNATURE)),
    "land": Operation(command(*LAND, "{}/lots-2026-08-02.csv"), partway=([command(*LAND)],)),
    "first_snapshot": Operation(dbt("snapshot", "--select", "parcels_history")),
    "snapshot": SNAPSHOT,
    "derived": Operation(dbt("run", "--select", "totals")),
    "tidemark_run": Operation(
        command("run", "--select", "readings readings_history"), partway=(*RUN.partway, [RUN.act])
    ),
}


class Scene:
    """A project in which each operation has work waiting. `reset` brings that moment back."""

    operations = OPERATIONS

    def __init__(self, project):
        self.project, self._trials = project, {}
        readings, unbuilt = Log(project, "readings", BATCHED), Log(project, "unbuilt", BATCHED)
        hooked = Log(project, "hooked", pre_hook={"sql": "select 1", "transaction": False})
        parcels, lots = Extracts(project, "parcels"), Extracts(project, "lots")
        project.write("models/totals.sql", TOTALS)
        write_snapshot(project, "readings")
        write_snapshot(project, "parcels")
        project.write("lots-2026-08-01.csv", "id,owner\n1,Ada\n2,Bo\n")
        project.write("lots-2026-08-02.csv", "id,owner,area\n1,Ada,5\nshort\n2,Cy,7\n")
        for table, rows in {
            "restored": [(4, "a", 2, False, 11), (2, "b", 1, False, 20), (5, "f", 1, False, 60)],
            "archive": [(0, "c", 0, False, 28), (0, "z", 1, False, 90)],
        }.items():
            project.sql(f"create table raw.{table} as select * from raw.readings")
            project.insert(f"raw.{table}", rows)

        readings.add(*CHANGES[0])
        hooked.add(*CHANGES[0])
        for copies in (parcels, lots):
            copies.add({"1-4": "a"})
        parcels.add({"1-1": "b"})  # Held as truncated.
        project.dbt("build", "--exclude", "unbuilt", "parcels_history")
        readings.feed(*CHANGES[1])

        readings.add(*CHANGES[2], *CHANGES[3])
        hooked.add(*CHANGES[2])
        unbuilt.add(*CHANGES[0], *CHANGES[2])
        lots.add({"1-2": "a", "3-5": "b"})
        lots.add({"1-1": "a"})  # Will be held.
        self.start = stored_state(project)
        self.reset = Backup(project.engine).restore

    def state_after(self, *steps):
        """The state to which the steps lead from the start. It leaves the scene at the start."""
        self.reset()
        for step in steps:
            step(self.project)
        state = stored_state(self.project)
        self.reset()
        return state

    def trial(self, name):
        """Resets the scene for an operation."""
        if name in self._trials:
            self.reset()
        else:
            self._trials[name] = Trial(self, self.operations[name])
        return self._trials[name]


class Trial:
    """One operation, with what it does when nothing disturbs it."""

    def __init__(self, scene, operation):
        self.scene, self.operation = scene, operation
        with intercepted(undisturbed) as self.statements:
            self.end = scene.state_after(operation.act)
        assert self.end != scene.start
        self.whole_states = [scene.start, *(scene.state_after(*steps) for steps in operation.partway), self.end]

    @cached_property
    def writes(self):
        """The numbers of the statements that write, and of the commits that have something to commit."""
        found = [(number, sql) for number, sql in enumerate(self.statements) if is_write(sql)]
        return [
            number
            for (_, previous), (number, sql) in pairwise([(None, "COMMIT"), *found])
            if not (is_commit(previous) and is_commit(sql))
        ]

    @property
    def commits(self):
        """The numbers of the statements of each commit: from its first write on, reads included."""
        numbers, is_open = [], False
        for number, sql in enumerate(self.statements):
            if is_open or number in self.writes:
                numbers.append(number)
                is_open = not is_commit(sql)
        return numbers

    def act(self):
        self.operation.act(self.scene.project)

    def assert_whole(self, state, moment):
        def differing(other):
            return sorted(table for table in state | other if state.get(table) != other.get(table))

        nearest = min(map(differing, self.whole_states), key=len)
        assert not nearest, f"{moment}: half a commit is stored, in {', '.join(nearest)}"

    def assert_retry_finishes(self, moment):
        project, operation = self.scene.project, self.operation
        was_done = stored_state(project) == self.end
        error = error_of(self.act)
        assert (operation.refusal in error) if was_done and operation.refusal else error is None, f"{moment}: {error}"

        state = stored_state(project)
        if was_done and operation.records_repeat_in:
            ledger = state[f"analytics.{operation.records_repeat_in}__batches"]
            repeat = ledger.pop()
            assert (repeat["rows_applied"], repeat["cursor_from"]) == (0, repeat["cursor_to"]), moment
        assert state == self.end, moment

    def assert_recovers(self, moment, retried=()):
        """Checks what a disturbance left and that a retry finishes it, and goes back to the start.

        It spares the retry from a state that is among those `retried` already.
        """
        wait_until_alone(self.scene.project)
        state = stored_state(self.scene.project)
        self.assert_whole(state, moment)
        if state not in retried:
            self.assert_retry_finishes(moment)
        if state not in retried or state != self.scene.start:
            self.scene.reset()
        return state

    def moment(self, number):
        return f"statement {number} ({' '.join(self.statements[number].split())[:80]})"
