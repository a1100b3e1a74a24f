from enum import StrEnum


class Kind(StrEnum):
    """What a page is. The order is that of the model's outputs."""

    PICTURE = "picture"
    DECORATED = "decorated"
    TEXT = "text"
    BLANK = "blank"
    BINDING = "binding"
    APPARATUS = "apparatus"


JUNK = frozenset({Kind.BLANK, Kind.BINDING, Kind.APPARATUS})
SHOWY = frozenset({Kind.PICTURE, Kind.DECORATED})
