"""Every method on the test rows of a set of photographs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import mean

import numpy as np
import torch

from cropping.boxes import WHOLE, Box
from manuscripts.lab.methods import Models, Study
from manuscripts.lab.training.photo_sets import Photo
from saliency.gaze import metrics

CENTRE_SIGMA = 0.25
Report = Callable[[str], None]


def studies(models: Models, photos: list[Photo], report: Report) -> Iterator[Study]:
    for number, photo in enumerate(photos, 1):
        yield Study(models, photo.load())
        if number % 100 == 0:
            report(f"Measured {number} of {len(photos)} photographs")


def crop_figures(crops: Sequence[Box], photos: list[Photo]) -> dict[str, float]:
    """Against the annotator who agrees best; where the same few cropped every photograph, against each as well."""
    pairs = list(zip(crops, photos, strict=True))
    nearest = [(crop, max(photo.crops, key=crop.iou)) for crop, photo in pairs]
    figures = {"iou": mean(crop.iou(box) for crop, box in nearest), "bde": mean(crop.bde(box) for crop, box in nearest)}
    annotators = {len(photo.crops) for photo in photos}
    for number in range(annotators.pop() if annotators in ({2}, {3}) else 0):
        figures[f"iou_{number + 1}"] = mean(crop.iou(photo.crops[number]) for crop, photo in pairs)
    return figures


def evaluate_crops(
    models: Models, photos: list[Photo], methods: Sequence[str], report: Report
) -> dict[str, dict[str, float]]:
    crops: defaultdict[str, list[Box]] = defaultdict(list)
    for study in studies(models, photos, report):
        for method in methods:
            crops[method].append(study.crop("photo", method))
        crops["no crop"].append(WHOLE)
        crops["centred 90%"].append(Box(0.05, 0.05, 0.95, 0.95))
    return {method: crop_figures(boxes, photos) for method, boxes in crops.items()}


def evaluate_gaze(models: Models, photos: list[Photo], report: Report) -> dict[str, dict[str, float]]:
    counts = torch.stack([metrics.fixation_counts(photo.fixations) for photo in photos])
    densities = metrics.blurred(counts)
    profile = torch.exp(-((torch.linspace(-0.5, 0.5, metrics.SIDE) / CENTRE_SIGMA) ** 2) / 2)
    predictions = {
        "sam": torch.from_numpy(np.stack([study.map("sam") for study in studies(models, photos, report)])),
        "centre prior": (profile[:, None] * profile).expand_as(counts),
    }
    return {
        name: {
            "cc": metrics.cc(maps, densities).mean().item(),
            "nss": metrics.nss(maps, counts).mean().item(),
            "auc": metrics.auc(maps, counts).mean().item(),
            **({"shuffled_auc": metrics.shuffled_auc(maps, counts).mean().item()} if len(photos) > 1 else {}),
            "kl": metrics.kl(maps, densities).mean().item(),
        }
        for name, maps in predictions.items()
    }
