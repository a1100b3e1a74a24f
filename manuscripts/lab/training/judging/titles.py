"""Teaching the judge to know a title page, from the embedding of the whole leaf."""

from collections.abc import Callable, Sequence
from random import Random

import torch

from manuscripts.analysis.judge import Judge
from manuscripts.analysis.judge_head import Linear
from manuscripts.analysis.views import leaf_of
from manuscripts.domain.analysis import JUNK
from manuscripts.lab.training.composing.title_pages import title_page
from manuscripts.lab.training.corpus import Corpus, Entry, folds_of
from manuscripts.lab.training.judging.fitting import fit_linear
from manuscripts.lab.training.labels import labelled_image
from manuscripts.lab.training.model_labels import is_title_page

FOLDS = 5
REAL_SHARE, COMPOSED_SHARE = 0.15, 0.05


def _spread(entries: list[Entry], count: int, random: Random) -> list[Entry]:
    """A page from each book in turn."""
    random.shuffle(entries)
    turns = {
        entry: sum(other.path.parent == entry.path.parent for other in entries[:place])
        for place, entry in enumerate(entries)
    }
    return sorted(entries, key=turns.__getitem__)[:count]


def fit_titles(
    judge: Judge, entries: Sequence[Entry], count: int, seed: int, report: Callable[[str], None]
) -> Linear | None:
    """None for a corpus without title pages."""
    random, content = Random(f"titles {seed}"), [one for one in entries if one.kind and one.kind not in JUNK]
    if not (titles := _spread([one for one in content if is_title_page(one)], round(REAL_SHARE * count), random)):
        return None
    corpus, families = Corpus(list(entries)), folds_of(list(entries), FOLDS)
    composed = [title_page(corpus, random).image for _ in range(round(COMPOSED_SHARE * count))]
    others = [one for one in content if is_title_page(one) is False]
    real = titles + _spread(others, count - len(titles) - len(composed), random)
    embeddings = torch.from_numpy(
        judge.embed([*map(leaf_of, [*(labelled_image(one.path) for one in real), *composed])])
    )
    labels = torch.tensor([one in titles for one in real] + [True] * len(composed))
    folds = [families[one.family] for one in real] + [number % FOLDS for number in range(len(composed))]
    layer, logits = fit_linear(embeddings, labels, 1, folds)
    found = logits[: len(real), 0] > 0
    report(
        f"Out of fold, {found[: len(titles)].sum()} of {len(titles)} title pages are found,"
        f" and {found[len(titles) :].sum()} of {len(real) - len(titles)} other pages are taken for one."
    )
    return layer
