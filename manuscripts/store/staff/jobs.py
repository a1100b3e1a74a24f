"""Ingests that wait for a worker. These tables, not the queue, say what is unfinished."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, case, func, select

from manuscripts.store.database.library import now
from manuscripts.store.database.schema import books, ingests, jobs, pages
from manuscripts.store.records import Progress
from manuscripts.text import storable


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
    """Either a URL to walk down to its books, or one stored book to fetch and score."""

    id: int
    ingest_id: int
    url: str | None
    book_id: str | None
    host: str
    state: State
    starts: int
    failure: str | None
    collection_id: int | None
    hold: bool
    retries: int
    book_label: str | None


@dataclass(frozen=True)
class Ingest:
    id: int
    title: str
    requested_by: str
    requested_at: datetime
    states: Counter[str]
    books: int

    @property
    def state(self) -> State:
        order = State.RUNNING, State.WAITING, State.CANCELLED, State.FAILED
        return next((state for state in order if self.states[state]), State.DONE)

    @property
    def active(self) -> bool:
        return self.state in (State.RUNNING, State.WAITING)


def add_ingest(connection: Connection, title: str, requested_by: str, hold: bool) -> int:
    values = {"title": storable(title), "requested_by": requested_by, "requested_at": now(), "hold": hold}
    values["cancelled"] = False
    return int(connection.scalars(ingests.insert().values(values).returning(ingests.c.id)).one())


def add_job(connection: Connection, ingest_id: int, host: str, **what: str | int | None) -> None:
    """`what` is a `book_id`, or a `url` with any `collection_id`. A book is handed out once in an ingest."""
    if ingest_id not in connection.scalars(select(jobs.c.ingest_id).filter_by(book_id=what.get("book_id", ""))).all():
        # Books that are still being found when their ingest is cancelled must not start.
        cancelled = connection.scalar(select(ingests.c.cancelled).filter_by(id=ingest_id))
        state = State.CANCELLED if cancelled else State.WAITING
        connection.execute(jobs.insert(), {"ingest_id": ingest_id, "host": host, "state": state} | what)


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
    """Those that are running, since their workers may have died, and the first few that wait."""
    running = _jobs(connection, jobs.c.host == host, jobs.c.state == State.RUNNING, limit=1000)
    return running + _jobs(connection, jobs.c.host == host, jobs.c.state == State.WAITING, limit=20)


def start_job(connection: Connection, job_id: int) -> bool:
    query = jobs.update().where(jobs.c.id == job_id, UNFINISHED)
    return bool(connection.execute(query.values(state=State.RUNNING, starts=jobs.c.starts + 1)).rowcount)


def finish_job(connection: Connection, job_id: int, failure: str | None) -> None:
    query = jobs.update().where(jobs.c.id == job_id, jobs.c.state == State.RUNNING)
    connection.execute(
        query.values(state=State.FAILED if failure else State.DONE, failure=failure and storable(failure))
    )


def cancel_ingest(connection: Connection, ingest_id: int) -> int:
    connection.execute(ingests.update().filter_by(id=ingest_id).values(cancelled=True))
    query = jobs.update().where(jobs.c.ingest_id == ingest_id, UNFINISHED)
    return connection.execute(query.values(state=State.CANCELLED)).rowcount


def retry_ingest(connection: Connection, ingest_id: int) -> int:
    connection.execute(ingests.update().filter_by(id=ingest_id).values(cancelled=False, retries=ingests.c.retries + 1))
    query = jobs.update().where(jobs.c.ingest_id == ingest_id, jobs.c.state.in_([State.FAILED, State.CANCELLED]))
    return connection.execute(query.values(state=State.WAITING, starts=0, failure=None)).rowcount


def count_ingests(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(ingests)) or 0


def list_ingests(connection: Connection, only: int | None = None, offset: int = 0, limit: int = 20) -> list[Ingest]:
    """The newest first."""
    query = select(*ingests.c["id", "title", "requested_by", "requested_at"]).order_by(ingests.c.id.desc())
    found = []
    for row in connection.execute(
        (query if only is None else query.filter_by(id=only)).offset(offset).limit(limit)
    ).all():
        by_state = select(jobs.c.state, func.count(), func.count(jobs.c.book_id)).filter_by(ingest_id=row.id)
        counts = connection.execute(by_state.group_by(jobs.c.state)).all()
        states = Counter({state: count for state, count, _ in counts})
        found.append(Ingest(row.id, row.title, row.requested_by, row.requested_at, states, sum(n for *_, n in counts)))
    return found


def ingest_progress(connection: Connection, ingest_id: int) -> Progress:
    its_books = select(jobs.c.book_id).where(jobs.c.ingest_id == ingest_id)
    query = select(pages.c.status, func.count()).where(pages.c.book_id.in_(its_books), pages.c.position.is_not(None))
    return Progress.of(connection.execute(query.group_by(pages.c.status)))
