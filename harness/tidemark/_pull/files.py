"""Lands the files of a FileConnector, each as one load. No file's trouble stops the others."""

from collections.abc import Iterator

from tidemark._errors import TidemarkError
from tidemark._land.errors import OverLimit
from tidemark._land.file_changes import FileVersion, StillChanging, file_version, unchanged
from tidemark._land.files import read_file
from tidemark._land.landing import Origin
from tidemark._land.options import MIB
from tidemark._land.spool import storable
from tidemark._pull.job import Job, Outcome, landed
from tidemark._terminal import warn
from tidemark.connectors import File, FileConnector


def pull_files(job: Job, connector: FileConnector, *, replay: bool, full: bool) -> Iterator[Outcome]:
    with job.transaction() as transaction:
        known = transaction.call("_pull_known_files", replay=replay)
    done, rejected = ({(row["file_name"], row["sha256"]) for row in known[state]} for state in ("landed", "rejected"))
    reading = job.source.declaration.read_options().given()
    if full:
        done -= {(row["file_name"], row["sha256"]) for row in known["landed"] if row["reading"] != reading}
    elif known["landed"] and all(row["reading"] != reading for row in known["landed"]):
        # Only a person knows whether the new options are for the old files too.
        warn(
            f"{job.source.name}: its files were landed with other reading options. If those were wrong, "
            f"run `tidemark pull {job.source.name} --full`."
        )

    handled = set()
    for file in connector.files():
        name, sha256, outcome = storable(file.name), None, None
        try:
            if not file.complete:
                raise StillChanging
            version = file_version(file.path)
            with unchanged(file.path, version):
                origin = Origin.of_file(file.path, name, reading=reading, may_correct=full, **job.origin_facts())
            sha256 = origin.sha256
            if (name, sha256) in done:
                continue
            if (name, sha256) not in rejected:
                outcome = _land(job, file, origin, version)
        except StillChanging:
            outcome = Outcome("waiting", name)
        except (TidemarkError, OSError) as error:
            outcome = job.fail(error, name, sha256)
        handled.add(name)
        if outcome:
            yield outcome

    # The listing has worked, and the rest of what was failing has been removed, or put back as it was landed.
    with job.transaction() as transaction:
        transaction.call("_pull_end_failures", file_names=[None, *sorted(set(known["failing"]) - handled)])


def _land(job: Job, file: File, origin: Origin, version: FileVersion) -> Outcome | None:
    declaration = job.source.declaration
    with job.spool() as spool:
        with unchanged(file.path, version):
            if (limit := declaration.limits.max_file_mib) and file.path.stat().st_size > limit * MIB:
                raise OverLimit(f"it is larger than limits.max_file_mib, which is {limit:g}.")
            read_file(file.path, declaration.read_options(), spool)
        # Checked again under the lock, or older bytes could land on top of those that another pull has just read.
        with job.transaction() as transaction, unchanged(file.path, version):
            load = transaction.landing.store(origin, spool)
            transaction.call("_pull_end_failures", file_names=[load.file_name], load=load.load, sha256=load.sha256)
    return None if load.skipped else landed(load, file_name=load.file_name)
