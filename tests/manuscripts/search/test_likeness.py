import io

import pytest
from PIL import Image, ImageEnhance, ImageFilter

from cropping.boxes import Box
from manuscripts.domain import limits
from manuscripts.domain.pictures import Relation
from manuscripts.imaging.cutting import cut
from manuscripts.imaging.encoding import to_jpeg, to_png
from manuscripts.imaging.scan_signatures import sketch_of
from manuscripts.selection.sketches import relation_of
from tests.support.meanings import depict, embedding_of, meaningless, picture_book, picture_of
from tests.support.pages import drawn, write_book


def picture(name, grown=0):
    return cut(drawn(name).image, drawn(name).picture.grown(grown))


def worn(name):
    return ImageEnhance.Contrast(picture(name, 0.008).convert("L").filter(ImageFilter.GaussianBlur(1))).enhance(0.6)


def upload(site, content, path="/api/pictures/by-image"):
    return site.post(path, data={"image": (io.BytesIO(content), "<b>.jpg")})


def test_another_impression_is_told_however_it_is_inked_and_framed():
    assert relation_of(sketch_of(picture("plant")), sketch_of(worn("plant")), False) == Relation.IMPRESSION
    for other in (picture("miniature"), picture("diagram"), Image.new("L", (9, 9))):
        assert relation_of(sketch_of(picture("plant")), sketch_of(other), False) is None


@pytest.mark.both_databases
def test_impressions_come_first_and_likeness_ends(cli, site, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["ships"] * 4)
    original, nearest, impression, unlike = book["pictures"]
    depict(cli, original, picture_of("ships", 1), sketch_of(picture("plant")))
    depict(cli, nearest, picture_of("ships", 1, 0.33), sketch_of(picture("diagram")))
    depict(cli, impression, picture_of("ships", 1, 0.5), sketch_of(worn("plant")))
    depict(cli, unlike, embedding_of(meaningless(5)))
    found = site.get(f"/api/pictures/{original}/similar").json["pictures"]
    assert [(one["id"], one["relation"]) for one in found] == [(impression, "impression"), (nearest, None)]
    assert [row["id"] for row in cli.json("search", "--like", original)] == [impression, nearest]
    assert f"/pictures/{original}/beside/{impression}" in site.get(f"/pictures/{original}/similar").text
    assert "No picture in the library is much like this" in site.open(f"/pictures/{unlike}/similar").text
    assert "More like this" not in site.open(f"/books/{book['id']}/pages/{book['pages'][0]['id']}").text
    for variety in (0.6, 0):
        cli("rank", "--variety", variety)
        assert sorted(cli.book()["representative"]) == [2, 3, 4]


def test_an_upload_is_bounded_and_leaves_nothing_behind(cli, site, tmp_path):
    picture_book(cli, tmp_path / "book", ["ships"])
    files = {path: path.read_bytes() for path in cli.library.rglob("*") if path.is_file() and "shm" not in path.name}
    reply = upload(site, to_jpeg(picture("plant")), "/pictures/by-image")
    assert (reply.status_code, "Set-Cookie" in reply.headers) == (200, False)
    assert files == {path: path.read_bytes() for path in files} and len(list(cli.library.rglob("*"))) <= len(files) + 2
    assert upload(site, bytes(limits.UPLOAD_BYTES + 20_000)).status_code == 413
    for content, words in (
        (b"", "Choose an image"),
        (b"<svg/>", "not a JPEG"),
        (to_png(Image.new("1", (8000, 8000))), "50,000,000"),
    ):
        reply = upload(site, content)
        assert reply.status_code == 400 and words in reply.json["error"]


def test_a_region_lies_on_a_page_that_patrons_may_see(cli, site, tmp_path):
    book = picture_book(cli, tmp_path / "book", ["ships"])
    path = f"/books/{book['id']}/pages/{book['pages'][1]['id']}/region"
    assert site.get(f"{path}?left=10&top=10&right=60&bottom=60").status_code == 200
    assert {site.get(f"{path}?left={left}").status_code for left in ("x", "nan", "90", "-5", "")} == {400}
    cli("hide", book["id"], f"picture:{book['pictures'][0]}")
    assert site.get(path).status_code == site.get(f"{path}?left=10").status_code == 404


@pytest.mark.real_model
def test_a_picture_that_a_curator_draws_is_found_by_an_image_of_it(cli, tmp_path):
    cli("ingest", write_book(tmp_path / "book", "miniature plant text"))
    book = cli.book()["id"]
    cli("add-picture", book, 3, "0.2,0.2,0.7,0.5")
    cli("retry")
    added, plant = (cli.book()["pages"][page]["picture_id"] for page in (2, 1))
    cut(drawn("text").image, Box(0.2, 0.2, 0.7, 0.5)).save(tmp_path / "part.png")
    assert cli.json("search", "--image", tmp_path / "part.png")[0]["id"] == added
    assert cli.json("search", "une plante avec ses racines")[0]["id"] == plant
