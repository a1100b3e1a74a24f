import re
from pathlib import Path

from app.cli import main
from manuscripts.library.settings import SETTINGS
from manuscripts.publish.csv_export import COLUMNS
from manuscripts.publish.picture_dataset import PICTURE_COLUMNS

CHECKOUT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]}


def test_every_command_is_documented_and_has_an_example():
    for name, command in main.commands.items():
        assert any(f"frontispiece {name}" in text for text in PAGES.values()), name
        assert f"frontispiece {name}" in command.help


def test_the_settings_table_is_current():
    for setting in SETTINGS:
        default = f"`{setting.default}`" if setting.default else "none"
        assert f"| `{setting.name}` | {default} | {setting.help} |" in PAGES[CHECKOUT / "docs/settings.md"]


def test_every_exported_field_is_documented(sample):
    book = sample("herbal")
    documented = set(re.findall(r"`(\w+)`", PAGES[CHECKOUT / "docs/publishing.md"]))
    assert {*book, *book["pages"][0], *book["pages"][3]["pictures"][0], *COLUMNS, *PICTURE_COLUMNS} <= documented


def test_every_field_of_the_api_is_documented(sample, site):
    book = site.get(f"/api/books/{sample('herbal')['id']}").json
    [collection] = site.get("/api/collections").json["collections"]
    documented = set(re.findall(r"`(\w+)`", PAGES[CHECKOUT / "docs/publishing.md"]))
    assert {
        *book,
        *book["pages"][0],
        *book["representative"][0],
        *collection,
        *site.get("/api/pictures").json["pictures"][0],
        *site.get("/api/books").json,
    } <= documented


def test_links_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
