from dataclasses import dataclass

MOST_CHOSEN = 100


@dataclass(frozen=True)
class SelectionOptions:
    """Stored with each book, so that a later ingest or decision keeps what `rank` was told."""

    count: int = 5
    variety: float = 0.6
    method: str = "balanced"
