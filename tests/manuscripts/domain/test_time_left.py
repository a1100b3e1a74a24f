import pytest

from manuscripts.domain import time_left
from manuscripts.domain.tally import Tally
from manuscripts.domain.time_left import TimeLeft, in_words


def after(monkeypatch, seconds, later):
    clock = TimeLeft()
    monkeypatch.setattr(time_left.time, "monotonic", lambda: 0)
    assert clock.of(Tally(to_score=1010)) is None
    assert clock.of(Tally(to_score=1010, scored=10)) is None
    monkeypatch.setattr(time_left.time, "monotonic", lambda: seconds)
    return clock.of(later)


def test_it_follows_the_pace_since_the_first_pages(monkeypatch):
    assert after(monkeypatch, 50, Tally(to_score=1010, scored=100, failed_pages=10)) == 450


def test_it_does_not_run_out_while_the_judge_has_pages(monkeypatch):
    scored = Tally(to_score=1010, scored=1010, to_judge=110, judged=10, judging_seconds=10, threads=2)
    assert after(monkeypatch, 50, scored) == 50


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(5, "under a minute"), (70, "a minute"), (600, "10 minutes"), (7300, "2 hours"), (3e5, "3 days")],
)
def test_it_is_said_roughly(seconds, words):
    assert in_words(seconds).endswith(f"{words} left")
