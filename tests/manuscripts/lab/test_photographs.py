import json

import pytest

from manuscripts.analysis.model_files import ModelChoice
from tests.support.pages import drawn, write_book

NAMES = ["miniature", "miniature-2", "plant", "diagram"]


def photo_set(folder, labels):
    write_book(folder, " ".join(NAMES))
    rows = [
        {"image": f"{number}.jpg", "split": "train" if number < 3 else "test", **labels(drawn(name).picture)}
        for number, name in enumerate(NAMES, 1)
    ]
    (folder / "items.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def changed(folder):
    pairs = zip(ModelChoice().files(), ModelChoice(folder).files(), strict=True)
    return {new.stem for old, new in pairs if old.read_bytes() != new.read_bytes()}


def test_sam_trains_on_fixations_and_is_measured(cli, tmp_path):
    data = photo_set(tmp_path / "gaze", lambda box: {"fixations": [[0.5, (box.y0 + box.y1) / 2], [0.45, box.y0 + 0.1]]})
    cli("train", data, "--out", tmp_path / "model", "--epochs", 20)
    assert changed(tmp_path / "model") == {"sam"}
    table = cli.json("evaluate", data, "--model-dir", tmp_path / "model")
    assert table["sam"].keys() == table["centre prior"].keys() == {"cc", "nss", "auc", "shuffled_auc", "kl"}
    assert table["sam"]["auc"] > 0.6


@pytest.mark.parametrize("options", [[], ["--label-free"]])
def test_lus_network_trains_in_three_stages_and_is_measured(cli, tmp_path, options):
    data = photo_set(tmp_path / "crops", lambda box: {"crops": [box]})
    log = cli("train", data, "--out", tmp_path / "model", "--epochs", 1, *options).stderr
    assert [line[:7] for line in log.splitlines()[1:]] == ["stage-1", "stage-2", "stage-3"]
    assert changed(tmp_path / "model") == {"photo-unet", "photo-cropper"}
    table = cli.json("evaluate", data, "--model-dir", tmp_path / "model")
    assert table["no crop"]["iou"] == pytest.approx((drawn("plant").picture.area + drawn("diagram").picture.area) / 2)
    assert 0 < table["regression"]["iou"] <= 1


def test_test_rows_are_never_trained_on(cli, tmp_path):
    data = photo_set(tmp_path / "crops", lambda box: {"crops": [box], "split": "test"})
    assert "no rows whose split is 'train'" in cli("train", data, "--out", tmp_path / "model", exits=1).stderr
