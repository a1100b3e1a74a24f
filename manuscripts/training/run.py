"""Training whichever model a folder has the labels for."""

import shutil
from collections.abc import Callable
from pathlib import Path

import torch

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.training.corpus import Corpus
from manuscripts.training.pages import train_page_model
from manuscripts.training.photo_sets import is_photo_set, read_photos
from manuscripts.training.photographs import train_gaze_model, train_photo_model
from manuscripts.training.plan import Plan


def train_model(plan: Plan, start: ModelChoice, folder: Path, report: Callable[[str], None]) -> None:
    """`folder` ends up a whole model: the weights that were not trained are copied from `start`."""
    out, work = ModelChoice(folder), folder / "work"
    torch.manual_seed(plan.seed)
    if is_photo_set(plan.data):
        photos = read_photos(plan.data, "train")
        plan.claim(work)
        (train_gaze_model if photos[0].fixations else train_photo_model)(plan, photos, start, out, work, report)
    else:
        corpus = Corpus(plan.data, plan.details)
        plan.claim(work)
        train_page_model(plan, corpus, start, out, work, report)
    for source, target in zip(start.files(), out.files(), strict=True):
        if source.exists() and not target.exists():
            shutil.copyfile(source, target)
