import json
import shutil

import pytest
import torch

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.analysis import Kind
from manuscripts.lab.training.composing.recipes import training_page
from manuscripts.lab.training.corpus import Corpus, read_books
from manuscripts.lab.training.judging.fitting import fit_linear
from tests.support.pages import drawn, write_book

pytestmark = pytest.mark.real_model

KINDS = {
    "binding": "binding",
    "blank": "blank",
    "text": "text",
    "initial": "decorated",
    "miniature": "picture",
    "miniature-2": "picture",
}


@pytest.fixture
def corpus(tmp_path):
    folder = write_book(tmp_path / "corpus/book", " ".join(KINDS))
    pages = [
        {
            "file": f"{number}.jpg",
            "kind": kind,
            "regions": [{"kind": "illustration", "box": box} for box in [drawn(name).picture] if box],
        }
        for number, (name, kind) in enumerate(KINDS.items(), 1)
    ]
    (folder / "book.json").write_text(json.dumps({"pages": pages, "best": ["5.jpg", "6.jpg"]}))
    return folder.parent


def test_composed_pages_are_seeded_and_their_labels_agree(corpus):
    source = Corpus(read_books(corpus)[0])
    pages = [training_page(source, 0, number) for number in range(80)]
    assert {page.kind for page in pages} == set(Kind)
    assert all(bool(page.pictures) == (page.kind == Kind.PICTURE) for page in pages)
    assert all(0 <= edge <= 1 for page in pages for box in page.pictures for edge in box)
    assert (
        training_page(source, 0, 7).image.tobytes()
        == pages[7].image.tobytes()
        != training_page(source, 1, 7).image.tobytes()
    )


def test_a_library_fine_tunes_and_ingests_with_the_result(cli, corpus, tmp_path):
    out = tmp_path / "model"
    command = "train", corpus, "--out", out, "--fine-tune", "--pages", 12, "--epochs", 1
    assert "Encoded 12 of 12" in cli(*command).stderr
    version = ModelChoice(out).version()
    assert cli(*command).stderr == ""  # all resumed
    assert ModelChoice(out).version() == version != ModelChoice().version()
    assert "other options" in cli(*command, "--seed", 1, exits=1).stderr

    cli("ingest", corpus, "--model-dir", out)
    assert {page["model_version"] for page in cli.book()["pages"]} == {version}
    assert ModelChoice(out).screener.read_bytes() != ModelChoice().screener.read_bytes()
    assert ModelChoice(out).judge.read_bytes() == ModelChoice().judge.read_bytes()


def test_the_judge_is_trained_and_its_score_fitted_on_held_out_books(cli, corpus, tmp_path):
    for name in ("second", "third"):
        shutil.copytree(corpus / "book", corpus / name)
    out, options = tmp_path / "model", ("--fine-tune", "--pages", 4, "--epochs", 1, "--judge-examples", 16)
    assert "Out of fold" in cli("train", corpus, "--out", out, *options).stderr
    assert ModelChoice(out).judge.read_bytes() != ModelChoice().judge.read_bytes()
    assert "6 pages scored" in cli("ingest", corpus / "book", "--model-dir", out).stdout


def test_a_fitted_layer_is_judged_only_on_rows_that_it_has_not_seen():
    noise = torch.Generator().manual_seed(0)
    inputs, folds = torch.randn(120, 60, generator=noise), [row % 4 for row in range(120)]
    for targets, expected in ((inputs[:, 0] > 0, (0.75, 1)), (torch.rand(120, generator=noise) > 0.5, (0.3, 0.65))):
        _, logits = fit_linear(inputs, targets, 1, folds)
        assert expected[0] <= ((logits[:, 0] > 0) == targets).float().mean() <= expected[1]


def test_a_folder_that_is_no_corpus_says_so(cli, tmp_path):
    assert "book.json" in cli("train", tmp_path, "--out", tmp_path / "model", exits=1).stderr


def test_evaluate_sets_the_model_beside_the_first_page(cli, corpus):
    table = cli.json("evaluate", corpus)
    assert [table["default"][name] for name in ("page_ap", "cover_is_best", "junk_recall", "content_kept")] == [1] * 4
    first_page = table["first page, uncropped"]
    assert (first_page["page_ap"], first_page["no_junk_chosen"]) == (pytest.approx((1 / 5 + 2 / 6) / 2), 0)
    assert table["default"]["crop_iou"] > 0.8 > first_page["crop_iou"]


@pytest.mark.parametrize(
    ("wrong", "words"), [({"kind": "miniature"}, "is not one of"), ({"box": [10, 10, 400, 300]}, "not fractions")]
)
def test_a_wrong_label_is_named(cli, corpus, wrong, words):
    region = {"kind": "illustration", "box": [0, 0, 1, 1]} | wrong
    (corpus / "book/book.json").write_text(
        json.dumps({"pages": [{"file": "1.jpg", "kind": "picture", "regions": [region]}]})
    )
    assert words in cli("evaluate", corpus, exits=1).stderr
