import pytest
from hypothesis import given
from hypothesis import strategies as st

from manuscripts.domain.decisions import Action, Decision, Decisions, standing
from tests.support.cli import chosen_labels

pytestmark = pytest.mark.both_databases

PAGES = st.integers(1, 3)
STEPS = st.one_of(
    st.tuples(st.sampled_from([Action.PIN, Action.EXCLUDE, Action.INCLUDE]), PAGES, st.none()),
    st.tuples(st.just(Action.UNPIN), st.none(), st.none()),
    st.tuples(st.just(Action.ORDER), st.none(), st.lists(PAGES, unique=True)),
)


@given(st.lists(STEPS, min_size=1, max_size=8))
def test_the_latest_decision_always_holds(steps):
    log = [
        Decision(number, "", page, action, value, True, *[None] * 7)
        for number, (action, page, value) in enumerate(steps)
    ]
    decided, (action, page, order) = Decisions(standing(log), frozenset()), steps[-1]
    assert decided.pinned not in decided.excluded
    if action in (Action.PIN, Action.ORDER):
        leading = order if action == Action.ORDER else [page]
        assert decided.wanted[: len(leading)] == leading
        assert not decided.excluded & set(leading)
    elif page:
        assert (page in decided.excluded) == (action == Action.EXCLUDE)


def state(book):
    return book | {"awaiting_display_crop": None}


def test_every_decision_is_logged_and_undoing_it_restores_the_state_before(shelf, sample):
    book_id, states = sample("herbal")["id"], []
    for command, *arguments in (
        ("pin", 3),
        ("pin", 4),
        ("exclude", 4),
        ("reorder", 5, 4, 2),
        ("redraw", 5, "0.1,0.2,0.5,0.6"),
        ("uncrop",),
        ("alt-text", 5, "A root"),
        ("hide", 5),
        ("hide",),
        ("release",),
        ("reorder", "--reset"),
    ):
        states.append(state(sample("herbal")))
        shelf(command, book_id, *arguments)
        assert state(sample("herbal")) != states[-1], command
    log = shelf.json("log")
    assert len(log) == len(states)
    assert all("command line" in entry["who"] and entry["when"].endswith("Z") for entry in log)
    for entry in log:
        shelf("undo", entry["number"])
        assert state(sample("herbal")) == states.pop(), entry
    assert all(entry["undone_by"] for entry in shelf.json("log"))
    assert "already undone" in shelf("undo", 1, exits=1).stderr


def test_decisions_outlive_a_reordered_source_a_ranking_and_a_new_model(server, cli):
    cli("ingest", server.book("text miniature miniature-2 miniature-3"))
    book_id = cli.book()["id"]
    cli("reorder", book_id, "text", "miniature-2")
    cli("redraw", book_id, "text", "0.1", "0.2", "0.5", "0.6")
    cli("alt-text", book_id, "text", "Lines")
    cli("hide", book_id, "miniature")
    cli("ingest", server.book("miniature-3 miniature-2 text-2 miniature text"))
    cli("rank", "-k", 1)
    assert "5 pages scored" in cli("rescore", "--map", "sam").stdout
    book = cli.book()
    assert chosen_labels(book) == ["text", "miniature-2"]
    assert (book["pages"][4]["crop"], book["pages"][4]["alt_text"]) == ([0.1, 0.2, 0.5, 0.6], "Lines")
    assert [page["label"] for page in book["pages"] if page["hidden"]] == ["miniature"]


def test_of_a_redrawn_crop_and_an_uncropped_book_the_later_wins(shelf, sample):
    book_id = sample("herbal")["id"]
    shelf("redraw", book_id, 1, "0,0,0.5,0.5")
    shelf("uncrop", book_id)
    shelf("redraw", book_id, 2, "0,0,0.5,0.5")
    assert [page["crop"] for page in sample("herbal")["pages"][:3]] == [[0, 0, 1, 1], [0, 0, 0.5, 0.5], [0, 0, 1, 1]]


def test_a_bad_decision_is_explained_and_leaves_no_trace(shelf, sample, librarian):
    book, other = sample("herbal"), sample("hours")
    for box in ("0.5,0,0.4,1", "0,0,80,90", "nan,0,1,1", "0,0,0.001,1"):
        assert "within the page" in shelf("redraw", book["id"], 1, box, exits=1).stderr
    shelf("redraw", book["id"], 1, "0,0,1", exits=2)
    assert "once" in shelf("reorder", book["id"], 1, 1, exits=1).stderr
    assert "limit is 500" in shelf("alt-text", book["id"], 1, "x" * 501, exits=1).stderr
    assert "no longer has that page" in librarian.decide(book, "hide", page=other["pages"][0]["id"])
    assert (
        "from 0 to 100"
        in librarian.open(f"/staff/books/{book['id']}/pages/{book['pages'][0]['id']}").press("Save", left="x").text
    )
    assert shelf.json("log") == []
