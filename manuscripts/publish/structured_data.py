"""Books and pictures in schema.org's terms."""

from typing import Any
from urllib.parse import quote

from manuscripts.domain.books import Book
from manuscripts.domain.pictures import PageCrop, Picture
from manuscripts.domain.provenance.rights import Terms
from manuscripts.domain.text import without_markup
from manuscripts.publish.links import public_about
from manuscripts.publish.public_urls import PublicUrls

Thing = dict[str, Any]

CONTEXT = {"@context": "https://schema.org"}
LONGEST_DESCRIPTION = 300


def _thing(kind: str, **properties: Any) -> Thing:
    return {"@type": kind} | {name: value for name, value in properties.items() if value}


def _image(address: str, crop: PageCrop, terms: Terms) -> Thing:
    return _thing(
        "ImageObject",
        contentUrl=address,
        caption=crop.alt_text,
        license=terms.rights,
        copyrightNotice=terms.licence,
        creditText=terms.credit,
    )


def record_link(book: Book, template: str | None) -> str | None:
    """The book's own, or else the one that the library's `template` gives for its record id."""
    made = template and book.record_id and template.replace("{record_id}", quote(book.record_id, safe=""))
    return public_about(book).record_url or made or None


def book_data(book: Book, cover: PageCrop | None, urls: PublicUrls) -> Thing:
    about = public_about(book)
    return CONTEXT | _thing(
        "Book",
        name=without_markup(book.label),
        url=urls.book(book.id),
        description=without_markup(about.summary or "")[:LONGEST_DESCRIPTION],
        identifier=list(filter(None, (book.record_id, book.shelfmark))),
        temporal=about.date,  # Unlike dateCreated, it may be words.
        license=about.terms.rights,
        creditText=about.terms.credit,
        sameAs=about.record_url,
        image=cover and _image(urls.thumbnail(book.id), cover, book.terms_of(cover)),
    )


def picture_data(book: Book, picture: Picture, urls: PublicUrls) -> Thing:
    title = without_markup(book.label)
    return (
        CONTEXT
        | _image(urls.picture_image(picture.id), picture, book.terms_of(picture))
        | {"name": f"{title}, {picture.name}", "url": urls.picture(picture.id)}
        | {"isPartOf": _thing("Book", name=title, url=urls.book(book.id))}
    )
