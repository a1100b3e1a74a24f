"""Who waits for whom, and what becomes of the disk."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from manuscripts.store.database.sqlite import CATALOGUE_FILE
from tests.support.cli import wait_for


@pytest.mark.parametrize("catalogue_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize(("first", "second"), [("one", "one"), ("one", None), (None, "one"), ("one", "other")])
def test_on_postgresql_only_writers_of_different_books_go_side_by_side(catalogue, first, second):
    def write():
        with catalogue.writing(second):
            pass

    def is_waiting():
        with catalogue.reading() as connection:
            here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            return connection.exec_driver_sql(f"SELECT 1 FROM pg_locks WHERE NOT granted AND {here}").first()

    with ThreadPoolExecutor() as pool, catalogue.writing(first):
        other = pool.submit(write)
        wait_for(lambda: other.done() or is_waiting())
        assert other.done() == (second == "other")
    assert wait([other], 60).done and other.exception() is None


@pytest.mark.parametrize("is_migrated", [False, True])
def test_removed_books_give_their_disk_back(shelf, is_migrated):
    def size():
        return sum(path.stat().st_size for path in shelf.library.glob("catalogue*"))

    if is_migrated:
        with closing(sqlite3.connect(shelf.library / CATALOGUE_FILE)) as older:
            older.executescript(
                "PRAGMA auto_vacuum = NONE; VACUUM; ALTER TABLE books DROP COLUMN provisional;"
                " UPDATE alembic_version SET version_num = '0005'"
            )
    kept, *others = shelf.books()
    before = size()
    shelf("remove", "--yes", *(book["id"] for book in others))
    assert size() < before / 2
    assert shelf.books() == [kept]
