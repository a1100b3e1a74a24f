"""What a training run is asked to do."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from manuscripts.domain.errors import FrontispieceError


@dataclass(frozen=True)
class Plan:
    data: Path
    details: Path | None
    diagrams: Path | None
    pages: int
    epochs: int
    seed: int
    fine_tune: bool
    label_free: bool
    judge_examples: int

    def claim(self, work: Path) -> None:
        """Cached features and checkpoints are valid only for the plan that made them."""
        work.mkdir(parents=True, exist_ok=True)
        record, wanted = work / "plan.json", json.dumps(asdict(self), default=lambda path: str(path.resolve()))
        if record.exists() and record.read_text() != wanted:
            raise FrontispieceError(f"{work} holds a run with other options. Repeat those, or choose another --out.")
        record.write_text(wanted)
