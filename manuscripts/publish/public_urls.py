"""Where things are published. The site and a static export share these paths."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from manuscripts.domain.errors import FrontispieceError


def parse_base_url(text: str) -> str:
    """With its closing slash."""
    from requests.utils import requote_uri  # not above: `--help` loads this module

    try:
        parts = urlsplit(text.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in parts.netloc
    except ValueError:
        usable = False
    if not usable or parts.query or parts.fragment or parts.username:
        raise FrontispieceError(f"{text!r} is no base URL. One looks like https://library.example.org/covers.")
    return requote_uri(parts.geturl()).rstrip("/") + "/"


@dataclass(frozen=True)
class PublicUrls:
    base: str = ""  # without one, paths within an export's folder

    def book(self, book_id: str) -> str:
        return f"{self.base}books/{book_id}"

    def manifest(self, book_id: str) -> str:
        return f"{self.book(book_id)}/manifest.json"

    def thumbnail(self, book_id: str) -> str:
        return f"{self.book(book_id)}/thumbnail.jpg"

    def page(self, book_id: str, page_id: int) -> str:
        return f"{self.book(book_id)}/pages/{page_id}"

    def page_image(self, book_id: str, page_id: int) -> str:
        return f"{self.page(book_id, page_id)}/page.jpg"

    def crop(self, book_id: str, page_id: int) -> str:
        return f"{self.page(book_id, page_id)}/crop.jpg"

    def picture(self, picture_id: int) -> str:
        return f"{self.base}pictures/{picture_id}"

    def picture_image(self, picture_id: int) -> str:
        return f"{self.picture(picture_id)}/image.jpg"

    def collection(self, collection_id: int | None = None) -> str:
        return f"{self.base}{f'collections/{collection_id}/' if collection_id else ''}collection.json"
