"""The screener and the judge, with the shipped weights."""

from dataclasses import replace

import pytest
from PIL import Image

from cropping.boxes import Box
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.query_encoders import encode_words
from manuscripts.domain.analysis import Kind, Region
from manuscripts.selection.likeness import cosines, vectors_of
from tests.support.pages import drawn, write_book

pytestmark = pytest.mark.real_model


@pytest.fixture(scope="module")
def analyser():
    return Analyser(ModelChoice())


def page(name):
    return drawn(name).image.resize((366, 512), Image.Resampling.LANCZOS)


def judged(analyser, name, *boxes):
    """With `boxes`, as if the U-Net had been sure of those."""
    [(analysis, _)] = analyser.analyse([page(name)])
    if boxes:
        parts = replace(analysis.parts, picture=0.9, contrast=0.8)
        analysis = replace(analysis, kind=Kind.PICTURE, regions=tuple(Region(box, 0.9) for box in boxes), parts=parts)
    return analyser.judge(page(name), analysis)


def test_plain_pages_never_reach_the_trunk(analyser, monkeypatch):
    seen, read = [], analyser.networks.read
    monkeypatch.setattr(analyser.networks, "read", lambda pixels: seen.append(len(pixels)) or read(pixels))
    found = [one.analysis for one in analyser.analyse([page(name) for name in ("text", "miniature", "text-2")])]
    assert seen == [1]
    assert [(one.kind, one.judged) for one in found] == [(Kind.TEXT, True), (Kind.PICTURE, False), (Kind.TEXT, True)]


def test_a_title_page_of_type_alone_is_no_notice(analyser):
    title, text = (judged(analyser, name).analysis for name in ("title", "text"))
    assert (title.kind, title.parts.title_page > 0.5, text.parts.title_page > 0.5) == (Kind.TEXT, True, False)


@pytest.mark.parametrize("name", ["binding", "text"])
def test_what_the_map_mistakes_for_a_picture_is_turned_down(analyser, name):
    analysis, pictures = judged(analyser, name, Box(0.15, 0.15, 0.85, 0.8))
    assert (list(pictures), analysis.kind == Kind.PICTURE) == ([], False)
    assert analysis.parts.merit < 0.2 * judged(analyser, "miniature").analysis.parts.merit


def test_the_pieces_of_a_picture_give_way_to_the_whole(analyser):
    whole = drawn("diagram").picture
    pieces = (Box(0, top, 1, top + 0.3).placed_in(whole) for top in (0, 0.35, 0.7))
    [picture] = judged(analyser, "diagram", *pieces).pictures
    assert (picture.box.iou(whole) > 0.9, picture.type) == (True, "diagram")


def test_the_two_towers_share_a_space(analyser):
    vectors = vectors_of([judged(analyser, name).pictures[0].embedding for name in ("plant", "diagram", "plant-2")])
    words = vectors_of(encode_words(ModelChoice(), ["a plant with leaves", "concentric circles"]))
    assert (vectors @ words.T).argmax(1).tolist() == [0, 1, 0]
    assert cosines(vectors[2], vectors[0]) > cosines(vectors[1], vectors[0])


def test_the_same_pixels_give_the_same_analysis_from_a_folder_and_from_a_host(cli, server, tmp_path):
    folder = write_book(tmp_path / "book", "miniature")
    cli("ingest", server.book("miniature"))
    (folder / "1.jpg").write_bytes(server.answer(server.page_requests[0]).body)
    cli("ingest", folder)
    remote, local = (book["pages"][0] for book in cli.books())
    assert local["crop"] == pytest.approx(remote["crop"], abs=1e-3)
    assert local["score"] == pytest.approx(remote["score"], abs=1e-3)
