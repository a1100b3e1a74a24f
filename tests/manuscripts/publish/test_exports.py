import csv
import io
import re
from datetime import UTC, datetime

import pytest
import requests
from PIL import Image

from tests.support import documents
from tests.support.cli import Cli
from tests.support.pages import difference, write_book

BASE = "https://example.org/iiif/"


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def rows(cli, *options):
    return list(csv.DictReader(io.StringIO(cli("export", "--format", "csv", *options).stdout)))


def test_a_static_export_is_whole_and_drops_what_becomes_hidden(shelf, sample, tmp_path):
    out = tmp_path / "out"

    def export():
        said = shelf("export", "--format", "iiif", "--out", out, "--base-url", BASE).stdout
        named = re.findall(
            rf'"{BASE}([^"]+\.(?:jpg|json))"', "".join(path.read_text("utf-8") for path in out.rglob("*.json"))
        )
        assert set(named) == {name for name in files(out) if re.search(r"\.(jpg|json)$", name)}
        return said

    export()
    book, other = sample("herbal"), sample("hours")
    cover = other["pages"][other["representative"][0]]
    old_thumbnail = (out / f"books/{other['id']}/thumbnail.jpg").read_bytes()
    (out / f"books/{book['id']}/notes.txt").write_text("not ours")
    assert "0 files written" in export()
    shelf("hide", book["id"])
    shelf("hide", other["id"], cover["index"] + 1)
    export()
    assert [name for name in files(out) if book["id"] in name] == [f"books/{book['id']}/notes.txt"]
    assert not (out / f"books/{other['id']}/pages/{cover['id']}").exists()
    assert (out / f"books/{other['id']}/thumbnail.jpg").read_bytes() != old_thumbnail
    assert not any(book["id"].encode() in (out / name).read_bytes() for name in files(out))


def test_an_export_touches_no_file_that_is_not_its_own(shelf, tmp_path):
    out, other = tmp_path / "out", Cli(tmp_path / "other")
    other("ingest", write_book(tmp_path / "book", "text"))
    other("export", "--format", "covers", "--out", out)
    (out / "collection.json").write_text("theirs")
    (tmp_path / "outside.jpg").write_text("theirs")
    theirs = files(out)
    shelf("export", "--format", "covers", "--out", out)
    [ledger] = [name for name in files(out) - theirs if name.startswith(".")]
    (out / ledger).write_text(f"{(out / ledger).read_text()}\n../outside.jpg\n{tmp_path}/outside.jpg")
    shelf("export", "--format", "covers", "--out", out)
    assert "not written by" in shelf("export", "--format", "iiif", "--out", out, "--base-url", BASE, exits=1).stderr
    assert theirs < files(out)
    assert (out / "collection.json").read_text() == (tmp_path / "outside.jpg").read_text() == "theirs"


@pytest.mark.both_databases
def test_changed_since_gives_only_real_changes_and_leaves_no_stale_cover(shelf, sample, ingested_samples, tmp_path):
    def covers(folder, *options):
        shelf("export", "--format", "covers", "--out", tmp_path / folder, "--size", 120, "--aspect", "3:4", *options)
        return {path.stem: path.read_bytes() for path in (tmp_path / folder).glob("*.jpg")}

    before, since = covers("all"), ["--changed-since", datetime.now(UTC).isoformat()]
    assert {Image.open(io.BytesIO(jpeg)).size for jpeg in before.values()} == {(90, 120)}
    shelf("ingest", ingested_samples.parent / "Drawn books")
    shelf("rank")
    assert rows(shelf, *since) == []
    changed, hidden = sample("herbal")["id"], sample("hours")["id"]
    shelf("pin", changed, 1)
    shelf("hide", hidden)
    new, gone = rows(shelf, *since)
    assert (new["cover_file"], new["withdrawn"]) == (f"{changed}.jpg", "")
    assert [name for name, value in gone.items() if value] == ["id", "withdrawn"]
    assert gone["id"] == hidden
    assert list(covers("new", *since)) == [changed]
    after = covers("all", "--changed-since", "2999-01-01")
    assert after.keys() == before.keys() - {hidden}
    assert [book for book in after if after[book] != before[book]] == [changed]


def test_a_csv_rows_links_show_the_curators_crop(server, cli, site):
    cli("ingest", server.book("text miniature"))
    book_id = cli.book()["id"]
    cli("redraw", book_id, 2, "0.2,0.1,0.7,0.4")
    cli("alt-text", book_id, 2, "=1+1")
    cli("retry")
    [row] = rows(cli, "--base-url", "http://localhost")
    region, ours = requests.get(row["cover_url"]).content, site.get(row["thumbnail_url"]).data
    assert difference(Image.open(io.BytesIO(region)), Image.open(io.BytesIO(ours))) < 4
    assert (row["cover_alt_text"], row["representative_urls"]) == ("'=1+1", row["cover_url"])


def test_a_key_in_a_sources_query_is_not_exported(server, cli):
    document = documents.manifest(documents.canvas(server.body("text")), id="https://example.org/manifest?id=7")
    cli("ingest", server.publish("/manifest?id=7&key=s3cret", document))
    (row,) = rows(cli)
    assert row["source"] == document["id"]
    assert "s3cret" not in str(row)


def test_wrong_options_are_refused_before_anything_is_written(shelf, tmp_path):
    out = ["--out", tmp_path / "out"]
    for options in (
        ["iiif", *out],
        ["iiif", *out, "--base-url", "example.org/iiif"],
        ["iiif", *out, "--base-url", BASE, "--changed-since", "2027-01-01"],
        ["covers"],
        ["csv", *out],
        ["csv", "--changed-since", "01/02/2027"],
    ):
        shelf("export", "--format", *options, exits=2)
    assert not (tmp_path / "out").exists()
