"""A before-and-after sheet for `rank`: one HTML file, with its pictures inside."""

from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader

from manuscripts.domain.pictures import Framing
from manuscripts.domain.selection import Ranked
from manuscripts.domain.text import counted, without_markup
from manuscripts.library.staff.reports import preview

if TYPE_CHECKING:
    from manuscripts.library.api import Library

MOST_BOOKS = 500
SIDE = 180


def write_sheet(library: "Library", changed: list[Ranked], dry_run: bool, path: Path) -> None:
    """Books whose cover changes come first."""
    templates = Environment(loader=FileSystemLoader(Path(__file__).parents[1] / "templates"), autoescape=True)
    templates.filters.update(counted=counted, plain_text=without_markup)
    shown = sorted(changed, key=lambda ranked: ranked.before[:1] == ranked.after[:1])[:MOST_BOOKS]

    def picture(framing: Framing) -> tuple[str, str]:
        jpeg, name = preview(library, framing, SIDE)
        return b64encode(jpeg).decode(), name

    sheet = templates.get_template("rank_sheet.html").stream(
        changed=shown, total=len(changed), dry_run=dry_run, picture=picture
    )
    sheet.dump(str(path), "utf-8")
