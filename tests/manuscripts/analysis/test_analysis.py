import shutil

import pytest
import torch
from PIL import ImageOps
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from cropping.boxes import WHOLE, Box
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.appearance import leaf_box
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import JUNK
from saliency.trunk_file import SIGLIP, public_file
from tests.support.cli import chosen_labels
from tests.support.pages import drawn, write_book

pytestmark = pytest.mark.real_model


def test_the_sample_books_get_the_covers_that_they_were_drawn_for(sample):
    assert sorted(chosen_labels(sample("hours"))[:3]) == ["2v", "4r", "5v"]
    assert chosen_labels(sample("chronicle")) == ["3r"]
    for word, label in (("psalter", "3r"), ("sermons", "2r")):
        book = sample(word)
        assert chosen_labels(book) == [label]
        assert Box(*book["pages"][book["representative"][0]]["crop"]).area > 0.9


@pytest.mark.xfail(strict=True, reason="The judge takes this book's drawn initial for a miniature.")
def test_a_plain_initial_is_not_chosen_beside_miniatures(sample):
    assert sorted(chosen_labels(sample("hours")))[:3] == ["2v", "4r", "5v"]


def test_no_sample_book_shows_junk(shelf):
    assert not [
        book["label"]
        for book in shelf.books()
        for index in book["representative"]
        if book["pages"][index]["kind"] in JUNK
    ]


def test_two_pictures_on_an_opening_are_two_regions_and_batching_changes_nothing():
    opening = ImageOps.expand(drawn("miniature").image, (0, 0, 900, 0))
    opening.paste(drawn("miniature-2").image, (900, 0))
    analyser = Analyser(ModelChoice(precision="full"))
    images = [drawn("text").image, opening, drawn("plant").image]
    together = [page.analysis for page in analyser.analyse(images)]
    assert sorted(region.box.x1 < 0.5 for region in together[1].regions) == [False, True]
    assert analyser.analyse(images[2:])[0].analysis.crop == pytest.approx(together[2].crop, abs=0.002)


def test_a_text_page_is_framed_without_the_scanner_bed():
    page = drawn("text").image
    assert leaf_box(page) == WHOLE
    assert leaf_box(ImageOps.expand(page, (300, 140, 0, 0), "black")) == pytest.approx((0.25, 0.1, 1, 1), abs=0.02)


@pytest.mark.parametrize(
    ("option", "words"),
    [("--model-dir", "weights are missing"), ("--trunk-dir", "huggingface.co/timm/"), ("--device", "cannot be used")],
)
def test_a_model_that_cannot_run_is_a_clear_error(cli, tmp_path, option, words):
    folder = write_book(tmp_path / "book", "text")
    assert words in cli("ingest", folder, option, "warp" if option == "--device" else tmp_path, exits=1).stderr


def test_a_local_trunk_is_used_and_a_wrong_one_refused(cli, tmp_path):
    folder, trunk = write_book(tmp_path / "book", "text"), tmp_path / "model.safetensors"
    save_file({"other": torch.zeros(1)}, trunk)
    assert "does not hold the weights" in cli("ingest", folder, "--trunk-dir", tmp_path, exits=1).stderr
    shutil.copyfile(ModelChoice().fetch_trunk(), trunk)
    assert f"missing from {tmp_path / SIGLIP}" in cli("ingest", folder, "--trunk-dir", tmp_path, exits=1).stderr
    (tmp_path / SIGLIP).symlink_to(public_file(SIGLIP).parent)
    assert "1 page scored" in cli("ingest", folder, "--trunk-dir", tmp_path).stdout


def test_another_model_rescores_from_stored_images_and_keeps_decisions(server, cli, tmp_path):
    cli("ingest", server.book("text plant"))
    cli("pin", cli.book()["id"], 1)
    before, asked = cli.book(), len(server.page_requests)
    shipped, other = ModelChoice(), ModelChoice(tmp_path)
    shutil.copy(shipped.cropper, other.cropper)
    with safe_open(shipped.unet, "pt") as file:
        save_file(load_file(shipped.unet) | {"to_maps.bias": torch.zeros(2)}, other.unet, file.metadata())
    assert "2 pages scored" in cli("rescore", "--model-dir", tmp_path).stdout
    after = cli.book()
    assert (
        {page["model_version"] for page in after["pages"]} == {other.version()} != {before["pages"][0]["model_version"]}
    )
    assert after["representative"][0] == 0
    assert len(server.page_requests) == asked


@pytest.mark.parametrize("precision", ["half", "auto"])
def test_less_precision_finds_the_same_picture(precision):
    full, less = (
        Analyser(ModelChoice(device="cpu", pace="thorough", precision=one)).analyse([drawn("miniature").image])[0]
        for one in ("full", precision)
    )
    assert less.analysis.parts != full.analysis.parts
    assert less.analysis.crop == pytest.approx(full.analysis.crop, abs=0.01)
