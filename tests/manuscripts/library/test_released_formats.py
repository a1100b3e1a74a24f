"""A library that a release has stored opens, whole, in this version."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from manuscripts.library import upgrade
from manuscripts.library.upgrade import open_catalogue
from manuscripts.store.database import copying
from manuscripts.store.database.catalogue import migrate
from manuscripts.store.database.postgresql import Postgresql
from manuscripts.store.database.sqlite import CATALOGUE_FILE, Sqlite
from tests.support.cli import NAME
from tests.support.leaves import publish
from tests.support.site import Site, crawl

FORMAT_1 = Path(__file__).parents[2] / "fixtures/format-1"
BOOKS, LOG = (
    json.loads((FORMAT_1 / "export.json").read_bytes())["books"],
    json.loads((FORMAT_1 / "log.json").read_bytes()),
)
# Where format 1 was wrong: a page that may be the hidden one, a misspelt direction, a licence inside a link.
MENDED = {
    "Hours": {"viewing_direction": "right-to-left"},
    "Whistler's": {"rights": "http://creativecommons.org/licenses/by/4.0/"},
    "Rescanned": {"representative": [0], "awaiting_display_crop": [0], "certainty": None},
}
TASTE_SINCE = {"prefer": "", "avoid": "", "cover": "picture", "learned": None}


def rows(path):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        plain = (name for name in tables if not name.startswith("search_index"))
        return {name: sorted(database.execute(f"SELECT * FROM {name}"), key=repr) for name in plain}


def put_on_postgresql_as_it_is(folder, url):
    with (
        closing(Sqlite(folder)) as file,
        closing(Postgresql(url)) as server,
        file.engine.connect() as old,
        server.engine.begin() as new,
    ):
        migrate(new, "0001")
        copying._copy_rows(copying.reflected_tables(old), old, new, lambda message: None)


@pytest.fixture(params=["on sqlite", "copied to postgresql", "on postgresql"])
def released(request, cli, monkeypatch):
    cli.library.mkdir()
    shutil.copy(FORMAT_1 / CATALOGUE_FILE, cli.library)
    if request.param != "on sqlite":
        url = request.getfixturevalue("empty_postgresql")
        cli("copy-to-postgresql", url) if "copied" in request.param else put_on_postgresql_as_it_is(cli.library, url)
        monkeypatch.setenv("FRONTISPIECE_CATALOGUE_URL", url)
        return cli, url
    return cli, None


def test_format_1_opens_whole(released):
    cli, url = released
    for old, new in zip(BOOKS, cli.books(), strict=True):
        mended = MENDED.get(old["label"], {})
        expected = {name: value for name, value in (old | mended).items() if name not in ("pages", "changed_at")}
        # Format 1 took up to a fifth off for a close rival; today's certainty is the picture's own.
        assert (
            "certainty" in mended or 0.8 * new["certainty"] - 1e-3 <= expected["certainty"] <= new["certainty"] + 1e-3
        )
        expected["certainty"] = new["certainty"]
        expected["selection"] = expected["selection"] | TASTE_SINCE
        if "certainty" in mended:
            old = old | {"pages": [old["pages"][0], old["pages"][1] | {"hidden": True}]}
        assert {name: new[name] for name in expected} == expected
        for before, page in zip(old["pages"], new["pages"], strict=True):
            parts = before["score_parts"] and {name: page["score_parts"][name] for name in before["score_parts"]}
            assert {name: page[name] for name in before} | {"score_parts": parts} == before
            assert [picture["box"] for picture in page["pictures"][:1]] in ([], [page["crop"]]) or new["uncropped"]
            assert bool(page["pictures"]) == (page["kind"] == "picture")
    kept = ("number", "when", "who", "book", "undone_when", "undone_by")
    assert [[entry[name] for name in kept] for entry in cli.json("log")] == [
        [entry[name] for name in kept] for entry in LOG
    ]
    assert cli("accounts").stdout.split() == [NAME]
    status = cli.json("status")
    assert (len(status["failures"]), len(status["withheld"]), status["queued_jobs"]) == (1, 1, 2)
    assert [row["label"] for row in cli.json("list", "--search", "whistlers")] == ["Whistler's"]

    with closing(open_catalogue(cli.library, url=url)) as catalogue:
        site = Site(catalogue)
        assert "s3cr3tk3y" not in "".join(crawl(site).values())
        public = site.get("/api/books").json["books"]
        assert {book["label"] for book in public} == {book["label"] for book in BOOKS if not book["hidden"]}
        assert {site.get(book["thumbnail_url"]).status_code for book in public} == {200}
        assert "Uploaded" in site.sign_in().open("/staff/ingests/2").text
    assert "Restored" in cli("rank", "--undo").stdout
    cli("undo", LOG[-1]["number"])


def test_a_migrated_library_keeps_its_model_and_reuses_no_id(released, server):
    cli, _ = released
    cli("ingest", publish(server, [1], label="Zeno"))
    book = cli.books()[-1]
    assert "thorough" in book["pages"][0]["model_version"]
    used = dict(rows(FORMAT_1 / CATALOGUE_FILE)["sqlite_sequence"])
    assert book["pages"][0]["id"] > used["pages"]
    assert f"Decision {used['decisions'] + 1}:" in cli("hide", book["id"]).stdout


def test_the_catalogue_is_backed_up_before_it_is_migrated(released):
    cli, _ = released
    cli("status")
    [backup] = cli.library.glob(f"backups/format-1-*/{CATALOGUE_FILE}")
    assert rows(backup) == rows(FORMAT_1 / CATALOGUE_FILE)


def test_a_migration_that_fails_changes_nothing(cli, monkeypatch):
    cli.library.mkdir()
    shutil.copy(FORMAT_1 / CATALOGUE_FILE, cli.library)
    monkeypatch.setattr(upgrade, "refresh", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("status")
    assert rows(cli.library / CATALOGUE_FILE) == rows(FORMAT_1 / CATALOGUE_FILE)
    assert list(cli.library.glob("backups/*")) == []


@pytest.mark.real_model
def test_rescoring_format_1_keeps_its_ids_and_decisions(cli):
    cli.library.mkdir()
    shutil.copy(FORMAT_1 / CATALOGUE_FILE, cli.library)

    def pictures():
        return {row["id"]: (row["book"], row["page"], row["state"], row["alt_text"]) for row in cli.json("pictures")}

    before, log = pictures(), cli.json("log")
    cli("rescore", "--default-model", exits=None)
    assert (pictures(), cli.json("log")) == (before, log)
    assert "picture" not in {row["type"] for row in cli.json("pictures")}
