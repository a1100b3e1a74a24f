"""Every listed picture's embedding, in memory. A search scans them all, so it is exact, whatever its filters."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from manuscripts.domain.analysis import PICTURE_EMBEDDER, Embedding
from manuscripts.domain.books import BookFilter
from manuscripts.domain.pictures import INITIAL, PICTURE, PICTURE_TYPES, PictureFilter
from manuscripts.selection.taste.meaning import Readings, readings_of
from manuscripts.store.shelf.embeddings import block_rows, block_stamps, public_book_numbers
from manuscripts.store.shelf.search import words_in

FACTS = np.dtype([("book", "i4"), ("id", "i4"), ("type", "u1"), ("open_rights", "?")])
TYPE_NUMBERS = {name: number for number, name in enumerate(PICTURE_TYPES)}


class Block:
    def __init__(self, stamp: int, rows: Sequence[Any]) -> None:
        self.stamp = stamp
        self.facts = np.array([(*row[:2], TYPE_NUMBERS[row[2]], row[3]) for row in rows], FACTS)
        self.alt_texts = {place: f" {' '.join(words_in(row[4]))} " for place, row in enumerate(rows) if row[4]}
        # A picture that another model embedded, or none, is a row of zeros, and so like nothing.
        self.vectors = {
            model: np.frombuffer(
                b"".join(vector if its_model == model else bytes(length) for *_, its_model, vector in rows), "<f2"
            ).reshape(len(rows), -1)
            for model, length in {model: len(vector) for *_, model, vector in rows if vector}.items()
        }

    @cached_property
    def readings(self) -> Readings:
        return readings_of(self.vectors.get(PICTURE_EMBEDDER), len(self.facts))


class Snapshot:
    """The index as one transaction sees it. Its arrays have a row for each picture."""

    def __init__(self, blocks: dict[int, Block]) -> None:
        self.blocks = blocks
        facts = np.concatenate([np.zeros(0, FACTS), *(block.facts for block in blocks.values())])
        self.books, self.ids, self.types, self.open_rights = (facts[name].copy() for name in FACTS.names or ())
        self.starts = np.cumsum([0, *(len(block.facts) for block in blocks.values())]).tolist()
        self.pictures = int((self.types != TYPE_NUMBERS[INITIAL]).sum())
        self.has_meanings = any(PICTURE_EMBEDDER in block.vectors for block in blocks.values())

    @cached_property
    def readings(self) -> Readings:
        every = [readings_of(None, 0), *(block.readings for block in self.blocks.values())]
        return Readings(*map(np.concatenate, zip(*every, strict=True)))

    @cached_property
    def alt_texts(self) -> dict[int, str]:
        blocks = zip(self.starts, self.blocks.values(), strict=False)
        return {start + place: text for start, block in blocks for place, text in block.alt_texts.items()}

    def cosines(self, embedding: Embedding) -> NDArray[np.float32]:
        query, found = np.frombuffer(embedding.vector, "<f2")[None], np.zeros(len(self.ids), np.float32)
        for start, block in zip(self.starts, self.blocks.values(), strict=False):
            if (vectors := block.vectors.get(embedding.model)) is not None:
                # NumPy has no quick product of 16-bit floats, and 32-bit ones would take twice the memory.
                found[start : start + len(vectors)] = np.asarray(numkong.cdist(query, vectors, metric="dot"))[0]
        return found

    def allowed(
        self, connection: Connection, among: BookFilter, wanted: PictureFilter, with_initials: bool = False
    ) -> NDArray[np.bool_]:
        """The pictures that patrons may see, and that pass the filters."""
        allowed = np.isin(self.books, np.fromstring(public_book_numbers(connection, among, wanted), int, sep=" "))
        if wanted.type == PICTURE or not (wanted.type or with_initials):
            allowed &= self.types != TYPE_NUMBERS[INITIAL]
        elif wanted.type:
            allowed &= self.types == TYPE_NUMBERS[wanted.type]
        return allowed & self.open_rights if among.open_rights else allowed


class PictureIndex:
    """Threads share it. It is checked against the catalogue at each use, so it is never out of date."""

    def __init__(self) -> None:
        self._snapshot, self._lock = Snapshot({}), threading.Lock()

    @property
    def is_being_read(self) -> bool:
        """For the first time, which takes seconds in a large library."""
        return self._lock.locked() and not self._snapshot.blocks

    def current(self, connection: Connection) -> Snapshot:
        stamps = block_stamps(connection)
        with self._lock:
            known = self._snapshot.blocks
            if stamps != {number: block.stamp for number, block in known.items()}:
                self._snapshot = Snapshot(
                    {
                        number: block
                        if (block := known.get(number)) and block.stamp == stamp
                        else Block(stamp, block_rows(connection, number))
                        for number, stamp in sorted(stamps.items())
                    }
                )
            return self._snapshot


def best_rows(scores: NDArray[np.float32], eligible: NDArray[np.bool_], count: int) -> list[int]:
    """The best first, and equals in a fixed order, so that pages of results never overlap."""
    rows = np.flatnonzero(eligible)
    if len(rows) > count > 0:
        rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
    return [int(row) for row in rows[np.argsort(-scores[rows], kind="stable")[:count]]]
