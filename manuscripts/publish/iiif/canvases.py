"""A page as a canvas: painted with the holder's image where anyone can fetch it, else with the stored one."""

from collections.abc import Sequence

from cropping.boxes import WHOLE
from manuscripts.domain.books import Book
from manuscripts.domain.pages import Page
from manuscripts.domain.pictures import Picture
from manuscripts.domain.provenance.descriptions import CanvasExtras, PageImage, Service, Size, SizeLimits
from manuscripts.iiif.coordinates import on_canvas, xywh
from manuscripts.iiif.image_requests import largest_url
from manuscripts.publish.iiif.values import Node, jpeg, label, present, rich_value, terms_properties, uri
from manuscripts.publish.public_urls import PublicUrls

UNKNOWN_SIZE = 1000, 1400


def holders_image(page: Page) -> Node | None:
    known = page.canvas_size if any(page.size_limits) else None
    return _body(page.image, page.full_size, known, page.size_limits) if page.image else None


def _body(image: PageImage, measured: Size | None, guess: Size | None, limits: SizeLimits) -> Node | None:
    if image.file or image.private:
        return None
    size = measured or image.declared_size
    if image.service and (service_id := uri(image.service.id)):
        service_id, version = service_id.removesuffix("/"), image.service.version or 2
        level = 1 if image.service.level is None else image.service.level
        service = {"id": service_id, "type": "ImageService3", "profile": f"level{level}"}
        if version < 3:
            profile = f"http://iiif.io/api/image/{version}/level{level}.json"
            service = {"@id": service_id, "@type": f"ImageService{version}", "profile": profile}
        whole, largest = largest_url(Service(service_id, version, level, image.service.format), size or guess, limits)
        body = jpeg(whole) | {"service": [service]}
        body |= {"format": f"image/{image.service.format}"} if image.service.format != "jpg" else {}
        size = size if image.region else size and largest  # A region is in the full image's pixels.
    elif address := uri(image.url):
        body = {"id": address, "type": "Image", **present(format=image.media_type)}
    else:
        return None
    if size:
        body |= {"width": size[0], "height": size[1]}
    rotation = f"{'!' if image.mirrored else ''}{image.rotation}"
    if selector := present(region=image.region, rotation=rotation != "0" and rotation):
        return {"type": "SpecificResource", "source": body, "selector": {"type": "ImageApiSelector", **selector}}
    return body


def _annotation_page(page_id: str, motivation: str, entries: dict[int, tuple[Node, str]]) -> list[Node]:
    items = [
        {"id": f"{page_id}/{number}", "type": "Annotation", "motivation": motivation, "body": body, "target": target}
        for number, (body, target) in entries.items()
    ]
    return [{"id": page_id, "type": "AnnotationPage", "items": items}] if items else []


def canvas(
    page: Page,
    canvas_id: str,
    book: Book,
    stored_size: Size | None,
    pictures: Sequence[Picture],
    alt_text: str | None,
    urls: PublicUrls,
) -> Node:
    image, home = page.image or PageImage(), urls.page(book.id, page.id)
    unaltered = not (image.region or image.rotation)
    size = page.canvas_size or (unaltered and (page.full_size or image.declared_size)) or stored_size or UNKNOWN_SIZE

    def target(region: tuple[int, ...]) -> str:
        return f"{canvas_id}#xywh={','.join(map(str, region))}"

    body = holders_image(page)
    if stored_size and not body:
        body = jpeg(urls.page_image(book.id, page.id)) | {"width": stored_size[0], "height": stored_size[1]}
    # A canvas's other images are never compared with what is hidden, so none is shown while anything is.
    extras = CanvasExtras(page.extras.behavior) if book.hides_pages else page.extras
    options = [
        option | present(label=name and label(name))
        for name, other in extras.alternatives
        if (option := _body(other, None, None, page.size_limits))
    ]
    under, over = (
        [(_body(one, None, None, page.size_limits), one) for one in some] for some in (extras.under, extras.over)
    )
    painted = [*under, ({"type": "Choice", "items": [body, *options]} if body and options else body, image), *over]
    paintings = {
        number: (found, canvas_id if one.placement == WHOLE else target(xywh(one.placement, size)))
        for number, (found, one) in enumerate(painted, 1)
        if found
    }
    annotations = {
        picture.id: (
            {"type": "TextualBody", "value": picture.alt_text or picture.type.capitalize(), "format": "text/plain"},
            target(on_canvas(picture.box, image, size)),
        )
        for picture in pictures
    }
    return {
        "id": canvas_id,
        "type": "Canvas",
        "label": label(page.label or page.name),
        **present(summary=alt_text and rich_value(alt_text), behavior=list(extras.behavior)),
        "width": size[0],
        "height": size[1],
        **(terms_properties(book.terms_of(page), book.about) if page.own_terms else {}),
        "items": _annotation_page(f"{home}/painting", "painting", paintings),
        **present(annotations=_annotation_page(f"{home}/pictures", "describing", annotations)),
    }
