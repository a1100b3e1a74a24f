import json

import pytest

from cropping.boxes import Box
from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError
from manuscripts.domain.provenance.descriptions import Service
from manuscripts.iiif.documents import parse_json, read_document
from tests.support.documents import canvas, canvas_2, image, manifest, manifest_2

SERVICE = {"id": "https://example.org/iiif/a%2fb c", "type": "ImageService3", "profile": "level1"}


def only_image(document):
    [page] = read_document(document).pages
    return page.main_image


def test_version_3_service_id_stays_as_published():
    found = only_image(manifest(canvas(image(service=[SERVICE], width=800, height=900))))
    assert found.service == Service("https://example.org/iiif/a%2fb c", 3, 1)
    assert found.declared_size == (800, 900)


def test_shared_canvas_1_with_string_sizes():
    service = {
        "@id": "http://example.org/1/",
        "profile": "http://library.stanford.edu/iiif/image-api/1.1/compliance.html#level2",
    }
    resource = {
        "@id": "http://example.org/1.jpg",
        "@type": "dcterms:Image",
        "service": service,
        "width": "600",
        "height": "800",
    }
    document = manifest_2(canvas_2(resource, size=("1200", "1600"))) | {
        "@context": "http://www.shared-canvas.org/ns/context.json"
    }
    [page] = read_document(document).pages
    assert (page.main_image.service.version, page.main_image.service.level) == (1, 2)
    assert (page.canvas_size, page.main_image.declared_size) == ((1200, 1600), (600, 800))


@pytest.mark.parametrize("size", [(None, 100), (0, 0), ("wide", "tall"), (-5, 9), (1e999, 2), ([], {})])
def test_an_unusable_size_is_no_size(size):
    [page] = read_document(manifest(canvas(image(), size=size))).pages
    assert page.canvas_size is None
    assert page.main_image.url


def test_choice_takes_the_default_or_the_first_image():
    first, second = image("https://example.org/light.jpg"), image("https://example.org/x-ray.jpg")
    assert only_image(manifest(canvas({"type": "Choice", "items": [first, second]}))).url == first["id"]
    assert (
        only_image(manifest_2(canvas_2({"@type": "oa:Choice", "item": [second], "default": first}))).url == first["id"]
    )
    assert (
        only_image(manifest_2(canvas_2({"@type": "oa:Choice", "default": "rdf:nil", "item": second}))).url
        == second["id"]
    )


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ({"type": "ImageApiSelector", "region": "10,20,30,40"}, ("10,20,30,40", False, 0)),
        ({"type": "ImageApiSelector", "rotation": "!270"}, (None, True, 270)),
        ({"type": "FragmentSelector", "value": "xywh=percent:0,0,50,100"}, ("percent:0,0,50,100", False, 0)),
    ],
)
def test_specific_resource(selector, expected):
    found = only_image(manifest(canvas({"type": "SpecificResource", "source": image(), "selector": selector})))
    assert (found.region, found.mirrored, found.rotation) == expected


def test_rotation_by_stylesheet_applies_to_its_own_class():
    sheet = {"value": ".other { transform: rotate(180deg) } .turned { transform: rotate(-90deg); }"}
    body = {"type": "SpecificResource", "source": image(), "styleClass": "turned"}
    assert only_image(manifest(canvas(body, stylesheet=sheet))).rotation == 270


def test_halves_of_one_service_are_different_pages():
    halves = [image(f"{SERVICE['id']}/{x},0,500,700/max/0/default.jpg", service=[SERVICE]) for x in (0, 500)]
    left, right = (page.main_image for page in read_document(manifest(*map(canvas, halves))).pages)
    assert (left.region, right.region) == ("0,0,500,700", "500,0,500,700")
    assert left.key != right.key


def test_of_several_images_the_largest_is_the_page():
    detail, leaf = image("https://example.org/detail.jpg"), image("https://example.org/leaf.jpg")
    targets = ["https://example.org/c#xywh=0,0,100,140", "https://example.org/c#xywh=100,0,900,1400"]
    found = only_image(manifest(canvas(detail, leaf, targets=targets)))
    assert (found.url, found.placement) == (leaf["id"], Box(0.1, 0, 1, 1))


def test_canvases_without_a_painted_image_keep_their_place():
    video = canvas({"id": "https://example.org/film.mp4", "type": "Video"})
    comment = canvas(image(), motivation="commenting")
    pages = read_document(manifest(canvas(), video, comment, canvas(image()))).pages
    assert [bool(page.main_image) for page in pages] == [False, False, False, True]


def test_the_placeholder_of_an_audio_wrapper_is_no_page_image():
    [page] = read_document(manifest_2(canvas_2(image()), mediaSequences=[{"elements": []}])).pages
    assert page.images
    assert page.main_image is None


