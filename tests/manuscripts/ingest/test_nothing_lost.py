import resource
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support.cli import wait_for
from tests.support.server import Answer

PAGES = 20


def fetched_again(server):
    """Whole pages, less the cover's crop, which for a page of text is whole too."""
    whole = [path for path in server.page_requests if "/full/365," in path]
    return len(whole) - len(set(whole))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on_after_a_stop(server, cli, stop):
    url = server.long_book(PAGES)
    server.intercept = lambda request: time.sleep(60) if request.number > 15 else None
    with cli.process("ingest", url, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_for(lambda: len(server.requests) == 17 and any(page["score"] for page in cli.book()["pages"]))
        process.send_signal(stop)
        assert process.wait(30) == (1 if stop == signal.SIGINT else -stop)
        assert "Traceback" not in process.stderr.read()
    assert not cli.book()["complete"]
    server.intercept = lambda request: None
    cli("ingest", url)
    assert cli.book()["complete"]
    assert fetched_again(server) == 2  # those in flight


def test_a_disk_that_takes_no_more_ends_the_run_clearly_and_keeps_what_was_done(server, cli):
    url = server.long_book(PAGES)
    cli.add_account()
    with cli.process(
        "ingest", url, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000,) * 2)
    ) as process:
        assert process.wait(120) == 1
        complaint = process.stderr.read()
    assert "disk is full" in complaint
    assert "Traceback" not in complaint
    assert server.page_requests
    cli("ingest", url)
    assert cli.book()["complete"]
    assert fetched_again(server) <= 2


def test_a_dead_network_ends_the_run_and_the_same_command_finishes_it(server, cli):
    url = server.long_book(PAGES)
    server.intercept = lambda request: Answer(stream=lambda out: None) if request.number > 8 else None
    assert "network" in cli("ingest", url, exits=1).stderr
    server.intercept = lambda request: None
    assert "6 unchanged" in cli("ingest", url).stdout


@pytest.mark.parametrize("answer", [Answer(404), Answer(body=b'{"type": "Manifest", "items": []}')])
def test_a_vanished_source_leaves_the_book_whole(server, cli, answer):
    url = server.book("text miniature")
    cli("ingest", url)
    before = cli.book()
    server.publish("/manifest.json", answer)
    cli("ingest", url, exits=1)
    assert cli.book() == before


def test_two_ingests_and_the_site_share_a_library(server, cli):
    both, first, second = (server.long_book(6, f"/{name}", prefix=name) for name in "abc")
    cli.add_account()
    with cli.serving() as site, cli.process("ingest", both, first) as one, cli.process("ingest", both, second) as other:

        def browse(_):
            statuses = {requests.get(site).status_code}
            while one.poll() is None or other.poll() is None:
                statuses.add(requests.get(site).status_code)
                time.sleep(0.2)
            return statuses

        with ThreadPoolExecutor(3) as readers:
            assert set().union(*readers.map(browse, range(3))) == {200}
        assert (one.returncode, other.returncode) == (0, 0), one.stderr.read() + other.stderr.read()
    assert [(len(book["pages"]), book["complete"]) for book in cli.books()] == [(6, True)] * 3
    assert server.most_at_once <= 2
