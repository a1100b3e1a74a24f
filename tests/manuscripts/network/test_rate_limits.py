import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from itertools import pairwise

import pytest

from manuscripts.domain.errors import Cause, ReadError
from manuscripts.network.policy import HostLimits, RequestPolicy
from tests.support.server import Answer

OWN = {"127.0.0.1"}


def answering(server, *answers):
    """These answers first, then the document."""
    waiting = list(answers)
    server.intercept = lambda request: waiting.pop(0) if waiting else None
    return server.publish("/doc", {"ok": True})


def test_the_user_agent_names_the_project_and_the_contact(server, make_client):
    make_client(contact="zoë@example.org\r\nX-Evil: 1").json(answering(server), OWN)
    headers = server.requests[0].headers
    assert headers["User-Agent"].startswith("Frontispiece/0.")
    assert "zo%C3%AB@example.org" in headers["User-Agent"]
    assert "X-Evil" not in headers


def test_gallica_has_its_own_limits_which_settings_can_change():
    assert RequestPolicy().limits("gallica.bnf.fr") == HostLimits(connections=1, interval=3, max_side=1000)
    assert RequestPolicy(connections=8, interval=0).limits("gallica.bnf.fr") == HostLimits(1, 3, 1000)
    assert RequestPolicy(interval=12).limits("gallica.bnf.fr").interval == 12
    assert RequestPolicy(hosts={"gallica.bnf.fr": {"interval": 12}}).limits("gallica.bnf.fr") == HostLimits(1, 12, 1000)
    assert RequestPolicy(hosts={"example.org": {"connections": 5}}).limits("example.org:8182").connections == 5


def test_limits_hold_across_clients_of_one_library(server, make_client):
    url = server.publish("/doc", {})
    server.intercept = lambda request: time.sleep(0.12)
    clients = [make_client(hosts={"127.0.0.1": {"connections": 2, "interval": 0.04}}) for _ in range(2)]
    started = time.time()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: clients[number % 2].json(url, OWN), range(12)))
    assert server.most_at_once <= 2
    assert all(request.time >= started + number * 0.04 for number, request in enumerate(server.requests))


def test_requests_are_spaced(server, make_client):
    url, client, started = server.publish("/doc", {}), make_client(interval=0.1), time.time()
    for _ in range(5):
        client.json(url, OWN)
    assert server.requests[-1].time >= started + 0.4


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_whole_host(server, make_client, as_date):
    url = answering(
        server, Answer(429, headers={"Retry-After": formatdate(time.time() + 2.5, usegmt=True) if as_date else 1})
    )
    with pytest.raises(ReadError):
        make_client(attempts=1).json(url, OWN)
    make_client().json(server.publish("/other", {}), OWN)
    assert [later.time - earlier.time >= 1 for earlier, later in pairwise(server.requests)] == [True]


def test_a_very_long_retry_after_ends_the_run_for_that_host_and_the_next_run_too(server, make_client):
    url = answering(server, Answer(503, headers={"Retry-After": 86400}))
    for client in (make_client(), make_client()):
        with pytest.raises(ReadError, match="stay away until"):
            client.json(url, OWN)
    assert len(server.requests) == 1


def cut_short(out):
    out.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"ok"')


@pytest.mark.parametrize(
    "fault",
    [
        *map(Answer, (429, 500, 502, 503, 504, 509)),
        Answer(body=b"<html>Busy</html>"),
        Answer(stream=cut_short),
        Answer(stream=lambda out: None),
    ],
    ids=[429, 500, 502, 503, 504, 509, "web page", "cut short", "dropped"],
)
def test_passing_faults_are_retried(server, make_client, fault):
    assert make_client().json(answering(server, fault, fault), OWN)[0] == {"ok": True}


def test_a_time_out_is_retried(server, make_client):
    url = answering(server, Answer(stream=lambda out: time.sleep(3)))
    assert make_client(request_seconds=1).json(url, OWN)[0] == {"ok": True}


def test_retries_are_bounded(server, make_client):
    with pytest.raises(ReadError, match="HTTP 500"):
        make_client(attempts=3).json(answering(server, *[Answer(500)] * 9), OWN)
    assert len(server.requests) == 3


@pytest.mark.parametrize("status", [404, 406])
def test_a_server_that_dislikes_the_json_accept_header_is_asked_once_more(server, make_client, status):
    url = server.publish("/doc", {"ok": True})
    server.intercept = lambda request: None if request.headers["Accept"] == "*/*" else Answer(status)
    assert make_client().json(url, OWN)[0] == {"ok": True}


@pytest.mark.parametrize(
    "challenge",
    [
        Answer(403, headers={"cf-mitigated": "challenge"}),
        Answer(200, b"<html><title>Making sure you&#39;re not a bot!</title>"),
        Answer(200, b"<!doctype html><altcha-widget></altcha-widget>"),
    ],
)
def test_a_bot_challenge_stops_all_asking(server, make_client, challenge):
    client, url = make_client(), answering(server, challenge)
    for _ in range(2):
        with pytest.raises(ReadError, match="bot challenge") as raised:
            client.json(url, OWN)
        assert raised.value.cause == Cause.HOST_REFUSED
    assert len(server.requests) == 1


def test_a_pasted_page_that_loads_a_captcha_is_only_a_web_page(server, make_client):
    client, page = make_client(), Answer(body=b'<html><script src="altcha.min.js"></script>')
    with pytest.raises(ReadError, match="this is a web page"):
        client.json(server.publish("/catalogue/12", page), OWN, typed=True)
    assert client.json(answering(server), OWN)[0] == {"ok": True}
    with pytest.raises(ReadError, match="bot challenge"):
        client.json(server.publish("/12/manifest.json", page), OWN, typed=True)
