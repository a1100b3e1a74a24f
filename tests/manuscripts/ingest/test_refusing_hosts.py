import re
import time
from collections import Counter

from tests.support.cli import causes
from tests.support.documents import collection
from tests.support.server import Answer


def page_number(request):
    match = re.search(r"/image/p(\d+)/", request.path)
    return int(match[1]) if match else -1


def test_a_host_that_refuses_every_image_is_left_alone(server, cli):
    url = server.publish("/c", collection(*(server.long_book(100, f"/m{number}") for number in range(3))))
    server.intercept = lambda request: Answer(403) if "/image/" in request.path else None
    assert "Stopped asking" in cli("ingest", url, exits=1).stderr
    assert len(server.requests) < 40
    counts = Counter(failure["cause"] for failure in cli.json("status")["failures"])
    assert counts.keys() == {"restricted", "host refused us"}
    assert counts["restricted"] <= 13
    assert cli.json("status")["pages"]["pending"] == 0


def test_books_that_failed_go_last_in_the_next_run(server, cli):
    closed = [server.long_book(20, f"/closed{number}") for number in range(4)]
    url = server.publish("/c", collection(*closed, server.long_book(2, "/open", prefix="q")))
    server.intercept = lambda request: Answer(403) if page_number(request) >= 0 else None
    for _ in range(3):
        cli("ingest", url, exits=1)
    assert [book["label"] for book in cli.books() if book["complete"]] == ["/open"]


def test_a_book_that_was_read_but_never_asked_for_goes_before_the_refused(server, cli):
    closed = [server.long_book(20, f"/closed{number}") for number in range(3)]
    opened = server.long_book(2, "/open", prefix="q")
    server.intercept = lambda request: Answer(403) if page_number(request) >= 0 else None
    for url in closed:
        cli("ingest", url, exits=1)
    server.intercept = lambda request: (
        Answer(403, headers={"cf-mitigated": "challenge"}) if "/image/" in request.path else None
    )
    cli("ingest", opened, exits=1)

    def slow_manifest(request):
        time.sleep(0.5 if request.path == "/open" else 0)
        return Answer(403) if page_number(request) >= 0 else None

    server.intercept = slow_manifest
    cli("ingest", *closed, opened, exits=1)
    assert [book["label"] for book in cli.books() if book["complete"]] == ["/open"]


def test_a_ban_in_mid_book_stops_the_run_and_the_same_command_finishes_it(server, cli):
    url = server.long_book(24)
    server.intercept = lambda request: Answer(403) if request.number > 6 else None
    # With two connections, how many requests the other one slips in depends on timing.
    assert "no longer gives" in cli("ingest", url, "--connections", 1, exits=1).stderr
    assert len(server.requests) < 24
    server.intercept = lambda request: None
    assert "4 unchanged" in cli("ingest", url).stdout


def test_a_run_of_restricted_pages_is_no_ban(server, cli):
    url = server.long_book(24)
    server.intercept = lambda request: Answer(403) if 0 <= page_number(request) < 12 else None
    assert "Stopped asking" not in cli("ingest", url, exits=1).stderr
    assert causes(cli.book()) == ["restricted"] * 12 + [None] * 12


def test_a_closed_book_does_not_cost_the_others_on_its_host(server, cli):
    url = server.publish("/c", collection(server.long_book(50, "/closed"), server.long_book(2, "/open", prefix="q")))
    server.intercept = lambda request: Answer(401) if page_number(request) >= 0 else None
    cli("ingest", url, exits=1)
    closed, opened = cli.books()
    assert set(causes(closed)) == {"login required"}
    assert opened["complete"]


def test_a_challenge_ends_the_asking_at_once(server, cli):
    url = server.long_book(50)
    server.intercept = lambda request: (
        Answer(403, headers={"cf-mitigated": "challenge"}) if "/image/" in request.path else None
    )
    assert "bot challenge" in cli("ingest", url, exits=1).stderr
    assert len(server.image_requests) <= 2


def test_a_book_survives_a_fault_in_every_few_requests(server, cli):
    faults = [Answer(429, headers={"Retry-After": "0.1"}), Answer(503), Answer(body=b"<html>Later</html>")]
    url = server.long_book(10)
    server.intercept = lambda request: None if len(server.requests) % 4 else faults[len(server.requests) // 4 % 3]
    assert "10 pages scored" in cli("ingest", url).stdout
