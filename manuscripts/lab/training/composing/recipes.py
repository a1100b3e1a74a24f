"""The mix of real and composed pages that the model learns from."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from manuscripts.domain.analysis import JUNK, Kind
from manuscripts.lab.training.composing import decoration, junk, leaves, photograph, pictures, title_pages
from manuscripts.lab.training.corpus import Corpus, LabelledPage

Recipe = Callable[[Corpus, Random], LabelledPage]

# Mirrored writing is a sign of show-through, so pages of text are never mirrored.
MAY_MIRROR = (Kind.PICTURE, Kind.BINDING, Kind.BLANK)


def real(kind: Kind) -> Recipe:
    return lambda corpus, random: corpus.page(kind, random)


RECIPE_SHARES: dict[Recipe, float] = {
    real(Kind.PICTURE): 23,
    real(Kind.DECORATED): 6,
    real(Kind.TEXT): 8,
    title_pages.title_page: 2,
    real(Kind.BINDING): 6,
    real(Kind.BLANK): 2,
    real(Kind.APPARATUS): 0.1,
    pictures.picture_among_text: 4.5,
    pictures.neighbours_among_text: 1.5,
    pictures.diagrams_among_text: 4.5,
    pictures.plate: 3.5,
    pictures.neighbours_on_a_plate: 3,
    pictures.filled_page: 1.5,
    decoration.illuminated: 2,
    decoration.small_miniature: 4,
    decoration.ornamented_text: 2.5,
    decoration.bordered_text: 3.5,
    leaves.few_lines: 2,
    leaves.large_hand: 1,
    leaves.flourished: 1.5,
    leaves.browned: 0.9,
    leaves.blank_leaf: 1,
    junk.show_through: 4.5,
    junk.binding: 4.5,
    junk.binding_on_a_table: 2.5,
    junk.pastedown_with_bookplate: 1.5,
    junk.digitisers_sheet: 3,
}


def facing_page(page: LabelledPage, corpus: Corpus, random: Random) -> LabelledPage:
    if page.kind in JUNK or random.random() < 0.3:
        return leaves.blank_leaf(corpus, random)
    if page.kind == Kind.PICTURE and random.random() < 0.5:
        return pictures.plate(corpus, random)
    return corpus.page(Kind.TEXT, random)


def training_page(corpus: Corpus, seed: int, number: int) -> LabelledPage:
    """The same page for the same corpus, seed and number."""
    random = Random(f"{seed}/{number}")
    page = random.choices(list(RECIPE_SHARES), list(RECIPE_SHARES.values()))[0](corpus, random)
    if page.kind in MAY_MIRROR and random.random() < 0.4:
        page = photograph.mirrored(page)
    if page.kind in MAY_MIRROR and random.random() < 0.06:
        page = photograph.sideways(page, random.choice((90, 270)))
    if random.random() < 0.5:
        page = photograph.trimmed(page, random)
    if page.image.height > page.image.width and page.kind != Kind.APPARATUS and random.random() < 0.15:
        page = photograph.as_opening(page, facing_page(page, corpus, random), random)
    if random.random() < 0.33:
        page = photograph.on_table(page, random)
    return replace(page, image=photograph.exposed(page.image, random))
