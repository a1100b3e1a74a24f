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
SEARCH_FLOORS = {"subject_in_five": 0.9, "absent_finds_nothing": 0.85, "copy_in_three": 0.9}


def below(floors, cli, scorer):
    scored = subprocess.run(
        [sys.executable, *scorer], input=cli("export").stdout, capture_output=True, text=True, check=True
    )
    figures = dict(line.split()[:2] for line in scored.stdout.splitlines())
    return {name: figures[name] for name, floor in floors.items() if float(figures[name]) < floor}


def shortfalls(shared, cli):
    return below(FLOORS, cli, [shared / "tools/score.py", shared / "corpus/dev"])


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_from_a_folder(shared, cli):
    cli("ingest", shared / "corpus/dev")
    assert shortfalls(shared, cli) == {}
    with cli.serving("--no-worker") as site:
        arguments = "tools/score_search.py", "corpus/dev", "corpus/dev-queries.json"
        assert below(SEARCH_FLOORS, cli, [*(shared / one for one in arguments), site]) == {}


@pytest.mark.corpus
def test_the_dev_books_reach_their_floors_over_iiif(shared, cli):
    command = [sys.executable, shared / "tools/serve_corpus.py", shared / "corpus/dev", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            cli("ingest", server.stdout.readline().strip())
        finally:
            server.kill()
    assert shortfalls(shared, cli) == {}
