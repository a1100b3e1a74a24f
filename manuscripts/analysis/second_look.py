"""Which pages the light network cannot settle.

It knows plain writing well. But it takes some pictures for ornament, and some title pages for notices, with confidence.
"""

from manuscripts.analysis.describing import Reading
from manuscripts.kinds import Kind

SURELY_TEXT, HINT_OF_PICTURE = 0.8, 0.3
PROBABLE, LARGE_ORNAMENT = 0.5, 0.05  # the latter is a share of the page


def needs_second_look(reading: Reading, pace: str) -> bool:
    chances, (pictures, ornaments) = reading.chances, reading.maps
    if pace != "quick":
        return chances[Kind.TEXT] < SURELY_TEXT or float(pictures.max()) > HINT_OF_PICTURE
    may_be_a_picture = chances[Kind.PICTURE] < PROBABLE and float(ornaments.mean()) > LARGE_ORNAMENT
    return may_be_a_picture or chances[Kind.APPARATUS] > PROBABLE
