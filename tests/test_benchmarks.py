from app.cli import main
from benchmarks.interfaces import commands
from benchmarks.large_library import PAGES_PER_BOOK, generate
from tests.support.cli import Cli


def test_the_generated_library_is_one_that_the_product_could_have_made(ingested_samples, tmp_path):
    generate(tmp_path / "large", 3, ingested_samples)
    large = Cli(tmp_path / "large")
    status = large.json("status")
    assert (status["books"], status["pages"]["scored"], status["awaiting_display_crop"]) == (3, 3 * PAGES_PER_BOOK, 0)
    assert "3 books; 0 changed" in large("rank").stdout


def test_every_command_is_timed():
    lines = (commands.ON_A_LIBRARY + commands.ON_FILES).splitlines()
    assert {line.split()[0] for line in lines if line} | {*commands.APART, commands.ELSEWHERE} == set(main.commands)
