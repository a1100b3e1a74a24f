import json

import numpy as np
import pytest
from PIL import Image

from cropping.boxes import WHOLE, Box
from manuscripts.imaging.cutting import cut
from tests.support.pages import difference, drawn, write_book

PICTURE = drawn("miniature").picture


@pytest.fixture
def page(tmp_path):
    return write_book(tmp_path / "book", "miniature") / "1.jpg"


@pytest.mark.parametrize("method", ["regression", "anchor", "threshold"])
def test_page_methods_find_the_picture(cli, page, method):
    found = cli.json("crop", page, "--method", method)
    assert found["file"] == str(page)
    assert Box(*found["crop"]).iou(PICTURE) > 0.75


@pytest.mark.parametrize(
    ("subject", "method"),
    [
        ("page", "density"),
        *(("photo", method) for method in ("regression", "anchor", "threshold", "density", "activation")),
    ],
)
def test_the_other_methods_crop_towards_it(cli, page, subject, method):
    crop = Box(*cli.json("crop", page, "--subject", subject, "--method", method)["crop"])
    assert crop.intersection(WHOLE) == crop
    assert crop.intersection(PICTURE).area > 0.6 * min(crop.area, PICTURE.area)


def test_crops_are_written_at_full_size_and_a_bad_file_fails_alone(cli, page, tmp_path):
    result = cli("crop", tmp_path / "missing.jpg", page, "--json", "--out", tmp_path / "out", exits=1)
    assert "missing.jpg" in result.stderr
    expected = cut(drawn("miniature").image, Box(*json.loads(result.stdout)["crop"]))
    with Image.open(tmp_path / "out/1-crop.jpg") as written:
        assert written.size == expected.size
        assert difference(written, expected) < 3


@pytest.mark.parametrize(("aspect", "ratio"), [("3:4", 0.75), ("3:1", 3)])
def test_an_aspect_grows_the_crop(cli, page, tmp_path, aspect, ratio):
    free, fitted = Box(*cli.json("crop", page)["crop"]), cli.json("crop", page, "--aspect", aspect, "--out", tmp_path)
    assert Box(*fitted["crop"]).intersection(free) == free
    with Image.open(fitted["written"]) as written:
        assert written.width / written.height == pytest.approx(ratio, rel=0.01)


@pytest.mark.parametrize("model", ["unet", "sam"])
def test_saliency_maps_are_bright_on_the_picture(cli, page, tmp_path, model):
    plate = drawn("blank").image.copy()  # without writing, which draws the eye too
    plate.paste(cut(drawn("miniature").image, PICTURE), PICTURE.pixels(plate.size))
    plate.save(page)
    cli("saliency", page, "--model", model, "--out", tmp_path)
    with Image.open(tmp_path / "1.png") as saliency:
        assert (saliency.mode, saliency.size) == ("L", drawn("miniature").image.size)
        assert np.mean(cut(saliency, PICTURE)) > 1.5 * np.mean(saliency)


def test_no_input_is_overwritten(cli, tmp_path):
    drawn("text").image.save(tmp_path / "page.png")
    assert "one of the images" in cli("saliency", tmp_path / "page.png", "--out", tmp_path, exits=2).stderr
    assert "twice" in cli("saliency", tmp_path / "a/1.jpg", tmp_path / "b/1.jpg", "--out", tmp_path, exits=2).stderr


@pytest.mark.real_model
def test_sam_can_be_the_map_for_ingest(cli, page):
    cli("ingest", page.parent)
    [before] = cli.book()["pages"]
    assert "1 page scored" in cli("ingest", page.parent, "--map", "sam").stdout
    [after] = cli.book()["pages"]
    assert "sam" in after["model_version"]
    assert after["crop"] != before["crop"]
