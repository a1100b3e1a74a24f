import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from manuscripts.imaging.decoding import decode, decode_with_size
from manuscripts.imaging.encoding import to_jpeg
from tests.support.cli import causes
from tests.support.pages import difference, drawn, write_book

PAGE = drawn("miniature").image.resize((450, 630))
GREY = PAGE.convert("L")


def labels(cli, folder):
    return [page["label"] for page in cli.json("inspect", folder)["pages"]]


def test_pages_sort_naturally_and_strays_are_skipped(cli, tmp_path):
    names = ["1.jpg", "1r.JPG", "1V.png", "2r.Tiff", "10r.jp2", "f2.WEBP", "F10.jpeg"]
    for name in [*reversed(names), "Thumbs.db", "._1r.JPG", ".DS_Store", "notes.txt"]:
        (tmp_path / name).write_bytes(name.encode())
    assert labels(cli, tmp_path) == [name.partition(".")[0] for name in names]


def turned(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    PAGE.rotate(90, expand=True).save(path, exif=exif)


def with_clear_corner(mode):
    image = PAGE.convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 20, 20))
    return image.quantize() if mode == "P" else image.convert(mode)


DEEP = np.asarray(GREY).astype(np.uint16) * 257
SAVED = {
    "plain.jp2": (PAGE.save, PAGE),
    "one-level.jp2": (lambda path: PAGE.save(path, num_resolutions=1), PAGE),
    "plain.webp": (PAGE.save, PAGE),
    "png-named.jpg": (lambda path: PAGE.save(path, "PNG"), PAGE),
    "cmyk.jpg": (PAGE.convert("CMYK").save, PAGE),
    "cmyk.tif": (PAGE.convert("CMYK").save, PAGE),
    "lab.tif": (PAGE.convert("LAB").save, PAGE),
    "palette.png": (PAGE.quantize().save, PAGE),
    "palette-alpha.png": (with_clear_corner("P").save, PAGE),
    "alpha.png": (with_clear_corner("RGBA").save, PAGE),
    "grey-alpha.png": (with_clear_corner("LA").save, GREY),
    "bilevel.tif": (GREY.convert("1").save, GREY),
    "16-bit.png": (Image.fromarray(DEEP).save, GREY),
    "16-bit.tif": (Image.fromarray(DEEP).save, GREY),
    "16-bit.jp2": (Image.fromarray(DEEP).save, GREY),
    "16-bit-big-endian.tif": (Image.fromarray(DEEP.astype(">u2")).save, GREY),
    "float.tif": (Image.fromarray((DEEP / 65535).astype(np.float32)).save, GREY),
    "profiled.jpg": (
        lambda path: PAGE.save(path, icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()),
        PAGE,
    ),
    "bad-profile.jpg": (lambda path: PAGE.save(path, icc_profile=b"nonsense"), PAGE),
    **{f"turned.{suffix}": (turned, PAGE) for suffix in ("jpg", "png", "tif", "webp")},
}


@pytest.mark.parametrize("name", SAVED)
def test_images_as_people_save_them_look_the_same(tmp_path, name):
    save, expected = SAVED[name]
    save(tmp_path / name)
    image, full_size = decode_with_size(tmp_path / name, 315)
    assert (image.mode, image.size, full_size) == ("RGB", (225, 315), PAGE.size)
    assert difference(image, expected) < 4


def test_transparency_becomes_white_and_metadata_is_dropped(tmp_path):
    with_clear_corner("RGBA").save(tmp_path / "alpha.png")
    assert decode(tmp_path / "alpha.png", 630).getpixel((5, 5)) == (255, 255, 255)
    PAGE.save(tmp_path / "noted.jpg", comment="/home/staff/secret")
    assert b"secret" not in to_jpeg(decode(tmp_path / "noted.jpg", 630))


def test_a_100_megapixel_master(tmp_path):
    GREY.resize((8500, 11900), Image.Resampling.NEAREST).save(tmp_path / "master.tif", compression="packbits")
    assert difference(decode(tmp_path / "master.tif", 512), GREY) < 3


def test_a_multi_page_tiff_gives_its_pages_and_a_pyramid_gives_one(cli, tmp_path):
    folder = tmp_path / "book"
    folder.mkdir()
    PAGE.save(folder / "a.tif", save_all=True, append_images=[drawn("binding").image.resize(PAGE.size)])
    PAGE.save(folder / "b.tif", save_all=True, append_images=[PAGE.reduce(2), PAGE.reduce(4)])
    cli("ingest", folder)
    pages = [(page["label"], page["kind"]) for page in cli.book()["pages"]]
    assert pages == [("a (1)", "picture"), ("a (2)", "binding"), ("b", "picture")]


def test_a_damaged_file_fails_alone(cli, tmp_path):
    folder = write_book(tmp_path / "book", "text miniature")
    (folder / "3.jpg").write_bytes((folder / "1.jpg").read_bytes()[:5000])
    (folder / "4.png").touch()
    (folder / "5.tif").symlink_to(folder / "nowhere")
    cli("ingest", folder, exits=1)
    assert causes(cli.book()) == [None, None, "not an image", "not an image", "unreadable file"]


def test_a_folder_of_folders_is_a_collection(cli, tmp_path):
    top = tmp_path / "Scans"
    for name in ("MS 10", "MS 2/volume 1", "__MACOSX/MS 10"):
        write_book(top / name, "text")
    (top / "empty").mkdir()
    (top / "MS 2" / "loop").symlink_to(top)
    cli("ingest", top)
    assert [row["label"] for row in cli.json("list", "--collection", "Scans")] == ["MS 10", "volume 1"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("missing", "no such file"), ("empty", "holds no"), ("nested", "holds no"), ("book/1.jpg", "single image")],
)
def test_what_is_no_book_says_why(cli, tmp_path, name, words):
    (tmp_path / "empty").mkdir()
    (tmp_path / "nested/deeper").mkdir(parents=True)
    write_book(tmp_path / "book", "text")
    assert words in cli("ingest", tmp_path / name, exits=1).stderr


def test_an_odd_exif_value_does_not_keep_a_photograph_from_being_turned(tmp_path):
    orientation, resolution = struct.pack("<HHIHH", 274, 3, 1, 6, 0), struct.pack("<HHII", 282, 10, 1, 38)
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + orientation + resolution + struct.pack("<Iii", 0, -1, 0)
    drawn("miniature").image.rotate(90, expand=True).save(tmp_path / "1.jpg", exif=exif)
    assert difference(decode_with_size(tmp_path / "1.jpg", 315)[0], drawn("miniature").image) < 5
