"""What a library remembers of its sources, for the reader."""

from manuscripts.domain.provenance.descriptions import LocalFile, RawDocument
from manuscripts.sources.reader import Memory
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import known_files
from manuscripts.store.readings.sources import stored_document


class LibraryMemory(Memory):
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def files(self, source: str) -> dict[str, list[LocalFile]]:
        with self.catalogue.reading() as connection:
            return known_files(connection, source)

    def document(self, source: str) -> RawDocument | None:
        with self.catalogue.reading() as connection:
            return stored_document(connection, source)
