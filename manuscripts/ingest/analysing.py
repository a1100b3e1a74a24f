"""Analysing a batch of pages from their stored images."""

from manuscripts.analysis.interface import PageAnalyser
from manuscripts.domain.errors import ReadError, contained
from manuscripts.domain.limits import WORKING_SIDE
from manuscripts.domain.tally import Tally
from manuscripts.imaging.decoding import decode
from manuscripts.imaging.encoding import to_png
from manuscripts.store import pages
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.page_results import save_analyses, save_failure
from saliency.errors import ModelError


def analyse_pages(catalogue: Catalogue, tally: Tally, page_ids: list[int], analyser: PageAnalyser) -> None:
    with catalogue.reading() as connection:
        stored = {page_id: jpeg for page_id in page_ids if (jpeg := pages.working_image(connection, page_id))}
        remote = pages.pages_from_hosts(connection, page_ids)
    try:
        with contained(ModelError):
            images = [decode(jpeg, WORKING_SIDE) for jpeg in stored.values()]
            results = analyser.analyse(images, {n for n, page_id in enumerate(stored) if page_id in remote})
    except ReadError as error:
        if page_ids[1:]:  # to find the one that is at fault
            for page_id in page_ids:
                analyse_pages(catalogue, tally, [page_id], analyser)
            return
        with catalogue.writing() as connection:
            save_failure(connection, page_ids[0], error, asked=False)
        tally.add_failure(error, failed_pages=1)
        return
    found = {
        page_id: (page.analysis, to_png(page.map), page.pictures) for page_id, page in zip(stored, results, strict=True)
    }
    with catalogue.writing() as connection:
        save_analyses(connection, found)
    tally.add(scored=len(stored))
