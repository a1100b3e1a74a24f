import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from manuscripts import FrontispieceError, open_library
from manuscripts.library.api import Library
from manuscripts.library.curator import Curator
from tests.support.leaves import publish
from tests.support.pages import write_book

MANUAL = (Path(__file__).parents[3] / "docs/python.md").read_text("utf-8")
READING = """
import sys
from PIL import Image
guard = Image.MAX_IMAGE_PIXELS
import manuscripts
library = manuscripts.open_library(sys.argv[1])
assert [library.image(picture) for picture in library.pictures()] and library.rank()
assert "torch" not in sys.modules and "flask" not in sys.modules and Image.MAX_IMAGE_PIXELS == guard
"""


def test_the_manuals_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_book(tmp_path / "scans/Bestiary", "text miniature plant")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, names)
    assert "Bestiary 3 2" in capsys.readouterr().out
    assert len(list(tmp_path.glob("dataset/*/*.jpg"))) == 3


def test_every_method_is_in_the_manual():
    methods = {name for kind in (Library, Curator) for name in vars(kind) if not name.startswith("_")} - {"decide"}
    assert methods <= set(re.findall(r"`(\w+)\(", MANUAL))


def test_reading_loads_no_torch_and_leaves_pillows_guard(shelf):
    subprocess.run([sys.executable, "-c", READING, shelf.library], check=True)


@pytest.mark.parametrize("suffix", ["tif", "png", "jpg"])
def test_a_master_over_the_programs_own_pillow_limit_is_read(tmp_path, monkeypatch, suffix):
    (tmp_path / "book").mkdir()
    Image.new("RGB", (900, 1200), "tan").save(tmp_path / f"book/1.{suffix}")
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    with open_library(tmp_path / "library") as library:
        assert library.ingest(tmp_path / "book").scored == 1


@pytest.mark.both_databases
def test_listings_leave_out_what_is_hidden_unless_asked(cli, server):
    with open_library(cli.library) as library:
        library.ingest(publish(server, [1, 2, 3]))
        [book] = library.books()
        first, second = library.pictures(book)
        library.curator("A").hide(first)
        assert (list(library.pictures()), len(library.pages(book))) == ([second], 2)
        assert [picture.hidden for picture in library.pictures(hidden=True)] == [True, False]
        library.curator("A").hide(book)
        assert [*library.books(), *library.pictures(book), *library.pages(book)] == []
        assert len(list(library.books(hidden=True))) == 1


def test_the_librarys_own_settings_hold(cli, server):
    cli.settings("hold_for_review = true")
    with open_library(cli.library) as library:
        library.ingest(publish(server, [1]))
        assert list(library.books()) == []


def test_mistakes_are_named(tmp_path, shelf):
    with pytest.raises(FrontispieceError, match="no library at"):
        list(open_library(tmp_path / "nowhere").books())
    with pytest.raises(FrontispieceError, match="no setting called 'colour'"):
        open_library(tmp_path, colour=1)
    with open_library(shelf.library) as library, pytest.raises(FrontispieceError, match="less than or equal to 1"):
        library.rank(variety=2)
