"""Analysing and judging pages from their stored images. A page that the model cannot take fails alone."""

import time
from collections.abc import Mapping

from manuscripts.analysis.interface import PageAnalyser
from manuscripts.domain.errors import ReadError, contained
from manuscripts.domain.tally import Tally
from manuscripts.imaging.encoding import from_stored, to_png
from manuscripts.store import pages
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.page_results import save_analyses, save_failure, save_judgement
from saliency.errors import ModelError


def _fail(catalogue: Catalogue, tally: Tally, book_id: str, page_id: int, error: ReadError) -> None:
    with catalogue.writing(book_id) as connection:
        save_failure(connection, page_id, error, asked=False)
    tally.add_failure(error, failed_pages=1)


def analyse_pages(catalogue: Catalogue, tally: Tally, book_of: Mapping[int, str], analyser: PageAnalyser) -> None:
    """`book_of` holds the pages' ids, each with its book's."""
    with catalogue.reading() as connection:
        stored = {page_id: jpeg for page_id in book_of if (jpeg := pages.working_image(connection, page_id))}
    try:
        with contained(ModelError):
            results = analyser.analyse([from_stored(jpeg) for jpeg in stored.values()])
    except ReadError as error:
        for page_id, book_id in book_of.items():
            if len(book_of) == 1:
                _fail(catalogue, tally, book_id, page_id, error)
            else:  # to find the one that is at fault
                analyse_pages(catalogue, tally, {page_id: book_id}, analyser)
        return
    found = {page_id: (page.analysis, to_png(page.map)) for page_id, page in zip(stored, results, strict=True)}
    for book_id in set(book_of.values()):
        with catalogue.writing(book_id) as connection:
            save_analyses(connection, {page_id: found[page_id] for page_id in found if book_of[page_id] == book_id})
    tally.add(scored=len(stored), to_judge=sum(not page.analysis.judged for page in results))


def judge_page(catalogue: Catalogue, tally: Tally, book_id: str, page_id: int, analyser: PageAnalyser) -> None:
    began = time.monotonic()
    with catalogue.reading() as connection:
        page, jpeg = pages.get_page(connection, page_id), pages.working_image(connection, page_id)
    if page and page.analysis and not page.analysis.judged and jpeg:
        try:
            with contained(ModelError):
                judged = analyser.judge(from_stored(jpeg), page.analysis)
            with catalogue.writing(book_id) as connection:
                save_judgement(connection, page_id, *judged)
        except ReadError as error:
            _fail(catalogue, tally, book_id, page_id, error)
    tally.add(judged=1, judging_seconds=time.monotonic() - began)
