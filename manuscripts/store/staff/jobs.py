"""Jobs for workers. This table, not the queue, says what is unfinished."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select

from manuscripts.domain.text import storable
from manuscripts.store.database.schema import books, ingests, jobs


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = jobs.c.state.in_([State.WAITING, State.RUNNING])
JOBS = select(jobs, ingests.c.hold, ingests.c.retries, books.c.label).select_from(jobs.join(ingests).outerjoin(books))


@dataclass(frozen=True)
class Job:
    """Either a URL to walk down to its books, or one stored book to fetch and score. A bad line has neither."""

    id: int
    ingest_id: int
    url: str | None
    book_id: str | None
    host: str
    state: State
    starts: int
    failure: str | None
    reference: dict[str, Any] | None
    note: str | None
    paused_until: datetime | None
    hold: bool
    retries: int
    book_label: str | None


def add_job(connection: Connection, ingest_id: int, host: str, **what: object) -> None:
    """`what` is a `book_id`, or a `url` with its `reference`. A book has one job in an ingest."""
    # Books that are still being found when their ingest is cancelled must not start.
    cancelled = connection.scalar(select(ingests.c.cancelled_at).filter_by(id=ingest_id))
    state = State.CANCELLED if cancelled else State.WAITING
    earlier = select(jobs.c.ingest_id, jobs.c.id).filter_by(book_id=what.get("book_id", ""))
    if job_id := dict(connection.execute(earlier).all()).get(ingest_id):  # Another source has brought it again.
        connection.execute(jobs.update().filter_by(id=job_id).where(~UNFINISHED).values(state=state, failure=None))
    else:
        connection.execute(jobs.insert(), {"ingest_id": ingest_id, "host": host, "state": state} | what)


def add_failed_job(connection: Connection, ingest_id: int, host: str, failure: str, **what: object) -> None:
    """So that each source that could not be read is listed, and can be tried again by itself."""
    failed = {"ingest_id": ingest_id, "host": host, "state": State.FAILED, "failure": storable(failure)}
    if url := what.get("url"):
        connection.execute(jobs.delete().filter_by(host=host, state=State.FAILED, ingest_id=ingest_id, url=url))
    connection.execute(jobs.insert(), failed | what)


def pause_job(connection: Connection, job_id: int, until: datetime | None) -> None:
    connection.execute(jobs.update().filter_by(id=job_id).values(paused_until=until))


def _jobs(connection: Connection, *conditions: ColumnElement[bool], limit: int = 1) -> list[Job]:
    return [Job(*row) for row in connection.execute(JOBS.where(*conditions).order_by(jobs.c.id).limit(limit))]


def get_job(connection: Connection, job_id: int) -> Job | None:
    return next(iter(_jobs(connection, jobs.c.id == job_id)), None)


def jobs_of(connection: Connection, ingest_id: int, offset: int, limit: int) -> list[Job]:
    """Those that failed come first, then those that are running."""
    urgency = case({State.FAILED: 0, State.RUNNING: 1}, value=jobs.c.state, else_=2)
    query = JOBS.where(jobs.c.ingest_id == ingest_id).order_by(urgency, jobs.c.id)
    return [Job(*row) for row in connection.execute(query.offset(offset).limit(limit))]


def unfinished_hosts(connection: Connection) -> list[str]:
    """The one that has waited longest first."""
    return list(
        connection.scalars(select(jobs.c.host).where(UNFINISHED).group_by("host").order_by(func.min(jobs.c.id)))
    )


def count_unfinished(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(jobs).where(UNFINISHED)) or 0


def next_jobs(connection: Connection, host: str) -> list[Job]:
    """Those that are running, since their workers may have died, and the first few that wait: new ones first."""
    running = _jobs(connection, jobs.c.host == host, jobs.c.state == State.RUNNING, limit=1000)
    waiting = jobs.c.host == host, jobs.c.state == State.WAITING
    new = _jobs(connection, *waiting, jobs.c.starts == 0, limit=20)
    return running + new + _jobs(connection, *waiting, jobs.c.starts > 0, limit=20)


def start_job(connection: Connection, job_id: int) -> bool:
    query = jobs.update().where(jobs.c.id == job_id, UNFINISHED)
    return bool(
        connection.execute(query.values(state=State.RUNNING, starts=jobs.c.starts + 1, paused_until=None)).rowcount
    )


def postpone_job(connection: Connection, job_id: int) -> None:
    connection.execute(jobs.update().filter_by(id=job_id, state=State.RUNNING).values(state=State.WAITING))


def finish_job(connection: Connection, job_id: int, failure: str | None, note: str | None = None) -> None:
    query = jobs.update().where(jobs.c.id == job_id, jobs.c.state == State.RUNNING)
    connection.execute(
        query.values(state=State.FAILED if failure else State.DONE, failure=failure and storable(failure), note=note)
    )
