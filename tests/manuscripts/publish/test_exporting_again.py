"""An export does again only what has changed, or was not reached."""

import pytest

from manuscripts import open_library
from manuscripts.publish.export_folder import ExportFolder
from tests.support.leaves import publish

FORMS = "covers", "pictures", "iiif", "manifests"


@pytest.fixture
def library(cli, server):
    cli("ingest", *(publish(server, [2 * number + 1, 2, 21], f"/{number}", prefix=str(number)) for number in range(4)))
    with open_library(cli.library) as opened:
        yield opened


def export(library, form, out, **options):
    return library.export_files(form, out, base_url="https://example.org/", **options)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def killed_after(monkeypatch, files, work):
    replace, written = ExportFolder._replace, []

    def dying(*given):
        if len(written) == files:
            raise KeyboardInterrupt
        written.append(replace(*given))

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(ExportFolder, "_replace", dying)
        work()


@pytest.mark.parametrize("form", FORMS)
def test_unchanged_books_are_not_looked_at_unless_a_file_is_gone(library, form, tmp_path, monkeypatch):
    first = export(library, form, out := tmp_path / "out")
    with monkeypatch.context() as patched:
        patched.delattr(ExportFolder, "put")
        assert export(library, form, out).unchanged == first.written
    next(out.rglob("*.jpg")).unlink()
    assert export(library, form, out).written == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_killed_export_resumes(library, form, tmp_path, monkeypatch):
    whole = export(library, form, tmp_path / "whole")
    killed_after(monkeypatch, 3, lambda: export(library, form, tmp_path / "out"))
    assert export(library, form, tmp_path / "out").written == whole.written - 3
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


@pytest.mark.parametrize("form", FORMS)
def test_after_changes_and_a_kill_it_is_as_a_first_export(library, form, tmp_path, monkeypatch):
    export(library, form, out := tmp_path / "out")
    books, curator = list(library.books()), library.curator()
    killed_after(monkeypatch, 2, lambda: library.export_files(form, out, base_url="https://example.org/b/", size=40))
    curator.hide(library.page(books[0], 3))
    curator.pin(library.page(books[1], 1))
    curator.edit(books[2], credit="Ours")
    killed_after(monkeypatch, 1, lambda: export(library, form, out))
    export(library, form, out)
    export(library, form, tmp_path / "first")
    assert contents(out) == contents(tmp_path / "first")
