"""Ingests: each is one request to add books, with the jobs that came of it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, exists, func, select

from manuscripts.domain.clock import now
from manuscripts.domain.pages import Progress
from manuscripts.domain.text import storable
from manuscripts.store.database.schema import ingests, jobs, pages
from manuscripts.store.staff.jobs import UNFINISHED, State

STOPPING_TIME = timedelta(seconds=30)
REPEATABLE = jobs.c.url.is_not(None) | jobs.c.book_id.is_not(None)  # A bad line is not.


@dataclass(frozen=True)
class Ingest:
    id: int
    title: str
    requested_by: str
    requested_at: datetime
    cancelled_at: datetime | None
    states: Counter[str]
    books: int

    @property
    def state(self) -> State:
        order = State.RUNNING, State.WAITING, State.CANCELLED, State.FAILED
        return next((state for state in order if self.states[state]), State.DONE)

    @property
    def active(self) -> bool:
        return self.state in (State.RUNNING, State.WAITING)

    @property
    def may_change(self) -> bool:
        """Pages that were on their way when it was cancelled still come in."""
        return self.active or bool(self.cancelled_at and now() - self.cancelled_at < STOPPING_TIME)


def add_ingest(connection: Connection, title: str, requested_by: str, hold: bool) -> int:
    values = {"title": storable(title), "requested_by": requested_by, "requested_at": now(), "hold": hold}
    return int(connection.scalars(ingests.insert().values(values).returning(ingests.c.id)).one())


def cancel_ingest(connection: Connection, ingest_id: int) -> int:
    connection.execute(ingests.update().filter_by(id=ingest_id).values(cancelled_at=now()))
    query = jobs.update().where(jobs.c.ingest_id == ingest_id, UNFINISHED)
    return connection.execute(query.values(state=State.CANCELLED)).rowcount


def retry_ingest(connection: Connection, ingest_id: int) -> int:
    connection.execute(
        ingests.update().filter_by(id=ingest_id).values(cancelled_at=None, retries=ingests.c.retries + 1)
    )
    query = jobs.update().where(jobs.c.ingest_id == ingest_id, jobs.c.state.in_([State.FAILED, State.CANCELLED]))
    query = query.where(REPEATABLE)
    return connection.execute(query.values(state=State.WAITING, starts=0, failure=None)).rowcount


def count_ingests(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(ingests)) or 0


def list_ingests(connection: Connection, only: int | None = None, offset: int = 0, limit: int = 20) -> list[Ingest]:
    """The newest first."""
    query = select(*ingests.c["id", "title", "requested_by", "requested_at", "cancelled_at"]).order_by(
        ingests.c.id.desc()
    )
    found = []
    for row in connection.execute(
        (query if only is None else query.filter_by(id=only)).offset(offset).limit(limit)
    ).all():
        by_state = select(jobs.c.state, func.count(), func.count(jobs.c.book_id)).filter_by(ingest_id=row.id)
        counts = connection.execute(by_state.group_by(jobs.c.state)).all()
        states = Counter({state: count for state, count, _ in counts})
        found.append(
            Ingest(
                row.id,
                row.title,
                row.requested_by,
                row.requested_at,
                row.cancelled_at,
                states,
                sum(n for *_, n in counts),
            )
        )
    return found


def ingest_progress(connection: Connection, ingest_id: int) -> Progress:
    its_books = select(jobs.c.book_id).where(jobs.c.ingest_id == ingest_id)
    query = select(pages.c.status, func.count()).where(pages.c.book_id.in_(its_books), pages.c.position.is_not(None))
    return Progress.of(connection.execute(query.group_by(pages.c.status)))


def can_be_retried(connection: Connection, ingest_id: int) -> bool:
    stopped = jobs.c.ingest_id == ingest_id, jobs.c.state.in_([State.FAILED, State.CANCELLED]), REPEATABLE
    return bool(connection.scalar(select(exists().where(*stopped))))


def paused_until(connection: Connection, ingest_id: int) -> datetime | None:
    """When a server that this ingest waits for may be asked again, even if it is another ingest that it told so."""
    hosts = select(jobs.c.host).where(jobs.c.ingest_id == ingest_id, UNFINISHED).correlate(None)
    paused = jobs.c.state == State.RUNNING, jobs.c.host.in_(hosts), jobs.c.paused_until > now()
    until: datetime | None = connection.scalar(select(func.max(jobs.c.paused_until)).where(*paused))
    return until
