"""Missing, read-only and full volumes. The last two are real file systems, in a mount namespace of the test's own."""

import shutil
import sqlite3
import subprocess
import sys

import pytest
import requests

from manuscripts.store.database.sqlite import CATALOGUE_FILE
from tests.support.cli import Cli

FILL = "cat /dev/zero > volume/filler 2>/dev/null;"


@pytest.fixture
def on_a_volume(tmp_path):
    """Runs shell commands in a folder where `volume` is a file system of that size, and `run` is the product."""
    unshare = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c"]
    (tmp_path / "volume").mkdir()
    mount = "mount -t tmpfs -o size={} none volume"
    if not shutil.which("unshare") or subprocess.run([*unshare, mount.format("1m")], cwd=tmp_path).returncode:
        pytest.skip("needs Linux, and leave to mount a file system in a namespace")

    def run(size, script):
        prelude = f'run() {{ "{sys.executable}" -m app "$@"; echo "exit $?"; }}; {mount.format(size)};'
        return subprocess.run(
            [*unshare, prelude + script], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ).stdout

    return run


@pytest.mark.parametrize("catalogue", [None, b""])
@pytest.mark.parametrize("command", [["export"], ["status"], ["backup", "copy"], ["retry"]])
def test_a_folder_without_a_catalogue_is_no_empty_library(cli, catalogue, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli.library.mkdir()
    if catalogue is not None:
        (cli.library / CATALOGUE_FILE).write_bytes(catalogue)
    assert "no library at" in cli(*command, exits=1).stderr
    assert [path.stat().st_size for path in cli.library.iterdir()] == [0] * (catalogue is not None)


@pytest.mark.both_databases
def test_the_site_waits_for_a_library_and_makes_none(cli):
    with cli.serving() as site:
        assert {requests.get(site + path).status_code for path in ("/", "/api/books")} == {503}
        assert not cli.library.exists()
        cli.add_account()
        assert requests.get(f"{site}/api/books").json()["total"] == 0


@pytest.mark.parametrize(("spoil", "cause"), [("mount -o remount,ro volume;", "is read-only"), (FILL, "is full")])
def test_a_library_that_cannot_be_written_is_read_and_a_change_names_the_cause(
    shelf, on_a_volume, tmp_path, spoil, cause
):
    commands = ["status", "export --format csv", "backup copy", "rank -k 1", "serve --port 0"]
    script = f"cp library/{CATALOGUE_FILE} volume; {spoil}" + "".join(
        f"run --library volume {one};" for one in commands
    )
    said = on_a_volume("20m", script)
    assert [line for line in said.splitlines() if line.startswith("exit")] == ["exit 0"] * 3 + ["exit 1"] * 2, said
    assert cause in said
    assert Cli(tmp_path / "copy").books() == shelf.books()


@pytest.mark.both_databases
def test_a_full_destination_is_not_blamed_on_the_library(shelf, on_a_volume):
    said = on_a_volume("600k", "run --library library backup volume/copy; ls -A volume/copy")
    assert said.endswith("The disk that holds volume/copy has no room for the backup. The library is whole.\nexit 1\n")


def test_the_next_backup_clears_what_a_killed_one_left_and_nothing_else(shelf, tmp_path):
    left = {
        "monday/unfinished-a1b2c3d4": CATALOGUE_FILE,
        "tuesday/unfinished-e5f6g7h8": CATALOGUE_FILE,
        "notes/unfinished-chapters": "1.txt",
    }
    for folder, name in left.items():
        (tmp_path / "backups" / folder).mkdir(parents=True)
        (tmp_path / "backups" / folder / name).write_text("part")
    shelf("backup", tmp_path / "backups/tuesday")
    assert [path.name for path in tmp_path.glob("backups/*/unfinished-*")] == ["unfinished-chapters"]


def test_an_old_sqlite_is_named(cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs 3.35 or later" in cli("add-account", "curator", exits=1).stderr
