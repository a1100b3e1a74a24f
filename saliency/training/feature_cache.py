"""Training images run through the frozen trunk once, and kept on disk in shards."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from PIL import Image

from saliency.inputs import batches_by_shape
from saliency.training.checkpoints import save_whole
from saliency.trunk import Encoding, Trunk

IMAGES_PER_SHARD = 200

Labels = dict[str, Any]  # plain data only


@torch.no_grad()
def _write_shard(path: Path, samples: list[tuple[Image.Image, Labels]], trunk: Trunk) -> None:
    device, rows = next(trunk.parameters()).device, {}
    for positions, pixels in batches_by_shape([image for image, _ in samples], 8):
        for position, patches, summary, small in zip(
            positions, *trunk(torch.from_numpy(pixels).to(device)), strict=True
        ):
            encoding = [patches.half().cpu(), summary.half().cpu(), small.cpu().clone()]
            rows[position] = samples[position][1] | {"encoding": encoding}
    save_whole([rows[position] for position in sorted(rows)], path)


def cached_encodings(
    make_sample: Callable[[int], tuple[Image.Image, Labels]],
    count: int,
    trunk: Trunk,
    folder: Path,
    report: Callable[[str], None],
) -> list[tuple[Encoding, Labels]]:
    """Samples 0 to `count`, without a batch axis and mapped from disk. Only missing shards are encoded."""
    folder.mkdir(parents=True, exist_ok=True)
    encoded = []
    for start in range(0, count, IMAGES_PER_SHARD):
        end = min(count, start + IMAGES_PER_SHARD)
        path = folder / f"{start}-{end}.pt"
        if not path.exists():
            _write_shard(path, [make_sample(number) for number in range(start, end)], trunk)
            report(f"Encoded {end} of {count} images")
        encoded += [(Encoding(*row.pop("encoding")), row) for row in torch.load(path, mmap=True)]
    return encoded
