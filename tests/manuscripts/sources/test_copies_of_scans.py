from pathlib import Path

import pytest

from manuscripts.sources import folders
from manuscripts.sources.copies import scans_of
from tests.support.leaves import leaf, public_leaves


def save(folder, numbers, suffix=".png", scale=8):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        leaf(number).resize((96 * scale, 128 * scale)).save(folder / f"{number}{suffix}")


def files_read(folder):
    return [path.relative_to(folder) for path in scans_of(folder, folders.entries(folder)).files]


@pytest.mark.parametrize(
    "names", [("master", "media", "thumbs"), ("TIFF", "JPEG", "thumbnails"), ("01_Archiv", "02_Nutzung", "thumbs")]
)
def test_a_tree_of_copies_is_one_book_from_the_best(cli, site, tmp_path, names):
    book = tmp_path / "scans/MS_0043"
    for name, suffix, scale in zip(names, (".tif", ".jpg", ".jpg"), (8, 5, 1), strict=True):
        save(book / name, [1, 2, 3], suffix, scale)
    assert {path.parent.name for path in files_read(book)} == {names[0]}
    cli("ingest", tmp_path / "scans")
    assert (cli.book()["label"], public_leaves(site, cli.book()["id"])) == ("MS_0043", [1, 2, 3])


def test_a_page_that_the_masters_lack_comes_from_the_next_copy(tmp_path):
    save(tmp_path / "master", [1, 3], ".tif")
    save(tmp_path / "media", [1, 2, 3], ".jpg", 5)
    assert files_read(tmp_path) == [Path("master/1.tif"), Path("media/2.jpg"), Path("master/3.tif")]


def test_a_scan_in_two_formats_is_one_page(tmp_path):
    save(tmp_path, [1, 2], ".jpg", 5)
    save(tmp_path, [2, 3], ".tif")
    assert files_read(tmp_path) == [Path("1.jpg"), Path("2.tif"), Path("3.tif")]


def test_volumes_whose_files_have_the_same_names_stay_apart(cli, tmp_path):
    for name, first in (("vol 1", 1), ("vol 2", 3)):
        (folder := tmp_path / "Works" / name).mkdir(parents=True)
        for number in (0, 1):
            leaf(first + number).save(folder / f"{number}.png")
    cli("ingest", tmp_path / "Works")
    assert [book["label"] for book in cli.books()] == ["vol 1", "vol 2"]


@pytest.mark.parametrize("suffix", [".tif.jpg", "_thumb.jpg"])
def test_a_copy_beside_its_master_is_no_page(tmp_path, suffix):
    save(tmp_path, [1], ".tif")
    save(tmp_path, [1], suffix, 1)
    assert files_read(tmp_path) == [Path("1.tif")]


def test_books_of_one_length_in_two_formats_are_no_copies(cli, tmp_path):
    save(tmp_path / "scans/Hours", [1, 2], ".tif")
    save(tmp_path / "scans/Herbal", [3, 4], ".jpg", 5)
    cli("ingest", tmp_path / "scans")
    assert [book["label"] for book in cli.books()] == ["Herbal", "Hours"]


def test_a_tree_with_the_roles_above_the_books(cli, tmp_path):
    for name, numbers in (("MS 1", [1, 2]), ("MS 2", [3])):
        save(tmp_path / "scans/master" / name, numbers, ".tif")
        save(tmp_path / "scans/thumbs" / name, numbers, ".jpg", 1)
    cli("ingest", tmp_path / "scans")
    assert [Path(book["source"]).parts[-2:] for book in cli.books()] == [("master", "MS 1"), ("master", "MS 2")]
