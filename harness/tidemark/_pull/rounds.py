"""Lands one round of an ItemConnector: all its pages and its token in one commit, or nothing."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from tidemark._land.landing import Origin
from tidemark._land.spool import storable
from tidemark._pull.delta import Delta
from tidemark._pull.items import ItemWriter
from tidemark._pull.job import Job, Outcome, landed
from tidemark.connectors import ItemConnector, Rejected, Retryable, TokenExpired

_MOST_RACES = 3


class _Overtaken(Exception):
    """Another pull has moved the token since this round began."""


@dataclass(frozen=True)
class _Start:
    revision: int
    token: str | None
    why: str | None  # Why no stored token is used.


def pull_round(job: Job, connector: ItemConnector, *, full: bool) -> Iterator[Outcome]:
    """Gives nothing if nothing has changed."""
    for _ in range(_MOST_RACES):
        with job.transaction() as transaction:
            start = _Start(**transaction.call("_pull_position", fingerprint=job.source.declaration.fingerprint()))
        if start.why == "first" and isinstance(connector, Delta):
            start = _Start(start.revision, connector.first_token, start.why)
        job.secrets.add(start.token or "")
        try:
            outcome = _round(job, connector, _Start(start.revision, None, "requested") if full else start)
        except _Overtaken:
            continue  # The winner may have fetched before this pull was asked for, so go on from its token.
        if outcome:
            yield outcome
        return
    raise Retryable(f"other pulls moved the token first, {_MOST_RACES} times. Run fewer at once.", error_class="busy")


def _round(job: Job, connector: ItemConnector, start: _Start) -> Outcome | None:
    try:
        return _fetch_and_store(job, connector, start)
    except TokenExpired:
        return _fetch_and_store(job, connector, _Start(start.revision, None, start.why or "expired"))


def _fetch_and_store(job: Job, connector: ItemConnector, start: _Start) -> Outcome | None:
    declaration, is_enumeration = job.source.declaration, start.token is None
    why_enumeration = start.why if is_enumeration else None
    with job.spool() as spool:
        with ItemWriter(spool, job.source.columns, declaration.reading.rename) as writer:
            token, pages = _fetch(job, connector, start.token, writer)
        origin = Origin(
            "enumeration" if is_enumeration else "changes",
            writer.sha256(),
            load_id=str(uuid.uuid4()),  # The token tells whether a round is a repeat, and its content cannot.
            details={"pages": pages, "enumeration": why_enumeration} | writer.details(),
            **job.origin_facts(),
        )

        with job.transaction() as transaction:
            fingerprint = declaration.fingerprint()
            if not transaction.call("_pull_advance", revision=start.revision, token=token, fingerprint=fingerprint):
                raise _Overtaken
            # A first round is a load even if it is empty: a token only holds while its table exists.
            load = transaction.landing.store(origin, spool) if spool.rows or start.why else None
            transaction.call("_pull_end_failures", file_names=[None], load=load and load.load)
            if not load:
                return None
            vanished = transaction.call("_pull_finish_items", load=load.load, is_enumeration=is_enumeration)
    return landed(load, enumeration=why_enumeration, vanished=vanished)


def _fetch(job: Job, connector: ItemConnector, token: str | None, writer: ItemWriter) -> tuple[str, int]:
    """Spools the pages, and gives the next token and how many there were."""
    limit = job.source.declaration.limits.max_pages
    for number, page in enumerate(connector.pages(token), 1):
        for change in page.changes:
            writer.write(change)
        if page.token is not None:
            if not isinstance(page.token, str) or not page.token or storable(page.token) != page.token:
                raise Rejected(f"the token of page {number:,} is empty, or is not text.", error_class="malformed")
            job.secrets.add(page.token)
            return page.token, number
        if number >= limit:
            raise Rejected(f"it has more pages than limits.max_pages, which is {limit:,}.", error_class="over_limit")
    raise Rejected("its pages ended without a token, so the round may be unfinished.", error_class="malformed")
