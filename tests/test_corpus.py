"""The whole job on real manuscripts: ingested by the command, and scored by an outside script."""

import subprocess
import sys

import pytest

# No faster default may fall more than 0.01 below the accurate network on every page.
FLOORS = {
    "page_ap": 0.967,
    "cover_is_picture": 0.95,
    "cover_is_best": 1,
    "no_junk_chosen": 1,
    "junk_recall": 0.9,
    "content_kept": 0.986,
    "crop_iou": 0.832,
    "crop_keeps_picture": 0.895,
}
# The server scales and compresses each image again.
FLOORS_OVER_IIIF = FLOORS | {"crop_iou": 0.823, "crop_keeps_picture": 0.894}


def shortfalls(shared, cli, floors):
    scorer = [sys.executable, shared / "tools/score.py", shared / "corpus/dev"]
    lines = subprocess.run(scorer, input=cli("export").stdout, capture_output=True, text=True, check=True).stdout
    figures = {line.split()[0]: float(line.split()[1]) for line in lines.splitlines()}
    return {name: figures[name] for name, floor in floors.items() if figures[name] < floor}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_from_a_folder(shared, cli):
    cli("ingest", shared / "corpus/dev")
    assert shortfalls(shared, cli, FLOORS) == {}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_over_iiif(shared, cli):
    command = [sys.executable, shared / "tools/serve_corpus.py", shared / "corpus/dev", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            cli("ingest", server.stdout.readline().strip())
        finally:
            server.kill()
    assert shortfalls(shared, cli, FLOORS_OVER_IIIF) == {}
