"""Pulls one source."""

import json
import os
from collections.abc import Iterator

from tidemark._dbt import Project
from tidemark._pull.files import pull_files
from tidemark._pull.job import Job, Outcome
from tidemark._pull.rounds import pull_round
from tidemark._pull.sources import Source, new_connector
from tidemark.connectors import Context, ItemConnector, Limits, Rejected


def pull_source(
    project: Project, source: Source, *, replay: bool = False, full: bool = False, is_named: bool = True
) -> Iterator[Outcome]:
    """Gives each outcome once it is committed. A failure is an outcome too, so that other sources still run."""
    job, declaration = Job(project, source), source.declaration
    credential = _credential(source)
    if credential and len(credential) >= 8 and json.dumps(credential)[1:-1] in json.dumps(declaration.record()):
        # Not recorded as other failures are, since that would store the declaration.
        error = "its declaration holds the credential, and would be stored with each load. Keep only the authorization."
        yield Outcome("rejected", error_class="misconfigured", error=error)
        return
    job.secrets.add(credential or "")
    try:
        if declaration.authorization and not credential:
            name = declaration.authorization.removeprefix("env:")
            raise Rejected(f"the environment variable {name} is not set. Set it.", error_class="unauthorized")
        context = Context(
            scope=declaration.scope,
            tenant=declaration.tenant,
            credential=credential,
            options=declaration.model_dump()["options"],
            limits=Limits(**declaration.limits.model_dump()),
            project_dir=project.root.absolute(),
        )
        connector = new_connector(declaration.kind, context)
        if isinstance(connector, ItemConnector):
            yield from pull_round(job, connector, full=full)
        else:
            # A --full that is meant for an API must not rewrite the loads of every folder.
            yield from pull_files(job, connector, replay=replay, full=full and is_named)
    except Exception as error:  # A user's connector may raise anything.
        yield job.fail(error)


def _credential(source: Source) -> str | None:
    reference = source.declaration.authorization
    return os.environ.get(reference.removeprefix("env:"), "").strip() if reference else None
