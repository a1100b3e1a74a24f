import os
import subprocess
import sys
from pathlib import Path

from tests.support.pages import write_book

CHECKOUT = Path(__file__).parents[1]
USE = """
import app, manuscripts, os
from app.cli import main
from app.web import create_app
assert app.__file__.startswith(os.environ["PYTHONPATH"]) and manuscripts.__file__.startswith(os.environ["PYTHONPATH"])
main(["ingest", "book"], standalone_mode=False)
site = create_app(manuscripts.open_library("library")).test_client()
assert "<h2" in site.get("/").text and site.get("/static/site.css").status_code == 200
assert [site.get(path).status_code for path in ("/subjects", "/sitemap.xml")] == [200, 200]
assert "add-account" in site.get("/staff/sign-in").text
assert site.get("/static/vendor/openseadragon/LICENSE.txt").status_code == 200
"""


def test_the_wheel_works_outside_the_checkout(tmp_path):
    def python(*arguments, **options):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True, **options)

    python("-m", "build", "--no-isolation", "--outdir", "dist", CHECKOUT)
    [wheel] = tmp_path.glob("dist/*.whl")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", "installed", wheel)
    write_book(tmp_path / "book", "miniature")
    python("-c", USE, env=os.environ | {"PYTHONPATH": str(tmp_path / "installed"), "FRONTISPIECE_LIBRARY": ""})
    assert (tmp_path / "installed/bin/frontispiece").exists()
    assert sum(path.stat().st_size for path in tmp_path.glob("installed/*/weights/*")) < 30_000_000
