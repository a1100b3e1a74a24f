"""Analysing and judging pages from their stored images. A page that the model cannot take fails alone."""

from manuscripts.analysis.interface import PageAnalyser
from manuscripts.domain.errors import ReadError, contained
from manuscripts.domain.tally import Tally
from manuscripts.imaging.encoding import from_stored, to_png
from manuscripts.store import pages
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.page_results import save_analyses, save_failure, save_judgement
from saliency.errors import ModelError


def _fail(catalogue: Catalogue, tally: Tally, page_id: int, error: ReadError) -> None:
    with catalogue.writing() as connection:
        save_failure(connection, page_id, error, asked=False)
    tally.add_failure(error, failed_pages=1)


def analyse_pages(catalogue: Catalogue, tally: Tally, page_ids: list[int], analyser: PageAnalyser) -> None:
    with catalogue.reading() as connection:
        stored = {page_id: jpeg for page_id in page_ids if (jpeg := pages.working_image(connection, page_id))}
    try:
        with contained(ModelError):
            results = analyser.analyse([from_stored(jpeg) for jpeg in stored.values()])
    except ReadError as error:
        if not page_ids[1:]:
            return _fail(catalogue, tally, page_ids[0], error)
        for page_id in page_ids:  # to find the one that is at fault
            analyse_pages(catalogue, tally, [page_id], analyser)
        return None
    found = {page_id: (page.analysis, to_png(page.map)) for page_id, page in zip(stored, results, strict=True)}
    with catalogue.writing() as connection:
        save_analyses(connection, found)
    return tally.add(scored=len(stored))


def judge_page(catalogue: Catalogue, tally: Tally, page_id: int, analyser: PageAnalyser) -> None:
    with catalogue.reading() as connection:
        page, jpeg = pages.get_page(connection, page_id), pages.working_image(connection, page_id)
    if page and page.analysis and not page.analysis.judged and jpeg:
        try:
            with contained(ModelError):
                judged = analyser.judge(from_stored(jpeg), page.analysis)
            with catalogue.writing() as connection:
                save_judgement(connection, page_id, *judged)
        except ReadError as error:
            _fail(catalogue, tally, page_id, error)
    tally.add(judged=1)
