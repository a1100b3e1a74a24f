"""Pictures that show a subject, and a stand-in for the model that takes queries. It knows the subjects' names."""

from functools import cache
from zlib import crc32

import numpy as np

from manuscripts import open_library
from manuscripts.curation.ranking import reselect
from manuscripts.domain.analysis import PICTURE_EMBEDDER, Embedding
from manuscripts.selection.taste.meaning import shipped_vectors, subject_vectors, vocabulary
from manuscripts.store.picture_records import View, save_view
from tests.support.leaves import leaf


def embedding_of(vector):
    return Embedding(PICTURE_EMBEDDER, (vector / np.linalg.norm(vector)).astype("<f2").tobytes())


@cache
def meaningless(seed):
    """At right angles to every subject, and to the typical picture."""
    noise, subjects = np.random.default_rng(seed).standard_normal(768), np.vstack(list(shipped_vectors().values())).T
    rest = noise - subjects @ np.linalg.lstsq(subjects, noise)[0]
    return rest / np.linalg.norm(rest)


@cache
def _alone():
    return np.linalg.pinv(subject_vectors())


def picture_of(subject, seed=0, clearly=0.3):
    """It shows no other subject at all."""
    meaning = clearly * _alone()[:, vocabulary().names.index(subject)]
    return embedding_of(shipped_vectors()["typical"] + meaning + 0.5 * meaningless(seed))


def encode(model, query):
    if not isinstance(query, str):
        return picture_of("ships")
    if query not in vocabulary().names:
        return embedding_of(0.75 * shipped_vectors()["subjects"].mean(0) + 0.66 * meaningless(crc32(query.encode())))
    return embedding_of(shipped_vectors()["subjects"][vocabulary().names.index(query)])


def depict(cli, picture_id, embedding, sketch=b""):
    with open_library(cli.library) as library:
        picture = library.picture(picture_id)
        with library.catalogue().writing() as connection:
            save_view(connection, View(picture.id, picture.book_id, picture.page_id, picture.box, 0), embedding, sketch)
            reselect(connection, picture.book_id)


def picture_book(cli, folder, subjects, source=None):
    """Ingest a page of text and a picture of each subject, the last the best. Gives the book's export."""
    folder.mkdir(parents=True)
    for place, number in enumerate([2, *range(101, 101 + 2 * len(subjects), 2)], 1):
        leaf(number, crc32(folder.name.encode())).save(folder / f"{place}.png")
    cli("ingest", source or folder)
    [book] = [book for book in cli.books() if book["label"] == folder.name]
    for page, subject in zip(book["pages"][1:], subjects, strict=True):
        depict(cli, page["picture_id"], picture_of(subject, page["picture_id"]))
    return book | {"pictures": [page["picture_id"] for page in book["pages"][1:]]}
