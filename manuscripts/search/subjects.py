"""What the library's pictures mainly show, as the model guesses. It needs no model: the subjects' vectors ship."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from manuscripts.domain.errors import found
from manuscripts.domain.pictures import INITIAL, JUDGED_TYPES, Matches, Picture
from manuscripts.search.index import TYPE_NUMBERS, Snapshot, best_rows
from manuscripts.search.matching import matches_at
from manuscripts.selection.taste.meaning import FOR_A_HEADING, UNDER_A_SUBJECT, vocabulary
from manuscripts.store.shelf.pictures import public_pictures


class Heading(NamedTuple):
    name: str
    pictures: int
    example: Picture


def subject_headings(connection: Connection, index: Snapshot, allowed: NDArray[np.bool_]) -> dict[str, list[Heading]]:
    """By group. A subject is offered only if at least one picture shows it clearly."""
    subjects, cosines = index.readings
    rows = np.flatnonzero(allowed & (index.types != TYPE_NUMBERS[INITIAL]) & (cosines >= UNDER_A_SUBJECT))
    rows = rows[np.argsort(-cosines[rows], kind="stable")]
    numbers, firsts, counts = np.unique(subjects[rows], return_index=True, return_counts=True)
    clear = {
        int(index.ids[row]): (vocabulary().names[number], int(count))
        for number, row, count in zip(numbers, rows[firsts], counts, strict=True)
        if cosines[row] >= FOR_A_HEADING
    }
    headings = [Heading(*clear[one.id], one) for one in public_pictures(connection, list(clear))]
    grouped = {group: [one for one in headings if one.name in names] for group, names in vocabulary().groups.items()}
    return {group: headings for group, headings in grouped.items() if headings}


def by_subject(
    connection: Connection, index: Snapshot, allowed: NDArray[np.bool_], subject: str, offset: int, limit: int
) -> Matches:
    found(
        next((names for names in vocabulary().groups.values() if subject in names), None), "There is no such subject."
    )
    subjects, cosines = index.readings
    under = allowed & (subjects == vocabulary().names.index(subject)) & (cosines >= UNDER_A_SUBJECT)
    rows = best_rows(cosines, under, offset + limit)[offset:]
    return Matches(matches_at(connection, index, rows, cosines, {}), int(under.sum()), [])


def type_counts(index: Snapshot, allowed: NDArray[np.bool_]) -> dict[str, int]:
    counts = np.bincount(index.types[allowed], minlength=len(TYPE_NUMBERS))
    return {name: int(counts[TYPE_NUMBERS[name]]) for name in (*JUDGED_TYPES, INITIAL)}
