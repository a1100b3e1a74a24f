"""Pictures by words: first those whose alt text has them, then those that the model thinks show them."""

import re

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from manuscripts.domain.analysis import Embedding
from manuscripts.domain.pictures import Matches, Relation
from manuscripts.search.index import Snapshot, best_rows
from manuscripts.search.matching import WEAKER_MATCHES, matches_at
from manuscripts.selection.likeness import vectors_of
from manuscripts.selection.taste.meaning import WEAKER_BY, distinctive, least_match
from manuscripts.store.shelf.search import words_in


def _described(index: Snapshot, words: str) -> list[int]:
    """A word may have an ending, but "ship" is not in "worship". Scripts without case join or prefix their words."""
    patterns = [
        re.compile(f" {re.escape(word)}(e?s|e?n|x|e)? " if word.isascii() or word != word.upper() else re.escape(word))
        for word in words_in(words)
    ]
    return [row for row, text in index.alt_texts.items() if patterns and all(one.search(text) for one in patterns)]


def by_words(
    connection: Connection,
    index: Snapshot,
    allowed: NDArray[np.bool_],
    words: str,
    meaning: Embedding | None,
    offset: int,
    limit: int,
) -> Matches:
    """Without the words' `meaning`, only alt texts are searched."""
    described = [row for row in _described(index, words) if allowed[row]]
    scores = np.zeros(len(allowed), np.float32)
    if meaning:
        scores = index.cosines(Embedding.of(meaning.model, distinctive(vectors_of([meaning]))))
    least = least_match(float(scores.max(initial=0, where=allowed)), index.pictures)
    scores[described] += 1
    found = allowed & (scores >= least)
    total, near = int(found.sum()), allowed & ~found & (scores >= least - WEAKER_BY)
    rows = best_rows(scores, found, offset + limit)[offset:]
    weaker = best_rows(scores, near, WEAKER_MATCHES) if offset + limit >= total else []
    relations = dict.fromkeys(described, Relation.ALT_TEXT)
    return Matches(
        matches_at(connection, index, rows, scores, relations), total, matches_at(connection, index, weaker, scores, {})
    )
