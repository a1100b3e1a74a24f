"""The whole job on real manuscripts: ingested by the command, and scored by an outside script."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.real_model

# About 0.03 under the figures in docs/evaluation.md, so that a better model is not refused for one book.
# A figure that rests on fewer than ten books has no floor.
FLOORS = {
    "good_cover": 0.945,
    "good_choices": 0.92,
    "page_ap": 0.96,
    "picture_recall": 0.85,
    "picture_precision": 0.84,
    "crop_iou": 0.745,
    "crop_keeps_picture": 0.9,
    "junk_recall": 0.82,
    "content_kept": 0.965,
    "title_found": 0.54,
}


def shortfalls(shared, cli):
    scorer = [sys.executable, shared / "tools/score.py", shared / "corpus/dev"]
    lines = subprocess.run(scorer, input=cli("export").stdout, capture_output=True, text=True, check=True).stdout
    figures = {line.split()[0]: float(line.split()[1]) for line in lines.splitlines()}
    return {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_from_a_folder(shared, cli):
    cli("ingest", shared / "corpus/dev")
    assert shortfalls(shared, cli) == {}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_over_iiif(shared, cli):
    command = [sys.executable, shared / "tools/serve_corpus.py", shared / "corpus/dev", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            cli("ingest", server.stdout.readline().strip())
        finally:
            server.kill()
    assert shortfalls(shared, cli) == {}
