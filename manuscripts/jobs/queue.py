"""The huey queue. A task only wakes a worker, which asks the catalogue for a job: so a lost task loses no work."""

import logging
from collections.abc import Callable
from typing import Any

from huey import PostgresHuey, RedisHuey, SqliteHuey
from huey.serializer import JSONSerializer

from manuscripts.domain.errors import FrontispieceError
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.database.postgresql import connection_string

QUEUE_FILE = "queue.sqlite"


def _huey(catalogue: Catalogue, url: str | None) -> Any:
    # huey's default is pickle, by which whoever can write to the queue could run code in a worker.
    name, options = f"frontispiece{catalogue.id}", {"results": False, "serializer": JSONSerializer()}
    if url is None:
        return SqliteHuey(name, filename=str(catalogue.folder / QUEUE_FILE), timeout=60, **options)
    if url.startswith(("redis://", "rediss://", "unix://")):
        return RedisHuey(name, url=url, **options)
    if url.startswith("postgres"):
        # Two processes that make huey's tables at once would collide.
        with catalogue.writing():
            return PostgresHuey(name, dsn=connection_string(url), **options)
    raise ValueError("its URL must start with redis://, rediss://, unix:// or postgresql://")


class Queue:
    """At `url`, or else beside the catalogue: on its PostgreSQL server, or in a SQLite file of its own."""

    def __init__(
        self, catalogue: Catalogue, url: str | None = None, take_jobs: Callable[[], None] = lambda: None
    ) -> None:
        try:
            self.huey = _huey(catalogue, url or catalogue.url)
            self.huey.pending_count()
        except Exception as error:  # Each kind of storage raises its own driver's errors.
            raise FrontispieceError(f"The queue cannot be used: {str(error).partition(chr(10))[0]}") from error

        def work() -> None:
            take_jobs()

        self._work = self.huey.task()(work)

    def close(self) -> None:
        self.huey.storage.close()

    def wake_a_worker(self) -> None:
        """A failure only delays the job: workers also look for themselves, now and then."""
        try:
            if not self.huey.pending_count():
                self._work()
        except Exception as error:
            logging.getLogger(__name__).warning("The queue cannot be reached: %s", error)
