"""Looking through the library."""

from dataclasses import asdict

import click

from app.terminal import emit_json, print_rows, print_table
from app.workspace import Workspace, with_workspace


@click.command("list")
@click.option(
    "--search", default="", metavar="WORDS", help="Only books whose description, record id or shelfmark has these."
)
@click.option("--collection", metavar="NAME", help="Only the books of this collection: its id, label or source.")
@click.option("--collections", "show_collections", is_flag=True, help="List the collections instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
@with_workspace()
def list_books(
    workspace: Workspace, search: str, collection: str | None, show_collections: bool, as_json: bool
) -> None:
    """List the books, with their ids.

    \b
    frontispiece list --search herbal
    """
    from manuscripts.store.books import get_books, progress_of
    from manuscripts.store.collections import find_collection, list_collections
    from manuscripts.store.selections import chosen_pages
    from manuscripts.store.shelf.listing import BookFilter, book_ids

    with workspace.library().reading() as connection:
        rows = [asdict(one) for one in list_collections(connection)] if show_collections else []
        wanted = BookFilter(search, find_collection(connection, collection).id if collection else None)
        for book_id in [] if show_collections else book_ids(connection, wanted):
            [book], pages = get_books(connection, [book_id]), progress_of(connection, book_id)
            chosen = chosen_pages(connection, [book_id])[book_id]
            states = ["hidden"] * book.hidden + [f"partly scored ({pages.scored} of {pages.total})"] * (
                not pages.complete
            )
            ties = {"record_id": book.record_id, "shelfmark": book.shelfmark}
            cover = chosen[0].index + 1 if chosen else None
            rows.append(
                {
                    "id": book.id,
                    "pages": pages.total,
                    "cover": cover,
                    **ties,
                    "state": ", ".join(states),
                    "label": book.label,
                }
            )
    if_none = "Nothing matches." if search or show_collections else "No books yet. Add some with `frontispiece ingest`."
    print_rows(rows, as_json, if_none)


@click.command()
@click.argument("name", metavar="BOOK")
@click.option("--pages", "every_page", is_flag=True, help="List every page, not only the representative ones.")
@click.option("--json", "as_json", is_flag=True, help="Print the book as `export --format json` does.")
@with_workspace()
def show(workspace: Workspace, name: str, every_page: bool, as_json: bool) -> None:
    """Show a book's description and its representative pages.

    \b
    frontispiece show "MS 12" --pages
    """
    from manuscripts.curation.notices import lapsed_cover, why_hidden, withheld_notices
    from manuscripts.publish.json_export import book_record
    from manuscripts.store.books import find_book, progress_of
    from manuscripts.text import without_markup

    with workspace.library().reading() as connection:
        book = find_book(connection, name)
        record, progress = book_record(connection, book), progress_of(connection, book.id)
        why, notices = (
            why_hidden(connection, book),
            [*withheld_notices(connection, book), lapsed_cover(connection, book)],
        )
    if as_json:
        return emit_json(record)
    credit = [book.about.required_statement] if book.about.required_statement else []
    facts = [
        ("Id", book.id),
        ("Record id", book.record_id),
        ("Shelfmark", book.shelfmark),
        *(("Source", source) for source in dict.fromkeys([record["source"], *record["sources"]])),
        ("Pages", f"{progress.scored} of {progress.total} scored{'' if progress.complete else ' (partly scored)'}"),
        ("Hidden", why and f"the book is {why}; `frontispiece release` shows it"),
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
