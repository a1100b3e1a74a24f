"""A catalogue on a PostgreSQL server, for several machines."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from hashlib import sha256
from typing import Any
from zlib import crc32

from sqlalchemy import URL, Connection, Engine, Float, create_engine, event, extract, func, make_url, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import ArgumentError, DBAPIError

from manuscripts.domain.errors import StoreError
from manuscripts.domain.locks import Rescheduling
from manuscripts.store.database.schema import timers

# The server notices within a minute that a machine has gone, and frees its locks.
SESSION = "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; SET jit = off"


def parse_url(text: str) -> URL:
    with suppress(ArgumentError, ValueError):
        if (url := make_url(text)).get_backend_name() in ("postgresql", "postgres"):
            return url.set(drivername="postgresql")
    raise StoreError("A PostgreSQL URL looks like postgresql://USER:PASSWORD@HOST/DATABASE.")


def connection_string(text: str) -> str:
    """For psycopg itself, which refuses spaces that SQLAlchemy leaves in a URL."""
    from psycopg.conninfo import make_conninfo

    url = parse_url(text)
    parameters: dict[str, Any] = url.translate_connect_args(username="user", database="dbname") | dict(url.query)
    return make_conninfo(**parameters)


def _configure(connection: Any, _: object) -> None:
    """Not in the `options` parameter: PgBouncer refuses that, and the URL may have its own."""
    connection.execute(SESSION)
    connection.commit()


class AdvisoryLocks:
    """All of a process's locks live on one connection, and end with it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.connection: Connection | None = None
        self.held: set[int] = set()  # The server lets a connection take its own lock twice.
        self.mutex = threading.Lock()

    def close(self) -> None:
        with self.mutex:
            if self.connection:
                self.connection.invalidate()
                self.connection.close()
                self.connection = None

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self.mutex:
            try:
                self.connection = self.connection or self.engine.connect()
                with self.connection.begin():
                    yield self.connection
            except DBAPIError as error:
                raise StoreError(f"The catalogue cannot be used: {error.orig}") from error

    @contextmanager
    def attempt(self, name: str) -> Iterator[bool]:
        key = int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
        with self._transaction() as connection:
            if ours := key not in self.held and bool(connection.scalar(select(func.pg_try_advisory_lock(key)))):
                self.held.add(key)
        try:
            yield ours
        finally:
            if ours:
                self.held.discard(key)
                with suppress(StoreError), self._transaction() as connection:  # A lost connection has no locks.
                    connection.execute(select(func.pg_advisory_unlock(key)))

    def timer(self, name: str, reschedule: Rescheduling) -> float:
        now = extract("epoch", func.clock_timestamp()).cast(Float)  # the server's: workers' clocks may differ
        lock_row = (
            insert(timers).values(name=name, moment=0).on_conflict_do_update(timers.primary_key, set_={"name": name})
        )
        with self._transaction() as connection:
            left: float = connection.scalars(lock_row.returning(timers.c.moment - now)).one()
            if seconds := reschedule(left):
                connection.execute(timers.update().where(timers.c.name == name).values(moment=now + seconds))
        return left


class Postgresql:
    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
    begin_migrating = "SELECT pg_advisory_xact_lock(1, 1)"  # It stands idle while the backup is made.

    def __init__(self, text: str) -> None:
        url = parse_url(text)
        self.name = url.set(query={}).render_as_string(hide_password=True)
        connecting: dict[str, Any] = {"connect_timeout": 10, "client_encoding": "utf8"}
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args=connecting | {"prepare_threshold": None},
            pool_pre_ping=True,
            pool_size=8,
            max_overflow=8,
            pool_timeout=120,
            hide_parameters=True,
        )
        event.listen(self.engine, "connect", _configure)
        self.locks = AdvisoryLocks(self.engine)

    def begin_writing(self, only_book: str | None) -> str:
        """A writer that freezes in its turn is cut off."""
        locks = ["pg_advisory_xact_lock(1, 1)"]
        if only_book:
            locks = [
                "pg_advisory_xact_lock_shared(1, 1)",
                f"pg_advisory_xact_lock(2, {crc32(only_book.encode()) >> 1})",
            ]
        return "; SELECT ".join(["SET LOCAL idle_in_transaction_session_timeout = '2min'", *locks])

    def give_back_space(self) -> None:
        """The server's autovacuum makes it free for new books; only a rewrite, which stops readers, would return it."""

    def close(self) -> None:
        self.locks.close()
        self.engine.dispose()

    def migrating(self, connection: Connection) -> AbstractContextManager[None]:
        return nullcontext()

    def obstacle(self) -> None:
        """The server's own errors say what is wrong."""
