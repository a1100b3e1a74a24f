import copy
import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from manuscripts.domain.errors import ReadError
from manuscripts.domain.provenance.descriptions import BookDescription, PageImage
from manuscripts.iiif.documents import read_document
from manuscripts.iiif.values import walk
from manuscripts.sources.inspection import summary
from tests.support.documents import canvas, canvas_2, collection, image, manifest, manifest_2

SERVICE = {"id": "https://example.org/s", "type": "ImageService3", "profile": "level1"}
DESCRIBED = {
    "metadata": [{"label": "a", "value": [{"@value": "b", "@language": "en"}]}],
    "requiredStatement": {"label": "a", "value": "b"},
    "provider": [{"label": "a", "homepage": [{"id": "https://example.org"}]}],
    "rights": "x",
    "structures": [{"id": "r", "items": [{"type": "Range", "id": "r"}, {"source": "https://example.org/canvas/1"}]}],
}
SELECTED = {
    "type": "SpecificResource",
    "source": image(service=[SERVICE]),
    "selector": {"region": "1,2,3,4", "rotation": "90"},
}
SEEDS = [
    manifest(canvas(SELECTED, stylesheet={"value": "x"}), canvas({"type": "Choice", "items": [image()]}), **DESCRIBED),
    manifest_2(canvas_2(image(service=SERVICE)), attribution="a", related="https://example.org", logo="x"),
    collection("https://example.org/m", "https://example.org/collection", first="x"),
    SERVICE
    | {"width": 9, "height": 9, "sizes": [{"width": 3, "height": 3}], "tiles": [{"width": 2, "scaleFactors": [1]}]},
]
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["//[", "Range", "Choice"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "type", "value", "items", "en"]), inner)
    ),
    max_leaves=6,
)


@given(st.sampled_from(SEEDS), st.data())
def test_any_damage_gives_a_description_or_a_clear_error(seed, data):
    document = copy.deepcopy(seed)
    for _ in range(3):
        holder = data.draw(st.sampled_from([value for value, _ in walk(document) if value]))
        holder[data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))] = (
            data.draw(anything)
        )
    with suppress(ReadError):
        read = read_document(document, "https://example.org/manifest")
        assert json.dumps(summary(read), ensure_ascii=False, allow_nan=False).encode()
        for found in (page.main_image for page in read.pages) if isinstance(read, BookDescription) else ():
            assert found is None or PageImage.from_json(json.loads(json.dumps(found.to_json()))) == found


ids = st.text("abc%2fF+ /?=&é", min_size=1, max_size=12).map(lambda tail: f"https://example.org/{tail}x")


@given(st.lists(st.tuples(st.text("abcrv12", min_size=1, max_size=5), ids), max_size=6))
def test_both_versions_give_the_same_pages_with_ids_untouched(pages):
    bodies = [(label, image(service=SERVICE | {"id": address})) for label, address in pages]
    for document in (
        manifest(*(canvas(body, label=label) for label, body in bodies)),
        manifest_2(*(canvas_2(body, label=label) for label, body in bodies)),
    ):
        assert [(page.label, page.main_image.service.id) for page in read_document(document).pages] == pages
