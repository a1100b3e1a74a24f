import csv
import io
import subprocess
import sys

import pytest

from tests.support.cli import chosen_labels
from tests.support.pages import write_book


def csv_rows(cli):
    return list(csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout)))


def test_rank_takes_a_book_a_collection_or_everything_and_is_remembered(shelf, sample):
    herbal = sample("herbal")
    assert "Ranked 1 book; 1 changed" in shelf("rank", herbal["id"], "-k", 2).stdout
    shelf("ingest", herbal["source"])
    assert (len(sample("herbal")["representative"]), len(sample("hours")["representative"]) > 2) == (2, True)
    shelf("rank", "--collection", "Drawn books", "--count", 1, "--method", "contrast")
    assert {len(book["representative"]) for book in shelf.books()} == {1}
    assert all(page["score"] == page["score_parts"]["contrast"] for page in sample("hours")["pages"])
    shelf("rank", "--reset")
    assert sample("herbal") == herbal


def test_decisions_outlive_ranking_and_can_be_taken_back(shelf, sample):
    book = sample("chronicle")
    shelf("pin", book["id"], 1)
    shelf("exclude", book["id"], "3r")
    shelf("rank")
    assert chosen_labels(sample("chronicle")) == ["1r"]
    assert "Still to fetch" in shelf("export").stderr
    shelf("unpin", book["id"])
    shelf("include", book["id"], "3r")
    assert sample("chronicle") == book


@pytest.mark.parametrize(
    ("arguments", "exits", "words"),
    [
        (["show", "nobody"], 1, "No book has"),
        (["pin", "BOOK", "0"], 1, "pages 1 to 8"),
        (["pin", "BOOK", "99v"], 1, "0 pages are labelled"),
        (["unpin", "BOOK"], 1, "no pinned cover"),
        (["rank", "--collection", "Maps"], 1, "No collection"),
        (["rank", "-k", "0"], 2, "--count"),
        (["rank", "--variety", "nan"], 2, "--variety"),
        (["ingest"], 2, "Missing argument"),
    ],
)
def test_mistakes_are_named(shelf, sample, arguments, exits, words):
    book_id = sample("chronicle")["id"]
    assert words in shelf(*(book_id if word == "BOOK" else word for word in arguments), exits=exits).stderr


def test_remove_asks_first(shelf, sample):
    book_id = sample("herbal")["id"]
    shelf("pin", book_id, 1)
    for answer in ("n\n", "\n", ""):
        shelf("remove", book_id, input=answer, exits=1)
    assert len(shelf.books()) == 6
    shelf("remove", book_id, input="y\n")
    assert book_id not in shelf("list").stdout


def test_list_and_show(shelf, sample):
    book = sample("chronicle")
    assert shelf("list", "--search", "CHRON").stdout.split()[4:7] == [book["id"], "8", "5"]
    assert shelf("show", book["id"]).stdout.splitlines()[-1].split()[:4] == ["5", "3r", "cover", "picture"]


def test_the_csv_is_public_and_the_json_is_the_staffs(shelf, sample):
    shelf("hide", sample("herbal")["id"])
    rows = csv_rows(shelf)
    assert len(rows) == 5
    assert {row["source"] for row in rows} == {""}
    assert next(row for row in rows if "chronicle" in row["label"])["cover_page"] == "5"
    assert sample("herbal")["hidden"]


def test_text_stays_text_in_spreadsheets_and_terminals(server, cli):
    label = '=HYPERLINK("x") [bold]\x1b[31m[/nothing]'
    cli("ingest", server.book("text", label=label).replace("//", "//staff:secret@"))
    [row] = csv_rows(cli)
    assert row["label"] == "'" + label.replace("\x1b", "")
    assert row["source"] == f"{server.url}/manifest.json"
    assert label.replace("\x1b", "") in cli("list").stdout


def test_the_library_comes_from_either_side_of_the_command_or_the_environment(cli, tmp_path, monkeypatch):
    other = tmp_path / "other"
    cli("ingest", write_book(tmp_path / "book", "text"), "--library", other)
    assert not cli.library.exists()
    monkeypatch.setenv("FRONTISPIECE_LIBRARY", str(other))
    assert "book" in subprocess.run([sys.executable, "-m", "app", "list"], capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("conections = 2", "no setting called"),
        ("connections = 0", "greater than or equal to 1"),
        ("[hosts.a]\nspeed = 1", "takes connections"),
        ("x ==", "TOML"),
    ],
)
def test_a_bad_setting_is_named(cli, tmp_path, text, words):
    cli.settings(text)
    assert words in cli("ingest", tmp_path, exits=1).stderr


def test_only_scoring_imports_torch(shelf, sample):
    commands = [["--help"], ["rank"], ["export"], ["list"], ["ingest", sample("herbal")["source"]]]
    script = f"""
import sys, app.web
from app.cli import main
for command in {commands!r}:
    main(["--library", {str(shelf.library)!r}, *command], standalone_mode=False)
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
