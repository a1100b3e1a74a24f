"""Training pages run through the frozen trunk once, and kept on disk in shards."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from cropping.boxes import Box
from manuscripts.kinds import Kind
from manuscripts.training.corpus import LabelledPage
from saliency.checkpoints import save_whole
from saliency.inputs import batches_by_shape
from saliency.trunk import Encoding, Trunk

PAGES_PER_SHARD = 200


@dataclass(frozen=True)
class EncodedPage:
    encoding: Encoding  # without the batch axis
    kind: Kind
    pictures: list[Box]
    ornaments: list[Box]
    boxed: bool


@torch.no_grad()
def write_shard(path: Path, pages: list[LabelledPage], trunk: Trunk, device: torch.device) -> None:
    rows = {}
    for positions, pixels in batches_by_shape([page.image for page in pages], 8):
        for position, patches, summary, small in zip(positions, *trunk(pixels.to(device)), strict=True):
            page = pages[position]
            rows[position] = {
                "encoding": [patches.half().cpu(), summary.half().cpu(), small.cpu().clone()],
                "kind": page.kind.value,
                "pictures": [list(box) for box in page.pictures],
                "ornaments": [list(box) for box in page.ornaments],
                "boxed": page.boxed,
            }
    save_whole([rows[position] for position in sorted(rows)], path)


def read_shard(path: Path) -> list[EncodedPage]:
    return [
        EncodedPage(
            Encoding(*row["encoding"]),
            Kind(row["kind"]),
            [Box(*box) for box in row["pictures"]],
            [Box(*box) for box in row["ornaments"]],
            row["boxed"],
        )
        for row in torch.load(path, mmap=True)
    ]


def encode_pages(
    make_page: Callable[[int], LabelledPage],
    count: int,
    trunk: Trunk,
    folder: Path,
    device: torch.device,
    report: Callable[[str], None],
) -> list[EncodedPage]:
    """Pages 0 to `count`, encoding only the shards that `folder` lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    encoded = []
    for start in range(0, count, PAGES_PER_SHARD):
        end = min(count, start + PAGES_PER_SHARD)
        path = folder / f"{start}-{end}.pt"
        if not path.exists():
            write_shard(path, [make_page(number) for number in range(start, end)], trunk, device)
            report(f"Encoded {end} of {count} pages")
        encoded += read_shard(path)
    return encoded
