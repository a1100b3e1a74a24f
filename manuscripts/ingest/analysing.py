"""Analysing a batch of pages from their stored images."""

from typing import TYPE_CHECKING

from manuscripts.errors import ReadError, contained
from manuscripts.images import WORKING_SIDE, decode, to_png
from manuscripts.ingest.tally import Tally
from manuscripts.store import pages
from manuscripts.store.database.library import Library
from manuscripts.store.page_results import save_analyses, save_failure
from saliency.errors import ModelError

if TYPE_CHECKING:
    from manuscripts.analysis.analyser import Analyser


def analyse_pages(library: Library, tally: Tally, page_ids: list[int], analyser: "Analyser") -> None:
    with library.reading() as connection:
        stored = {page_id: jpeg for page_id in page_ids if (jpeg := pages.working_image(connection, page_id))}
        remote = pages.pages_from_hosts(connection, page_ids)
    try:
        with contained(ModelError):
            images = [decode(jpeg, WORKING_SIDE) for jpeg in stored.values()]
            results = analyser.analyse(images, {n for n, page_id in enumerate(stored) if page_id in remote})
    except ReadError as error:
        if page_ids[1:]:  # to find the one that is at fault
            for page_id in page_ids:
                analyse_pages(library, tally, [page_id], analyser)
            return
        with library.writing() as connection:
            save_failure(connection, page_ids[0], error, asked=False)
        tally.add_failure(error, failed_pages=1)
        return
    found = {page_id: (page.analysis, to_png(page.map)) for page_id, page in zip(stored, results, strict=True)}
    with library.writing() as connection:
        save_analyses(connection, found)
    tally.add(scored=len(stored))
