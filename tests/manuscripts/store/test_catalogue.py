import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, make_url

from manuscripts.domain.errors import StoreError
from manuscripts.domain.provenance.references import Reference
from manuscripts.iiif.documents import read_document
from manuscripts.library.upgrade import open_catalogue
from manuscripts.store.database.schema import REVISION, metadata
from manuscripts.store.database.sqlite import CATALOGUE_FILE
from manuscripts.store.pages import pages_of
from manuscripts.store.readings.book_saving import save_book
from manuscripts.store.shelf.listing import count_books
from tests.support.documents import canvas, image, manifest


@pytest.mark.both_databases
def test_the_migrations_build_the_schema(catalogue):
    with catalogue.reading() as connection:
        made_by_hand = {
            "include_name": lambda name, *_: not (name or "").startswith("search_index"),
            "compare_type": False,
        }
        context = MigrationContext.configure(connection, opts=made_by_hand)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_sqlite_is_set_up_for_sharing(tmp_path):
    with closing(open_catalogue(tmp_path / "a library?", create=True)) as catalogue, catalogue.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


@pytest.mark.both_databases
def test_a_reader_sees_one_state_and_a_failed_writer_leaves_none(catalogue):
    def add(connection, name):
        save_book(connection, Reference(f"https://example.org/{name}"), read_document(manifest(canvas(image()))))

    with catalogue.reading() as reader:
        assert count_books(reader) == 0
        with catalogue.writing() as writer:
            add(writer, "kept")
        assert count_books(reader) == 0
    with pytest.raises(KeyError), catalogue.writing() as writer:
        add(writer, "lost")
        raise KeyError
    with catalogue.reading() as reader:
        assert count_books(reader) == 1


@pytest.mark.both_databases
def test_locks_and_timers_hold_between_two_openings(catalogue):
    with closing(open_catalogue(catalogue.folder, url=catalogue.url)) as other:
        with (
            catalogue.locks.attempt("a") as first,
            other.locks.attempt("a") as second,
            catalogue.locks.attempt("a") as again,
            other.locks.attempt("b") as unrelated,
        ):
            assert (first, second, again, unrelated) == (True, False, False, True)
        with other.locks.attempt("a") as freed:
            assert freed
        assert catalogue.locks.timer("host", lambda left: 1000) < 0
        assert 900 < other.locks.timer("host", lambda left: None) <= 1000


def test_a_catalogue_url_that_fails_is_explained_without_its_password(cli, monkeypatch, empty_postgresql):
    missing = make_url(empty_postgresql).set(database="no_such_database", password="s3cret")
    for url, words in (
        ("mysql://me:s3cret@localhost/x", "looks like postgresql://"),
        (missing.render_as_string(hide_password=False), "cannot be used"),
        (empty_postgresql, "no library at"),
    ):
        monkeypatch.setenv("FRONTISPIECE_CATALOGUE_URL", url)
        said = cli("list", exits=1).stderr
        assert words in said
        assert "s3cret" not in said


def test_a_newer_library_is_refused(catalogue):
    with closing(sqlite3.connect(catalogue.folder / CATALOGUE_FILE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Frontispiece"):
        open_catalogue(catalogue.folder)


def test_a_damaged_or_missing_library_is_a_clear_error(cli):
    assert "no library at" in cli("list", exits=1).stderr
    cli.library.mkdir()
    (cli.library / CATALOGUE_FILE).write_text("not a database" * 100)
    assert "not a database" in cli("list", exits=1).stderr


@pytest.mark.both_databases
def test_10000_pages_are_saved_and_reordered_in_a_few_statements(catalogue):
    canvases = [canvas(image(f"https://example.org/{number}.jpg"), label=str(number)) for number in range(10_000)]
    statements = []
    event.listen(catalogue.database.engine, "before_cursor_execute", lambda *details: statements.append(details[2]))
    with catalogue.writing() as connection:
        book_id = save_book(connection, Reference("https://example.org/m"), read_document(manifest(*canvases)))
        before = [page.id for page in pages_of(connection, book_id)]
        save_book(connection, Reference("https://example.org/m"), read_document(manifest(*reversed(canvases))))
        assert [page.id for page in pages_of(connection, book_id)] == before[::-1]
    assert len(statements) < 50


@pytest.mark.both_databases
def test_ids_are_never_reused(shelf):
    books = shelf.books()
    newest = max(books, key=lambda book: book["pages"][-1]["id"])
    shelf("remove", newest["id"], "--yes")
    shelf("ingest", newest["source"])
    [again] = [book for book in shelf.books() if book["source"] == newest["source"]]
    assert again["id"] != newest["id"]
    assert again["pages"][0]["id"] > newest["pages"][-1]["id"]
