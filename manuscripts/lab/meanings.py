"""Write the vectors that ship with the subjects. LIBRARY is the folder of one that holds the training books."""

import sys

import numpy as np
from safetensors.numpy import save_file

from manuscripts import open_library
from manuscripts.analysis.query_encoders import encode_words
from manuscripts.domain.pictures import INITIAL
from manuscripts.library.api import Library
from manuscripts.selection.likeness import vectors_of
from manuscripts.selection.taste.meaning import VECTORS_FILE, vocabulary
from manuscripts.store.picture_records import records_of_book


def write_vectors(library: Library) -> None:
    with library.catalogue().reading() as connection:
        pages = [page for book in library.books() for page in records_of_book(connection, book.id).values()]
    pictures = [one.embedding for page in pages for one in page if one.embedding and one.type != INITIAL]
    subjects = vectors_of(encode_words(library.model_choice(), vocabulary().names))
    save_file({"subjects": subjects.astype(np.float16), "typical": vectors_of(pictures).mean(0)}, VECTORS_FILE)


if __name__ == "__main__":
    write_vectors(open_library(sys.argv[1]))
