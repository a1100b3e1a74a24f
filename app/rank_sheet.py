"""A before-and-after sheet for `rank`: one HTML file, with its pictures inside."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader

from app.web.markup import FILTERS
from manuscripts.domain.selection import Ranked
from manuscripts.library.staff.ranking import changed_first
from manuscripts.library.staff.reports import preview

if TYPE_CHECKING:
    from manuscripts.library.api import Library

MOST_BOOKS = 500


def write_sheet(library: "Library", results: list[Ranked], dry_run: bool, path: Path) -> None:
    templates = Environment(loader=FileSystemLoader(Path(__file__).parents[1] / "templates"), autoescape=True)
    templates.filters.update(FILTERS)
    changed, total = changed_first(results, MOST_BOOKS)
    sheet = templates.get_template("rank_sheet.html")
    sheet.stream(changed=changed, total=total, dry_run=dry_run, preview=partial(preview, library)).dump(
        str(path), "utf-8"
    )