def test_a_login_service_is_not_taken_for_the_image_service():
    login = {"@id": "https://example.org/login", "profile": "http://iiif.io/api/auth/1/login"}
    book = read_document(manifest(canvas(image(service=[login, SERVICE]))))
    assert book.pages[0].main_image.service.id == SERVICE["id"]
    assert book.access_controlled
    assert read_document(
        manifest(services=[{"id": "https://example.org/p", "type": "AuthProbeService2"}])
    ).access_controlled
    assert not read_document(manifest(canvas(image(service=[SERVICE])))).access_controlled


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ({"en": None, "fr": [None, "Heures"]}, "Heures"),
        ([{"@value": "Heures", "@language": "fr"}, "Hours"], "Heures"),
        ({"@value": None}, None),
        (1455, "1455"),
        ("Ho\x1b[2Jurs\x00\ud800", "Ho[2Jurs"),
    ],
)
def test_labels(label, expected):
    assert read_document(manifest_2(label=label)).label == expected


def test_descriptive_fields_of_version_3():
    about = read_document(
        manifest(
            metadata=[
                {"label": {"de": ["Ort"], "en": ["Place"]}, "value": {"none": ["Paris", "Tours"]}},
                {"label": "Empty"},
            ],
            rights="https://creativecommons.org/licenses/by/4.0/",
            requiredStatement={"label": {"en": ["Credit"]}, "value": {"en": ["A library"]}},
            provider=[{"label": {"en": ["A library"]}, "homepage": [{"id": "https://example.org/"}]}],
            homepage=[{"id": "https://example.org/ms", "label": {"en": ["Record"]}}, {"id": "javascript:alert(1)"}],
            viewingDirection="right-to-left",
        )
    ).about
    assert about.metadata == [{"label": "Place", "value": "Paris\nTours"}]
    assert about.rights == "http://creativecommons.org/licenses/by/4.0/"
    assert about.required_statement == {"label": "Credit", "value": "A library"}
    assert about.providers == [{"label": "A library", "homepage": "https://example.org/", "logo": None}]
    assert about.homepages == [{"label": "Record", "url": "https://example.org/ms"}]
    assert about.viewing_direction == "right-to-left"


def test_prose_in_a_licence_is_metadata_not_rights():
    about = read_document(manifest_2(license="Free for research", attribution=["A library", "A donor"])).about
    assert about.rights is None
    assert about.metadata == [{"label": "Licence", "value": "Free for research"}]
    assert about.required_statement["value"] == "A library\nA donor"


def test_ranges_nest_by_reference_or_in_place_and_may_loop():
    ids = [f"https://example.org/c{number}" for number in range(3)]
    expected = [{"label": "Hours", "depth": 0, "pages": [0]}, {"label": "Lauds", "depth": 1, "pages": [1, 2]}]
    flat = [
        {"@id": "lauds", "label": "Lauds", "canvases": [ids[1], ids[2] + "#xywh=0,0,5,5"], "ranges": ["lauds"]},
        {"@id": "hours", "label": "Hours", "canvases": [ids[0]], "ranges": ["lauds"]},
    ]
    assert (
        read_document(manifest_2(*(canvas_2(image(), id=one) for one in ids), structures=flat)).about.ranges == expected
    )
    lauds = {"type": "Range", "label": "Lauds", "items": [{"id": one, "type": "Canvas"} for one in ids[1:]]}
    nested = [{"type": "Range", "label": "Hours", "items": [{"id": ids[0], "type": "Canvas"}, lauds]}]
    assert (
        read_document(manifest(*(canvas(image(), id=one) for one in ids), structures=nested)).about.ranges == expected
    )


def test_relative_ids_resolve_against_the_document():
    [page] = read_document(manifest(canvas(image("images/1.jpg"))), "https://example.org/ms/manifest.json").pages
    assert page.main_image.url == "https://example.org/ms/images/1.jpg"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_as_editors_save_it(encoding):
    body = json.dumps(manifest(label="Français"), ensure_ascii=False).encode(encoding)
    assert read_document(parse_json(body)).label == "Français"


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        (b"<!doctype html><title>Catalogue</title>", Cause.NOT_IIIF, "web page, not a manifest"),
        (b'{"type": "Manifest", ', Cause.NOT_IIIF, "not valid JSON"),
        (b'{"error": "none"}', Cause.NOT_IIIF, "not a manifest"),
        (b'{"a":' * 150 + b"1" + b"}" * 150, Cause.TOO_LARGE, "nested"),
        (b"[" * 200_000, Cause.TOO_LARGE, "nested"),
    ],
    ids=["web page", "cut short", "other json", "deep", "very deep"],
)
def test_what_is_not_a_manifest_says_why(body, cause, words):
    with pytest.raises(ReadError, match=words) as raised:
        read_document(parse_json(body))
    assert raised.value.cause == cause


def test_too_many_pages_are_refused():
    with pytest.raises(ReadError, match="50,000"):
        read_document(manifest(*[{}] * (limits.PAGES_PER_BOOK + 1)))
