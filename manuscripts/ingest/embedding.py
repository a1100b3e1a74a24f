"""Embedding the pictures that curators have drawn, redrawn or turned, so that searches find them as they are shown."""

from functools import partial

from manuscripts.analysis.interface import PageAnalyser, PageModel
from manuscripts.analysis.views import view_of
from manuscripts.curation.ranking import reselect
from manuscripts.imaging.cutting import cut, turned
from manuscripts.imaging.encoding import from_stored
from manuscripts.imaging.scan_signatures import sketch_of
from manuscripts.store.database.catalogue import Catalogue
from manuscripts.store.pages import working_image
from manuscripts.store.picture_records import View, save_view, unembedded_views


def _embed(catalogue: Catalogue, view: View, analyser: PageAnalyser) -> None:
    with catalogue.reading() as connection:
        if not (jpeg := working_image(connection, view.page_id)):
            return
    page = from_stored(jpeg)
    embedding = analyser.embed(view_of(page, view.box, view.rotation))
    with catalogue.writing(view.book_id) as connection:
        save_view(connection, view, embedding, sketch_of(turned(cut(page, view.box), view.rotation)))
        reselect(connection, view.book_id)


def embed_curated_pictures(catalogue: Catalogue, model: PageModel) -> None:
    with catalogue.reading() as connection:
        views = unembedded_views(connection)
    for view in views:
        model.submit(partial(_embed, catalogue, view)).result()
