"""Training whichever model a folder has the labels for."""

import shutil
from collections.abc import Callable
from pathlib import Path

import torch

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.lab.training.corpus import read_books
from manuscripts.lab.training.judging.training import train_judge
from manuscripts.lab.training.pages import PageTraining
from manuscripts.lab.training.photo_sets import is_photo_set, read_photos
from manuscripts.lab.training.photographs import train_gaze_model, train_photo_model
from manuscripts.lab.training.plan import Plan


def train_model(plan: Plan, start: ModelChoice, folder: Path, report: Callable[[str], None]) -> None:
    """`folder` ends up a whole model: the weights that were not trained are copied from `start`."""
    out, work = ModelChoice(folder), folder / "work"
    torch.manual_seed(plan.seed)
    if is_photo_set(plan.data):
        photos = read_photos(plan.data, "train")
        plan.claim(work)
        (train_gaze_model if photos[0].fixations else train_photo_model)(plan, photos, start, out, work, report)
    else:
        training = PageTraining(plan, [entry for book in read_books(plan.data) for entry in book], start, work, report)
        plan.claim(work)
        training.train_finder()
        training.train_screener()
        if plan.judge_examples and training.final.judge.parent != training.final.folder:
            train_judge(training)
        for path in (work / "final").iterdir():
            shutil.copyfile(path, folder / path.name)
    for source in start.files():
        if source.exists() and not (folder / source.name).exists():
            shutil.copyfile(source, folder / source.name)
