"""A before-and-after sheet for `rank`: one HTML file, with its pictures inside."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from cropping.boxes import Box
from manuscripts.publish.thumbnails import thumbnail
from manuscripts.selection.ranking import Ranked
from manuscripts.store.database.library import Library
from manuscripts.store.selections import page_crop
from manuscripts.text import counted, without_markup

MOST_BOOKS = 500
SIDE = 180


def write_sheet(library: Library, changed: list[Ranked], dry_run: bool, path: Path) -> None:
    """Books whose cover changes come first."""
    templates = Environment(loader=FileSystemLoader(Path(__file__).parents[1] / "templates"), autoescape=True)
    templates.filters.update(counted=counted, plain_text=without_markup)
    shown = sorted(changed, key=lambda ranked: ranked.before[:1] == ranked.after[:1])[:MOST_BOOKS]
    with library.reading() as connection:

        def picture(page_id: int, box: Box) -> tuple[str, str]:
            crop = page_crop(connection, page_id, box)
            if crop is None or crop.index is None:
                return "", "A departed page"
            return b64encode(thumbnail(connection, crop, SIDE)).decode(), crop.name

        sheet = templates.get_template("rank_sheet.html").stream(
            changed=shown, total=len(changed), dry_run=dry_run, picture=picture
        )
        sheet.dump(str(path), "utf-8")
