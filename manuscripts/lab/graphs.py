"""Export the graphs again, after a change to a network's layers: python -m manuscripts.lab.graphs"""

import torch

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.networks.loading import graph_file, settings_of
from manuscripts.analysis.networks.modules import module_of
from saliency.runtimes.export import export_graph

EXAMPLES = {
    "screener": [torch.zeros(1, 3, 240, 160, dtype=torch.uint8)],
    "reader": [torch.zeros(1, 3, 336, 224, dtype=torch.uint8)],
    "cropper": [torch.zeros(1, 96, 24, 16), torch.zeros(1, 96, 64), torch.zeros(1, 96, 64)],
    "image-tower": [torch.zeros(1, 3, 224, 224, dtype=torch.uint8)],
    "text-tower": [torch.zeros(1, 64, 768)],
}


def is_in_integers(weight: str) -> bool:
    """In integers, each SigLIP block's last layer would move a vector as far as another impression of a woodcut."""
    return weight.startswith("trunk.transformer.blocks") or (
        weight.startswith("transformer.blocks") and "fc2" not in weight
    )


def export_graphs() -> None:
    model = ModelChoice()
    for name, example in EXAMPLES.items():
        export_graph(module_of(name, model), example, is_in_integers, settings_of(name, model), graph_file(name))


if __name__ == "__main__":
    export_graphs()
