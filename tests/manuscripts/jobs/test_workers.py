import re
import threading
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise

import pytest

from manuscripts.jobs import dispatch
from tests.support.cli import Cli, wait_for
from tests.support.documents import collection
from tests.support.pages import write_book
from tests.support.server import Answer


def pages_asked_for(server):
    return {re.search(r"/image/(\w+)", path)[1] for path in server.page_requests}


@pytest.mark.parametrize("catalogue_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("queue", ["redis", "postgresql"])
def test_two_workers_keep_a_hosts_limits_and_one_finishes_the_others_book(
    cli, server, queue, request, monkeypatch, tmp_path
):
    if queue == "redis":
        monkeypatch.setenv("FRONTISPIECE_QUEUE_URL", request.getfixturevalue("redis_url"))
    books = [server.long_book(12, f"/{name}", prefix=name) for name in "abc"]
    assert "3 books: queued" in cli("ingest", "--queue", server.publish("/collection", collection(*books))).stdout
    assert server.image_requests == []
    server.most_at_once, asked, both_at_work = 0, len(server.requests), threading.Event()
    server.pace = 0.25

    def stall_one_page_of_each_book(request):
        if re.search(r"/image/[a-z]1/", request.path):
            both_at_work.wait(50)

    server.intercept = stall_one_page_of_each_book
    with ExitStack() as running:
        machines = [Cli(tmp_path / name) for name in ("one", "two")]
        options = "--connections", 3, "--interval", 0.12
        workers = [running.enter_context(machine.process("worker", *options)) for machine in machines]
        # A worker takes one book of a host at a time, so two unfinished books are one each.
        wait_for(lambda: {"a1", "b1"} <= pages_asked_for(server) and len(server.page_requests) > 12)
        assert not any(book["complete"] for book in cli.books())
        assert server.most_at_once <= 3
        workers[0].kill()
        both_at_work.set()
        wait_for(cli.idle)
    assert not any(machine.library.exists() for machine in machines)
    for book in cli.books():
        assert [page["label"] for page in book["pages"]] == [f"{book['label'][1]}{number}" for number in range(12)]
        assert book["complete"]
        assert book["representative"]
        assert not book["awaiting_display_crop"]
    assert len(server.page_requests) - len(set(server.page_requests)) <= 3 + 3  # those in flight, and the crops
    times = [request.time for request in server.requests[asked:]]
    assert min(later - earlier for earlier, later in pairwise(times[::10])) > 0.8


def test_a_host_that_shuts_a_worker_out_is_not_asked_again_for_each_book(cli, server):
    books = [server.long_book(3, f"/{name}", prefix=name) for name in "abcd"]
    cli("ingest", "--queue", *books)
    server.intercept = lambda request: Answer(403, headers={"cf-mitigated": "challenge"})
    with cli.process("worker"):
        wait_for(cli.idle)
    assert len(server.image_requests) <= 2
    assert Counter(failure["cause"] for failure in cli.json("status")["failures"]) == {"host refused us": 12}


def test_a_stalled_host_and_another_machines_folder_hold_up_nothing(cli, start_server, tmp_path, monkeypatch):
    slow, quick = start_server(), start_server()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(dispatch.socket, "gethostname", lambda: "another machine")
        cli("ingest", "--queue", write_book(tmp_path / "Theirs", "text"))
    cli("ingest", "--queue", *(slow.long_book(2, f"/slow{number}") for number in range(8)))
    cli("ingest", "--queue", quick.book("text", label="Quick"), write_book(tmp_path / "Ours", "text"))
    slow.pace = 50
    with cli.process("worker"):
        wait_for(lambda: cli.json("status")["queued_jobs"] == 9, 45)
    assert [book["label"] for book in cli.books() if book["complete"]] == ["Ours", "Quick"]


def test_a_queue_that_cannot_be_used_is_a_clear_error(cli, server, tmp_path, monkeypatch):
    for url in ("amqp://localhost", f"unix://{tmp_path}/no.sock"):
        monkeypatch.setenv("FRONTISPIECE_QUEUE_URL", url)
        assert "queue cannot be used" in cli("ingest", "--queue", server.book("text"), exits=1).stderr
    assert "give --pace to them" in cli("ingest", "--queue", "--pace", "thorough", server.url, exits=2).stderr
    assert cli.books() == []


def test_a_queued_book_whose_cover_has_gone_gets_another_at_once(cli, server):
    cli("ingest", server.book("text miniature"))
    cli("ingest", "--queue", server.book("text text-2"))
    assert cli.book()["representative"] == [0]
