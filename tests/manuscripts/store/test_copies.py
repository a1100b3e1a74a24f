import threading

import pytest

from tests.support.cli import NAME, Cli
from tests.support.pages import write_book


@pytest.mark.both_databases
def test_a_backup_taken_during_writes_is_a_whole_library(shelf, sample, catalogue, tmp_path, monkeypatch):
    shelf.add_account()
    shelf("pin", sample("herbal")["id"], 2)
    shelf.settings('site_title = "Ours"')
    before, begun, backed_up = shelf.books(), threading.Event(), threading.Event()

    def unfinished_write():
        with catalogue.writing() as connection:
            connection.exec_driver_sql("DELETE FROM selections")
            begun.set()
            backed_up.wait(60)

    writer = threading.Thread(target=unfinished_write)
    writer.start()
    begun.wait()
    shelf("backup", tmp_path / "copy")
    backed_up.set()
    writer.join()
    assert "never overwritten" in shelf("backup", tmp_path / "copy", exits=1).stderr
    monkeypatch.delenv("FRONTISPIECE_CATALOGUE_URL")
    copy = Cli(tmp_path / "copy")
    assert copy.books() == before
    assert copy("accounts").stdout.split() == [NAME]
    assert len(copy.json("list", "--search", "herbal")) == 1
    assert "Ours" in next(copy.library.glob("settings.toml*")).read_text()


def test_a_library_moves_to_postgresql_whole(shelf, empty_postgresql, monkeypatch, tmp_path):
    last = max(shelf.books(), key=lambda book: book["pages"][-1]["id"])
    shelf("remove", last["id"], "--yes")
    shelf("pin", shelf.books()[0]["id"], 2)
    before, log = shelf.books(), shelf.json("log")
    shelf("export", "--format", "covers", "--out", tmp_path / "covers")
    shelf("copy-to-postgresql", empty_postgresql)
    assert "already holds a library" in shelf("copy-to-postgresql", empty_postgresql, exits=1).stderr
    monkeypatch.setenv("FRONTISPIECE_CATALOGUE_URL", empty_postgresql)
    assert (shelf.books(), shelf.json("log")) == (before, log)
    assert "0 files written, 5 unchanged" in shelf("export", "--format", "covers", "--out", tmp_path / "covers").stdout
    shelf("ingest", write_book(tmp_path / "Zeno", "text"))
    assert shelf.books()[-1]["pages"][0]["id"] > last["pages"][-1]["id"]
