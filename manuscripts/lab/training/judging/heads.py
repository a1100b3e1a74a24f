"""Teaching the judge its verdicts and types, on embeddings that are computed once."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from manuscripts.analysis.judge import Judge
from manuscripts.analysis.judge_head import VERDICTS, Linear
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.query_encoders import encode_words
from manuscripts.domain.pictures import JUDGED_TYPES
from manuscripts.lab.training.corpus import Corpus, Entry
from manuscripts.lab.training.judging.examples import judge_example
from manuscripts.lab.training.judging.fitting import fit_linear
from manuscripts.lab.training.model_labels import possible_types
from manuscripts.selection.likeness import vectors_of
from saliency.training.checkpoints import save_whole

EXAMPLES_PER_SHARD = 100
PROMPTS = {
    "miniature": ("a miniature in an illuminated manuscript", "a painted illumination", "a persian miniature painting"),
    "print": ("a woodcut", "an engraving in an old book", "a lithograph", "a japanese woodblock print"),
    "drawing": ("a pen and ink drawing", "a pencil sketch", "a watercolour drawing of a plant", "a hand-drawn sketch"),
    "map": ("an old map", "a map of a country", "a plan of a town"),
    "diagram": ("a geometric diagram", "an astronomical diagram", "a technical diagram", "a circular chart"),
    "heraldry": ("a coat of arms", "a heraldic shield", "painted armorial bearings"),
    "photograph": ("an old photograph", "a black and white photograph", "a sepia photograph"),
}
PROMPT_SCALE = 100  # about the model's own, from cosines to logits


class Embedded(NamedTuple):
    embedding: Tensor
    verdict: str
    entry: Entry | None


def embedded_examples(
    judge: Judge, corpus: Corpus, count: int, seed: int, folder: Path, report: Callable[[str], None]
) -> list[Embedded]:
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for start in range(0, count, EXAMPLES_PER_SHARD):
        examples = [judge_example(corpus, seed, n) for n in range(start, min(count, start + EXAMPLES_PER_SHARD))]
        if not (path := folder / f"{start}.pt").exists():
            save_whole(torch.from_numpy(judge.embed([example.view for example in examples])), path)
            report(f"Embedded {start + len(examples)} of {count} examples")
        found += [Embedded(vector, *example[1:]) for vector, example in zip(torch.load(path), examples, strict=True)]
    return found


def _folds(examples: Sequence[Embedded], of_family: dict[str, int]) -> list[int]:
    return [of_family[one.entry.family] if one.entry else number % 3 for number, one in enumerate(examples)]


def fit_verdicts(examples: Sequence[Embedded], of_family: dict[str, int]) -> Linear:
    labels = torch.tensor([VERDICTS.index(one.verdict) for one in examples])
    return fit_linear(
        torch.stack([one.embedding for one in examples]), labels, len(VERDICTS), _folds(examples, of_family)
    )[0]


@torch.no_grad()
def fit_types(examples: Sequence[Embedded], of_family: dict[str, int], model: ModelChoice) -> Linear:
    """The prompts' vectors, moved halfway to a layer that is fitted on their choices among each book's possible types.

    The corpus has hardly any heraldry, and few traditions of each other type, which that layer alone would forget.
    """
    prompts = torch.stack(
        [torch.from_numpy(vectors_of(encode_words(model, PROMPTS[name]))).mean(0) for name in JUDGED_TYPES]
    )
    prompts = nn.functional.normalize(prompts) * PROMPT_SCALE
    pictures = [one for one in examples if one.verdict == "picture" and one.entry]
    inputs = torch.stack([one.embedding for one in pictures])
    possible = [(one.entry and possible_types(one.entry)) or JUDGED_TYPES for one in pictures]
    ruled_out = torch.tensor([[name not in names for name in JUDGED_TYPES] for names in possible])
    labels = (inputs @ prompts.T).masked_fill(ruled_out, -torch.inf).argmax(1)
    layer, _ = fit_linear(inputs, labels, len(JUDGED_TYPES), _folds(pictures, of_family))
    return Linear((layer.weight + prompts.numpy()) / 2, layer.bias / 2)
