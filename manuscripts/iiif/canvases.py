"""Finding the images painted on a canvas, in Shared Canvas 1 and Presentation 2 and 3."""

import re
from dataclasses import replace
from typing import Any

from cropping.boxes import WHOLE
from manuscripts.domain.provenance.descriptions import PageDescription, PageImage, Size
from manuscripts.domain.provenance.rights import Terms
from manuscripts.iiif.coordinates import region_box
from manuscripts.iiif.image_info import read_service
from manuscripts.iiif.terms import read_terms
from manuscripts.iiif.values import (
    Node,
    behavior_of,
    declares_login,
    first_node,
    first_text,
    id_of,
    listed,
    nodes,
    size_of,
    strings,
    type_of,
    words,
)

CANVAS_BEHAVIORS = ("non-paged", "facing-pages")
IMAGE_SUFFIX = re.compile(r"\.(jpe?g|png|tiff?|jp2|webp|gif)$", re.IGNORECASE)


def read_canvas(canvas: Node, placeholder: bool, sequence_terms: Terms) -> PageDescription:
    size = size_of(canvas)
    pages = nodes(canvas.get("items") or canvas.get("content"))
    annotations = nodes(canvas.get("images")) + [
        annotation for page in pages for annotation in ([page] if "body" in page else nodes(page.get("items")))
    ]
    images, alternatives, terms = [], {}, read_terms(canvas)
    for annotation in filter(_paints, annotations):
        for body in listed(annotation.get("resource") or annotation.get("body")):
            if found := _image(body, annotation):
                image, its_terms = found
                images.append(replace(image, placement=region_box(_target_region(annotation), size) if size else WHOLE))
                terms |= read_terms(annotation) | its_terms
                alternatives[images[-1]] = _alternatives(first_node(body), annotation, its_terms)
    label, behavior = first_text(canvas.get("label")), tuple(behavior_of(canvas, CANVAS_BEHAVIORS))
    page = PageDescription(
        label, tuple(images), id_of(canvas), size, placeholder, terms.within(sequence_terms), behavior
    )
    return replace(page, alternatives=alternatives[page.main_image]) if page.main_image else page


def _options(choice: Node) -> list[Any]:
    return [option for key in ("default", "item", "items") for option in listed(choice.get(key))]


def _alternatives(body: Node, annotation: Node, terms: Terms) -> tuple[tuple[str, PageImage], ...]:
    """The rest of a Choice, such as an X-ray. One on other terms is left out, since a canvas states only one set."""
    options = _options(body) if type_of(body) == "choice" else []
    found = [(first_text(first_node(option).get("label")) or "", _image(option, annotation)) for option in options]
    return tuple(
        (label, image[0]) for label, image in [one for one in found if one[1]][1:] if image and image[1] == terms
    )


def _paints(annotation: Node) -> bool:
    motivations = list(filter(None, words(annotation.get("motivation"))))
    return not motivations or any(motivation.endswith("painting") for motivation in motivations)


def _fragment(address: str | None) -> str | None:
    match = re.search(r"(?:^|[#&])xywh=([^&]+)", address or "")
    return match[1] if match else None


def _selected_region(resource: Node) -> str | None:
    for selector in nodes(resource.get("selector")):
        for region in (*strings(selector.get("region")), *map(_fragment, strings(selector.get("value")))):
            if region and region != "full":
                return region
    return None


def _target_region(annotation: Node) -> str | None:
    target = annotation.get("on") or annotation.get("target")
    return _selected_region(first_node(target)) or _fragment(id_of(target))


def _rotation(resource: Node, annotation: Node) -> tuple[bool, int]:
    """Mirroring and quarter turns, from an Image API selector or from the resource's CSS class."""
    stated = [str(selector["rotation"]) for selector in nodes(resource.get("selector")) if selector.get("rotation")]
    sheet = first_node(annotation.get("stylesheet"))
    classes = " ".join(strings(resource.get("style") or resource.get("styleClass"))).split()
    for rule in "".join(strings(sheet.get("chars") or sheet.get("value"))).split("}"):
        selector, _, declarations = rule.partition("{")
        if selector.strip().removeprefix(".") in classes:
            stated += re.findall(r"rotate\((-?[\d.]{1,12})deg\)", declarations)
    match = re.match(r"(!?)(-?\d{1,4})", stated[0]) if stated else None
    return (bool(match[1]), round(int(match[2]) / 90) % 4 * 90) if match else (False, 0)


def _image(body: Any, annotation: Node) -> tuple[PageImage, Terms] | None:
    resource = body if isinstance(body, dict) else {"id": body}
    kind = type_of(resource)
    if kind == "choice":
        return next(filter(None, (_image(option, annotation) for option in _options(resource))), None)
    if kind == "specificresource":
        source = _image(resource.get("full") or resource.get("source"), annotation)
        mirrored, rotation = _rotation(resource, annotation)
        region = _selected_region(resource)
        if source is None:
            return None
        image = replace(source[0], region=region or source[0].region)
        image = replace(image, mirrored=mirrored, rotation=rotation) if mirrored or rotation else image
        return image, read_terms(resource) | source[1]
    url, service = id_of(resource), read_service(resource)
    media_type = next(iter(words(resource.get("format"))), "")
    looks_like_image = service or media_type.startswith("image/") or IMAGE_SUFFIX.search((url or "").partition("#")[0])
    if not (url or service) or not (kind in ("image", "stillimage") or (not kind and looks_like_image)):
        return None
    region, mirrored, rotation = _asked_for_in(url, service.id if service else None)
    image = PageImage(
        url,
        service,
        declared_size=_declared_size(resource, sideways=bool(rotation % 180)),
        region=_fragment(url) or region,
        mirrored=mirrored,
        rotation=rotation,
        needs_login=declares_login(resource),
        media_type=media_type if not service and re.fullmatch(r"image/[a-z0-9.+-]+", media_type) else None,
    )
    return image, read_terms(resource) | read_terms(first_node(resource.get("service")))


def _declared_size(resource: Node, sideways: bool) -> Size | None:
    """As the service holds it."""
    own = size_of(resource)
    own = (own[1], own[0]) if own and sideways else own
    return next(filter(None, (*map(size_of, nodes(resource.get("service"))), own)), None)


def _asked_for_in(url: str | None, service_id: str | None) -> tuple[str | None, bool, int]:
    """The region, mirroring and turn in an image's own URL, which may split an opening or set a page upright."""
    prefix = f"{service_id.rstrip('/')}/" if service_id else None
    request = url.removeprefix(prefix) if url and prefix and url.startswith(prefix) else ""
    match = re.fullmatch(r"(?:((?:pct:)?[\d.]+(?:,[\d.]+){3})|[a-z]+)/[^/]+/(!?)(0|90|180|270)/[^/]+", request)
    return (match[1], bool(match[2]), int(match[3])) if match else (None, False, 0)
