"""A library remembers its model, and only an explicit choice changes it."""

import shutil

import pytest

from manuscripts.analysis.model_files import ModelChoice
from tests.support.leaves import publish


def paces(cli):
    return [page["model_version"].split("-")[2] for page in cli.book()["pages"]]


@pytest.mark.both_databases
@pytest.mark.parametrize("in_the_file", ["", 'pace = "quick"'])
def test_a_plain_ingest_keeps_the_model_of_a_rescore(server, cli, in_the_file):
    cli.settings(in_the_file)
    cli("ingest", publish(server, [1]))
    cli("rescore", "--pace", "thorough")
    assert "1 page scored, 1 unchanged" in cli("ingest", publish(server, [1, 2])).stdout
    assert "0 pages scored" in cli("rescore").stdout
    assert paces(cli) == ["thorough"] * 2
    cli.settings('pace = "balanced"')
    cli("ingest", publish(server, [1, 2]))
    assert paces(cli) == ["balanced"] * 2


def test_a_model_folder_is_remembered_and_its_loss_is_not_passed_over(server, cli, tmp_path):
    (folder := tmp_path / "ours").mkdir()
    for file in ModelChoice().files():
        shutil.copy(file, folder)
    cli("ingest", url := publish(server, [1]))
    cli("rescore", "--model-dir", tmp_path, exits=1)
    cli("retry")
    cli("rescore", "--model-dir", folder)
    cli("ingest", publish(server, [1, 2]))
    assert paces(cli) == ["thorough"] * 2
    shutil.rmtree(folder)
    assert "--default-model" in cli("ingest", url, exits=1).stderr
    cli("rescore", "--default-model")
    assert paces(cli) == ["balanced"] * 2
