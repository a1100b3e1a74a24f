"""Which pages the light network cannot settle.

It knows plain writing and clear pictures well. But it confidently takes some pictures for ornament or for bindings.
"""

from cropping.regions import Map, salient_regions
from manuscripts.analysis.postprocessing import Reading, junk_chance, seems_junk
from manuscripts.domain.analysis import Kind

SURELY, SURELY_AT_A_SKIM = 0.8, 0.85
HINT_OF_JUNK, HINT_OF_PICTURE, TRACE_OF_PICTURE = 0.2, 0.25, 0.1
UNDECIDED, MOST_UNDECIDED = (0.15, 0.85), 0.6  # a map's levels, and their share of all that it marks
LARGE_ORNAMENT, LONGEST_PICTURE = 0.04, 2  # a share of the page; a ratio of sides, which headpieces and borders exceed


def _is_vague(pictures: Map) -> bool:
    marked = pictures[pictures > UNDECIDED[0]]
    return not marked.size or bool((marked < UNDECIDED[1]).mean() > MOST_UNDECIDED)


def _may_be_a_picture(ornaments: Map) -> bool:
    rows, columns = ornaments.shape
    area = 0.0
    for region in salient_regions(ornaments, 0.5):
        sides = region.box.width * columns, region.box.height * rows
        area += region.mask.mean() * (max(sides) <= LONGEST_PICTURE * min(sides))
    return area > LARGE_ORNAMENT


def is_plain_text(skim: Reading) -> bool:
    return skim.chances[Kind.TEXT] > SURELY_AT_A_SKIM


def needs_second_look(light: Reading, unhurried: bool = False) -> bool:
    """With time to spare, all but plain text does: the accurate network's crops and embeddings are better."""
    chances, (pictures, ornaments) = light.chances, light.maps.numpy()
    if unhurried and chances[Kind.TEXT] < SURELY:
        return True
    if chances[Kind.BLANK] > SURELY:
        return False
    if junk_chance(chances) > HINT_OF_JUNK:
        return True
    if chances[Kind.PICTURE] > SURELY:
        return _is_vague(pictures)
    return max(chances[Kind.PICTURE], pictures.max()) > HINT_OF_PICTURE or _may_be_a_picture(ornaments)


def confirms_junk(glance: Reading) -> bool:
    """Junk needs no crop, so the accurate network's word at half size is enough."""
    return seems_junk(glance.chances) and glance.chances[Kind.PICTURE] < TRACE_OF_PICTURE
