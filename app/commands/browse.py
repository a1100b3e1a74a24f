"""Looking through the library."""

from typing import TYPE_CHECKING

import click

from app.options import with_library
from app.terminal import emit_json, print_rows, print_table

if TYPE_CHECKING:
    from manuscripts.library.api import Library


@click.command("list")
@click.option(
    "--search", default="", metavar="WORDS", help="Only books whose description, record id or shelfmark has these."
)
@click.option("--collection", metavar="NAME", help="Only the books of this collection: its id, label or source.")
@click.option("--collections", "show_collections", is_flag=True, help="List the collections instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
@with_library()
def list_books(library: "Library", search: str, collection: str | None, show_collections: bool, as_json: bool) -> None:
    """List the books, with their ids.

    \b
    frontispiece list --search herbal
    """
    from manuscripts.library.staff.reports import book_rows, collection_rows

    rows = collection_rows(library) if show_collections else book_rows(library, search, collection)
    if_none = "Nothing matches." if search or show_collections else "No books yet. Add some with `frontispiece ingest`."
    print_rows(rows, as_json, if_none)


@click.command()
@click.argument("name", metavar="BOOK")
@click.option("--pages", "every_page", is_flag=True, help="List every page, not only the representative ones.")
@click.option("--json", "as_json", is_flag=True, help="Print the book as `export --format json` does.")
@with_library()
def show(library: "Library", name: str, every_page: bool, as_json: bool) -> None:
    """Show a book's description and its representative pages.

    \b
    frontispiece show "MS 12" --pages
    """
    from manuscripts.domain.text import without_markup
    from manuscripts.library.staff.reports import book_report

    book, record, progress, why, notices = book_report(library, name)
    if as_json:
        return emit_json(record)
    credit = [book.about.required_statement] if book.about.required_statement else []
    facts = [
        ("Id", book.id),
        ("Record id", book.record_id),
        ("Shelfmark", book.shelfmark),
        ("Date", book.about.date),
        ("Catalogue URL", book.about.record_url),
        *(("Source", source) for source in dict.fromkeys([record["source"], *record["sources"]])),
        ("Pages", f"{progress.scored} of {progress.total} scored{'' if progress.complete else ' (partly scored)'}"),
        ("Hidden", why and f"the book is {why}" + "; `frontispiece release` shows it" * (not book.withdrawn)),
        *(("Notice", notice) for notice in notices),
        ("Rights", book.about.rights),
        *((entry["label"], without_markup(entry["value"])) for entry in credit + book.about.metadata),
        *(("Decision waiting", f"its page {page['label']!r} has left the source") for page in record["departed_pages"]),
    ]
    click.echo("\n".join([book.label, *(f"  {label}: {value}" for label, value in facts if value), ""]))
    chosen, pages = record["representative"], record["pages"]
    noted = [
        page
        for page in pages
        if page["index"] not in chosen and (page["excluded"] or page["hidden"] or page["failure"])
    ]
    rows = []
    for page in pages if every_page else [pages[index] for index in chosen] + noted:
        place = chosen.index(page["index"]) + 1 if page["index"] in chosen else None
        flags = "pinned", "excluded", "withheld" if page["withheld"] else "hidden", "redrawn"
        notes = [flag for flag in flags if page[flag]] + [page["failure"] and page["failure"]["message"]]
        score = None if page["score"] is None else f"{page['score']:.3f}"
        row = page["index"] + 1, page["label"], "cover" if place == 1 else place, page["kind"] or page["status"], score
        rows.append((*row, "; ".join(filter(None, notes))))
    return print_table(("page", "label", "chosen", "kind", "score", "note"), rows)
