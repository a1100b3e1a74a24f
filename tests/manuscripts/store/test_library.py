import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from manuscripts.iiif.documents import read_document
from manuscripts.sources.references import Reference
from manuscripts.store.database.library import CATALOGUE_FILE, Library, StoreError
from manuscripts.store.database.schema import REVISION, metadata
from manuscripts.store.intake import save_book
from manuscripts.store.pages import pages_of
from tests.support.documents import canvas, image, manifest


@pytest.fixture
def library(tmp_path):
    with closing(Library(tmp_path / "a library?", create=True)) as opened:
        yield opened


def test_the_migrations_build_the_schema(library):
    with library.reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1


def test_a_newer_library_is_refused(library):
    with closing(sqlite3.connect(library.folder / CATALOGUE_FILE)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer Frontispiece"):
        Library(library.folder)


def test_a_damaged_or_missing_library_is_a_clear_error(cli):
    assert "no library at" in cli("list", exits=1).stderr
    cli.library.mkdir()
    (cli.library / CATALOGUE_FILE).write_text("not a database" * 100)
    assert "not a database" in cli("list", exits=1).stderr


def test_10000_pages_are_saved_and_reordered_in_a_few_statements(library):
    canvases = [canvas(image(f"https://example.org/{number}.jpg"), label=str(number)) for number in range(10_000)]
    statements = []
    event.listen(library.engine, "before_cursor_execute", lambda *details: statements.append(details[2]))
    with library.writing() as connection:
        book_id = save_book(connection, Reference("https://example.org/m"), read_document(manifest(*canvases)))
        before = [page.id for page in pages_of(connection, book_id)]
        save_book(connection, Reference("https://example.org/m"), read_document(manifest(*reversed(canvases))))
        assert [page.id for page in pages_of(connection, book_id)] == before[::-1]
    assert len(statements) < 40


def test_ids_are_never_reused(shelf):
    books = shelf.books()
    newest = max(books, key=lambda book: book["pages"][-1]["id"])
    shelf("remove", newest["id"], "--yes")
    shelf("ingest", newest["source"])
    [again] = [book for book in shelf.books() if book["source"] == newest["source"]]
    assert again["id"] != newest["id"]
    assert again["pages"][0]["id"] > newest["pages"][-1]["id"]
