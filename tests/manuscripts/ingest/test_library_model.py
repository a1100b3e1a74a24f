"""A library remembers its model, and only an explicit choice changes it."""

import shutil

import pytest

from manuscripts.analysis.model_files import ModelChoice
from tests.support.leaves import publish


def paces(cli):
    return [page["model_version"].split("-")[2] for page in cli.book()["pages"]]


@pytest.mark.both_databases
@pytest.mark.parametrize("in_the_file", ["", 'pace = "balanced"'])
def test_a_plain_ingest_keeps_the_model_of_a_rescore(server, cli, in_the_file):
    cli.settings(in_the_file)
    cli("ingest", publish(server, [1]))
    cli("rescore", "--pace", "thorough")
    assert "1 page scored, 1 unchanged" in cli("ingest", publish(server, [1, 2])).stdout
    assert "0 pages scored" in cli("rescore").stdout
    assert paces(cli) == ["thorough"] * 2
    cli.settings(f'{in_the_file}\nmap = "sam"')
    cli("ingest", publish(server, [1, 2]))
    assert {page["model_version"].split("-")[1] for page in cli.book()["pages"]} == {"sam"}
    cli("ingest", publish(server, [1, 2]), "--pace", "balanced")
    assert paces(cli) == ["balanced"] * 2


def test_a_model_folder_is_remembered_and_its_loss_is_not_passed_over(server, cli, tmp_path):
    (folder := tmp_path / "ours").mkdir()
    for file in ModelChoice().files():
        shutil.copy(file, folder)
    with (folder / "page-judge.safetensors").open("ab") as file:
        file.write(b" ")
    cli("ingest", url := publish(server, [1]))
    cli("rescore", "--model-dir", tmp_path, exits=1)
    cli("retry")
    cli("rescore", "--model-dir", folder)
    cli("ingest", publish(server, [1, 2]))
    assert {page["model_version"] for page in cli.book()["pages"]} == {ModelChoice(folder).version()}
    shutil.rmtree(folder)
    assert "--default-model" in cli("ingest", url, exits=1).stderr
    assert "2 pages scored" in cli("rescore", "--default-model").stdout
