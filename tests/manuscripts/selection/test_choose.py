from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropping.boxes import WHOLE, Box
from manuscripts.domain.analysis import JUNK, Analysis, Embedding, Kind, Parts
from manuscripts.domain.decisions import Decisions
from manuscripts.domain.pages import Progress
from manuscripts.domain.pictures import Origin, PictureRecord
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.selection import SelectionOptions
from manuscripts.selection.choose import Candidate, choose_pages
from manuscripts.selection.curated import curated
from manuscripts.selection.outcome import outcome_of
from manuscripts.selection.scoring import METHODS
from manuscripts.selection.taste.steering import Taste


def page(number, kind="picture", look=None, **parts):
    """`look` is an angle: pages with the same one are alike. Without it, a page is like no other."""
    embedding = np.zeros(32, "<f2")
    embedding[[0, 1] if look is not None else [2 + number]] = (np.cos(look), np.sin(look)) if look is not None else 1
    usual = {field.name: 0.0 for field in fields(Parts)} | {
        "contrast": 0.9,
        "area": 0.4,
        "colour": 0.5,
        "ink": 0.5,
        "squareness": 1,
    }
    chance = {kind: 1.0} if kind in usual else {}
    usual["merit"] = 0.5 * (kind == "picture")
    return Candidate(
        number,
        Analysis(
            "test", Kind(kind), WHOLE, (), Parts(**usual | chance | parts), Embedding("test", embedding.tobytes())
        ),
    )


def choose(*pages, **more):
    options = {name: more.pop(name) for name in ("count", "variety", "method") if name in more}
    return choose_pages(pages, SelectionOptions(**options), **more)


def test_pictures_come_in_order_of_merit():
    assert choose(page(0, merit=0.4), page(1, merit=0.2), page(2, merit=0.9), page(3, "text")) == [2, 0, 1]


def test_variety_passes_over_a_page_like_the_cover():
    pages = page(0, look=0, merit=0.9), page(1, look=0.25, merit=0.85), page(2, merit=0.7)
    assert choose(*pages, count=2) == [0, 2]
    assert choose(*pages, count=2, variety=0) == [0, 1]


def test_the_cover_is_typical_of_the_book():
    plants = [page(number, look=0.3 * number) for number in range(3)]
    assert choose(page(3, merit=0.55), *plants)[:2] == [1, 3]


def test_fewer_are_chosen_when_fewer_are_worth_showing():
    assert choose(page(0, look=0), page(1, look=0.01), page(2, merit=0.03), page(3, "text")) == [0]


def test_without_pictures_decoration_then_title_then_clean_text():
    text = [page(0, "binding"), page(1, "text", ink=0.2), page(2, "text", ink=0.9)]
    title = page(3, "text", title=0.9)
    assert choose(*text, title, page(4, "decorated", ornament=0.05)) == [4]
    assert choose(*text, title) == [3]
    assert choose(*text) == [2]


def test_a_title_page_leads_a_book_without_pictures():
    pages = page(0, "decorated", ornament=0.1), page(1, "decorated", title_page=0.9)
    assert choose(*pages) == [1, 0]
    assert choose(*pages, page(2))[0] == 2


def test_embeddings_of_two_models_are_never_alike():
    first, twin = page(0, look=0, merit=0.9), page(1, look=0)
    other = Candidate(1, replace(twin.analysis, embedding=twin.analysis.embedding._replace(model="another")))
    assert (choose(first, twin), choose(first, other)) == ([0], [0, 1])


def test_a_sliver_is_shown_with_its_whole_page():
    record = PictureRecord(7, 0, Box(0.1, 0.1, 0.2, 0.9), 0.9, "print", 0, Origin.FOUND, None)
    shown = [curated(0, page(0, squareness=one).analysis, [record], Decisions([], frozenset())) for one in (0.1, 0.5)]
    assert [one.framing.box for one in shown] == [WHOLE, record.box]


@pytest.mark.parametrize(("chances", "is_whole"), [([0.9], True), ([0.1], False), ([0.9, 0.9], False)])
def test_a_title_page_that_has_the_books_only_picture_is_shown_whole(chances, is_whole):
    box, decided, pages = Box(0.3, 0.4, 0.7, 0.7), Decisions([], frozenset()), []
    for number, chance in enumerate(chances):
        record = PictureRecord(number + 7, number, box, 0.9, "print", 0, Origin.FOUND, None)
        pages.append(curated(number, page(number, title_page=chance).analysis, [record], decided))
    outcome = outcome_of(pages, Taste(SelectionOptions(), {}), decided, Progress(len(pages), len(pages)), Terms(), {})
    assert outcome.chosen[0].box == (WHOLE if is_whole else box)


def test_a_binding_is_chosen_only_when_it_is_known_to_be_all_there_is():
    assert choose(page(0, "blank"), page(1, "binding")) == [1]
    assert choose(page(0, "blank"), page(1, "binding"), complete=False) == []


def test_plain_contrast_is_another_order():
    pages = page(0, contrast=0.8, merit=0.9), page(1, contrast=0.95)
    assert choose(*pages) == [0, 1]
    assert choose(*pages, method="contrast") == [1, 0]


@given(
    st.lists(st.tuples(st.sampled_from(Kind), st.floats(0, 1), st.floats(0, 1.5)), min_size=1, max_size=12),
    st.builds(SelectionOptions, st.integers(1, 6), st.floats(0, 1), st.sampled_from(list(METHODS))),
    st.none() | st.integers(0, 11),
    st.sets(st.integers(0, 11)),
)
def test_the_rules_hold_for_any_book(described, options, pinned, excluded):
    pages = [page(number, kind, look, contrast=contrast) for number, (kind, contrast, look) in enumerate(described)]
    allowed = {number: kind for number, (kind, _, _) in enumerate(described) if number not in excluded}
    chosen = choose_pages(pages, options, [pinned], excluded)
    assert len(set(chosen)) == len(chosen) <= options.count
    assert set(chosen) <= allowed.keys()
    assert bool(chosen) == bool(allowed)
    if pinned in allowed:
        assert chosen[0] == pinned
    if set(allowed.values()) - JUNK:
        assert not any(allowed[number] in JUNK for number in chosen if number != pinned)
