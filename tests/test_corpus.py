"""The whole job on real manuscripts: served as IIIF, ingested by the command, and scored by an outside script."""

import subprocess
import sys

import pytest

FLOORS = {
    "page_ap": 0.96,
    "cover_is_picture": 0.95,
    "cover_is_best": 0.8,
    "no_junk_chosen": 1,
    "junk_recall": 0.9,
    "content_kept": 0.99,
    "crop_iou": 0.75,
    "crop_keeps_picture": 0.85,
}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors(shared, cli):
    books = shared / "corpus/dev"
    command = [sys.executable, shared / "tools/serve_corpus.py", books, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            cli("ingest", server.stdout.readline().strip())
        finally:
            server.kill()
    scorer = [sys.executable, shared / "tools/score.py", books]
    lines = subprocess.run(scorer, input=cli("export").stdout, capture_output=True, text=True, check=True).stdout
    figures = {line.split()[0]: float(line.split()[1]) for line in lines.splitlines()}
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
