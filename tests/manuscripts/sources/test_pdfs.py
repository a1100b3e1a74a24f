import io
import zipfile

import pytest
from PIL import Image

from cropping.boxes import Box
from manuscripts.domain import limits
from tests.support.leaves import leaf, public_leaves
from tests.support.pages import difference, drawn

LOCKED = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 300]>> endobj
4 0 obj <</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>> endobj
trailer <</Root 1 0 R/Encrypt 4 0 R/ID[<00><00>]>>
""".replace(b"%s", b"ab" * 32)


def save_pdf(path, images):
    path.parent.mkdir(exist_ok=True)
    images[0].save(path, save_all=True, append_images=images[1:], resolution=300, quality=95)
    return path


def test_each_pdf_in_a_folder_is_a_book(cli, site, tmp_path):
    save_pdf(tmp_path / "pdfs/Atlas.PDF", [leaf(1), leaf(2)])
    save_pdf(tmp_path / "pdfs/Herbal.pdf", [leaf(3)])
    cli("ingest", tmp_path / "pdfs")
    assert {book["label"]: public_leaves(site, book["id"]) for book in cli.books()} == {"Atlas": [1, 2], "Herbal": [3]}
    assert "0 pages scored, 3 unchanged" in cli("sync").stdout


def test_a_pdfs_crop_is_sharp(cli, site, tmp_path):
    page = drawn("miniature").image
    cli("ingest", save_pdf(tmp_path / "Hours.pdf", [page]))
    book = cli.book()
    cover = Image.open(io.BytesIO(site.get(f"/books/{book['id']}/thumbnail.jpg?size=1000").data))
    assert max(cover.size) >= 999
    assert difference(cover, page.crop(Box(*book["pages"][0]["crop"]).pixels(page.size))) < 4


@pytest.mark.parametrize(
    ("content", "words"), [(LOCKED, "encrypted"), (b"%PDF-1.7\n1 0 obj", "damaged"), (b"", "empty")]
)
def test_a_pdf_that_cannot_be_read_fails_alone(cli, tmp_path, content, words):
    save_pdf(tmp_path / "pdfs/good.pdf", [leaf(1)])
    (tmp_path / "pdfs/bad.pdf").write_bytes(content)
    assert words in cli("ingest", tmp_path / "pdfs", exits=1).stderr
    assert cli.book()["label"] == "good"


def test_the_page_limit_holds_for_a_pdf(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGES_PER_BOOK", 2)
    assert "the limit is 2" in cli("ingest", save_pdf(tmp_path / "long.pdf", [leaf(1)] * 3), exits=1).stderr


def test_an_archive_and_a_mets_file_are_named(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "book.zip", "w") as archive:
        archive.writestr("1.jpg", b"")
    (tmp_path / "book.xml").write_text('<?xml version="1.0"?><mets:mets xmlns:mets="http://www.loc.gov/METS/"/>')
    assert "ZIP" in cli("ingest", tmp_path / "book.zip", exits=1).stderr
    assert "METS" in cli("ingest", tmp_path / "book.xml", exits=1).stderr
