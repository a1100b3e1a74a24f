"""A worker: the same on one machine as on many.

It holds a lock on each job that it runs. A job that is marked running while its lock is free has lost its worker, and
is taken like a waiting one.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from manuscripts.analysis.interface import PageModel
from manuscripts.curation.refresh import refresh
from manuscripts.domain.errors import Cancelled, FrontispieceError, StoreError
from manuscripts.domain.provenance.credentials import masked
from manuscripts.domain.provenance.references import Reference
from manuscripts.domain.tally import Tally, Watch
from manuscripts.domain.text import counted
from manuscripts.ingest.crops import fetch_new_crops
from manuscripts.ingest.embedding import embed_curated_pictures
from manuscripts.ingest.page_fetcher import PageFetcher
from manuscripts.ingest.pipeline import Pipeline
from manuscripts.jobs.dispatch import FILES, dispatch, files_here
from manuscripts.jobs.queue import Queue
from manuscripts.network.client import Client
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.staff import jobs
from manuscripts.store.staff.jobs import Job, State
from saliency.errors import ModelError

JOBS_AT_ONCE = 6  # each for another host, so that a slow one holds up only itself
LOOK_EVERY_SECONDS, CHORE_SECONDS, CHECK_CANCELLING_SECONDS = 5, 3, 0.5
MOST_STARTS = 10

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, catalogue: Catalogue, queue_url: str | None, model: PageModel, new_client: Callable[[], Client]):
        self.catalogue, self.model, self.new_client = catalogue, model, new_client
        self.queue = Queue(catalogue, queue_url, self._take_jobs)
        self.busy_hosts: set[str] = set()
        # The books of one ingest share what is known of their hosts: one that has shut us out is not asked again.
        self.fetchers: dict[tuple[int, int], PageFetcher] = {}
        self.lock = threading.Lock()

    def start(self) -> None:
        """Its threads run until the process ends."""
        self.queue.huey.create_consumer(workers=JOBS_AT_ONCE, periodic=False, max_delay=1).start()
        for name, chore in (
            ("crops", lambda: fetch_new_crops(self.catalogue, self.new_client)),
            ("embeddings", lambda: embed_curated_pictures(self.catalogue, self.model)),
        ):
            threading.Thread(target=self._keep_up, args=(name, chore), daemon=True).start()
        threading.Thread(target=self._look_for_jobs, daemon=True).start()

    def _keep_up(self, name: str, chore: Callable[[], None]) -> None:
        """With what curators and `rank` change, for ever."""
        while True:
            try:
                with self.catalogue.locks.attempt(name) as ours:  # One worker is enough.
                    if ours:
                        chore()
            except Exception:  # The worker must outlive a full disk or a locked catalogue.
                log.exception("Making new %s failed", name)
                time.sleep(60)
            time.sleep(CHORE_SECONDS)

    def _hosts_to_try(self) -> list[str]:
        with self.catalogue.reading() as connection:
            hosts = jobs.unfinished_hosts(connection)
        with self.lock:
            while self.fetchers and not (hosts or self.busy_hosts):
                self.fetchers.popitem()[1].client.close()
        reachable = [host for host in hosts if not host.startswith(FILES) or host == files_here()]
        return [host for host in reachable if host not in self.busy_hosts]

    def _look_for_jobs(self) -> None:
        """For those that no task announces: a dead worker's, or one whose task went to a busy worker."""
        while True:
            threading.Thread(target=self._take_jobs, daemon=True).start()
            time.sleep(LOOK_EVERY_SECONDS)

    def _take_jobs(self) -> None:
        try:
            while any(self._take_job(host) for host in self._hosts_to_try()):
                pass
        except StoreError as error:
            log.warning("%s", error)

    @contextmanager
    def _sole_thread_for(self, host: str) -> Iterator[bool]:
        with self.lock:
            if free := host not in self.busy_hosts and len(self.busy_hosts) < JOBS_AT_ONCE:
                self.busy_hosts.add(host)
        try:
            yield free
        finally:
            if free:
                self.busy_hosts.remove(host)

    def _take_job(self, host: str) -> bool:
        with self._sole_thread_for(host) as free:
            with self.catalogue.reading() as connection:
                candidates = jobs.next_jobs(connection, host) if free else []
            for job in candidates:
                with self.catalogue.locks.attempt(f"job {job.book_id or job.id}") as ours:
                    if ours and self._run(job):
                        return True
        return False

    def _run(self, job: Job) -> bool:
        with self.catalogue.writing(job.book_id) as connection:
            if not jobs.start_job(connection, job.id):
                return False
        self.queue.wake_a_worker()
        note = None
        try:
            if job.starts >= MOST_STARTS:
                raise FrontispieceError(f"Its worker stopped {job.starts} times. It may be short of memory or disk.")
            if not (tally := self._carry_out(job)):
                with self.catalogue.writing(job.book_id) as connection:
                    jobs.postpone_job(connection, job.id)
                return True
            failure = tally.failure_summary() if job.book_id else None
            note = None if tally.books or tally.failed_sources else "The collection lists no books."
        except Cancelled:
            with self.catalogue.writing(job.book_id) as connection:  # so that what is finished can be shown
                refresh(connection, job.book_id or "")
            return True
        except StoreError:
            raise  # The job stays running, to be taken again when the catalogue is back.
        except (FrontispieceError, ModelError) as error:
            failure = masked(str(error))
        except Exception as error:
            log.exception("Job %s failed", job.id)
            failure = f"An unexpected error, {type(error).__name__}. The worker's log has the details."
        with self.catalogue.writing(job.book_id) as connection:
            jobs.finish_job(connection, job.id, failure, note)
        return True

    def _carry_out(self, job: Job) -> Tally | None:
        """None if the book has a provisional cover, and the rest of it should wait for the other books' covers."""
        with self.lock:
            key = job.ingest_id, job.retries
            fetcher = self.fetchers[key] = self.fetchers.get(key) or PageFetcher(self.new_client())
        watch = self._watch(job, fetcher.client)
        if job.book_id is None:
            source = Reference.from_json(job.url or "", job.reference or {})
            return dispatch(
                self.catalogue,
                self.queue,
                fetcher.client,
                job.ingest_id,
                job.hold,
                lambda walk: walk.visit(source),
                watch,
                source.source,
            )
        pipeline = Pipeline(self.catalogue, fetcher, self.model, spreads_only=not job.starts)
        with closing(pipeline.queues):
            pipeline.add_book(job.book_id)
            pipeline.drain(watch)
        fetcher.client.notify(f"Book {job.book_id}: {counted(pipeline.tally.scored, 'page')} scored.")
        return None if pipeline.postponed else pipeline.tally

    def _watch(self, job: Job, client: Client) -> Watch:
        """It stops the job when that is cancelled, and notes a server's long pause for the ingest's page."""
        looked = time.monotonic()

        def watch(tally: Tally) -> None:
            nonlocal looked
            if time.monotonic() - looked > CHECK_CANCELLING_SECONDS:
                looked = time.monotonic()
                with self.catalogue.reading() as connection:
                    current = jobs.get_job(connection, job.id)
                if current is None or current.state != State.RUNNING:
                    raise Cancelled
                pauses = dict(client.rate_limiter.paused_until)
                # A collection's members may lie on any host.
                moment = pauses.get(job.host, 0) if job.book_id else max(pauses.values(), default=0)
                until = datetime.fromtimestamp(round(moment), UTC).replace(tzinfo=None)
                if moment > time.time() and until != current.paused_until:
                    with self.catalogue.writing(job.book_id) as connection:
                        jobs.pause_job(connection, job.id, until)

        return watch
