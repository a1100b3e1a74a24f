"""Training whichever model a folder has the labels for."""

import shutil
from collections.abc import Callable
from pathlib import Path

import torch

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.domain.errors import FrontispieceError
from manuscripts.lab.training.corpus import Corpus
from manuscripts.lab.training.pages import train_light_model, train_page_model
from manuscripts.lab.training.photo_sets import is_photo_set, read_photos
from manuscripts.lab.training.photographs import train_gaze_model, train_photo_model
from manuscripts.lab.training.plan import Plan


def train_model(plan: Plan, start: ModelChoice, folder: Path, report: Callable[[str], None]) -> None:
    """`folder` ends up a whole model: the weights that were not trained are copied from `start`."""
    out, work = ModelChoice(folder), folder / "work"
    torch.manual_seed(plan.seed)
    if is_photo_set(plan.data):
        if plan.distil:
            raise FrontispieceError("--distil is for books: photographs have no light network.")
        photos = read_photos(plan.data, "train")
        plan.claim(work)
        (train_gaze_model if photos[0].fixations else train_photo_model)(plan, photos, start, out, work, report)
    else:
        corpus = Corpus(plan.data, plan.details)
        plan.claim(work)
        (train_light_model if plan.distil else train_page_model)(plan, corpus, start, out, work, report)
    copied = list(zip(start.files(), out.files(), strict=True))
    # A light network goes only with the model that taught it: it would overrule a new one on most pages.
    for source, target in copied + [(start.light, out.light)] * is_photo_set(plan.data):
        if source.exists() and not target.exists():
            shutil.copyfile(source, target)
