"""The judge's own weights: five linear layers, on a SigLIP 2 embedding and on a few measurements."""

from dataclasses import dataclass

from torch import nn

from manuscripts.domain.pictures import JUDGED_TYPES
from saliency.siglip import WIDTH

VERDICTS = "picture", "fragment", "initial", "ornament", "border", "stamp", "text", "binding", "bookplate"
EVIDENCE = (
    "a picture",
    "or a fragment",
    "or an initial",
    "page's chance",
    "contrast",
    "strength",
    "share of the map",
    "area",
)
LOOKS = "area", "squareness", "colour", "tone"


@dataclass(frozen=True)
class JudgeSettings:
    threshold: float = 0.5  # the certainty at which a candidate is a picture
    appeal_power: float = 0.5  # how much appeal counts beside certainty


class JudgeHead(nn.Module):
    def __init__(self, settings: JudgeSettings) -> None:
        super().__init__()
        self.settings = settings
        self.to_verdict, self.to_type = nn.Linear(WIDTH, len(VERDICTS)), nn.Linear(WIDTH, len(JUDGED_TYPES))
        self.to_certainty, self.to_appeal = nn.Linear(len(EVIDENCE), 1), nn.Linear(len(LOOKS), 1)
        self.to_title = nn.Linear(WIDTH, 1)
