"""A page as a canvas: painted with the holder's image where anyone can fetch it, else with the stored one."""

from cropping.boxes import WHOLE, Box
from manuscripts.descriptions import PageImage, Size
from manuscripts.iiif.coordinates import on_canvas, xywh
from manuscripts.kinds import Kind
from manuscripts.publish.addresses import Addresses
from manuscripts.publish.iiif.values import Node, jpeg, label, open_uri, present
from manuscripts.selection.decisions import Decisions
from manuscripts.store.records import Page
from manuscripts.text import page_name

SMALLEST_PICTURE = 0.01  # of the page
UNKNOWN_SIZE = 1000, 1400


def holders_image(page: Page) -> Node | None:
    image = page.image
    if image is None or image.file:
        return None
    if image.service and (service_id := open_uri(image.service.id)):
        service_id, version = service_id.removesuffix("/"), image.service.version or 2
        level = 1 if image.service.level is None else image.service.level
        service = {"id": service_id, "type": "ImageService3", "profile": f"level{level}"}
        if version < 3:
            profile = f"http://iiif.io/api/image/{version}/level{level}.json"
            service = {"@id": service_id, "@type": f"ImageService{version}", "profile": profile}
        whole = f"{service_id}/full/{'max' if version == 3 else 'full'}/0/{'native' if version == 1 else 'default'}.jpg"
        body = jpeg(whole) | {"service": [service]}
    elif address := open_uri(image.url):
        body = {"id": address, "type": "Image"}
    else:
        return None
    if size := page.full_size or image.declared_size:
        body |= {"width": size[0], "height": size[1]}
    rotation = f"{'!' if image.mirrored else ''}{image.rotation}"
    if selector := present(region=image.region, rotation=rotation != "0" and rotation):
        return {"type": "SpecificResource", "source": body, "selector": {"type": "ImageApiSelector", **selector}}
    return body


def _pictures(page: Page, decided: Decisions) -> list[Box]:
    analysis = page.analysis
    if analysis is None or (analysis.kind != Kind.PICTURE and page.id not in decided.redrawn):
        return []
    main = decided.picture_box(page.id, analysis.crop)
    others = [region.box for region in analysis.regions[1:] if region.box.area >= SMALLEST_PICTURE]
    return [main, *(box for box in others if box.intersection(main).area < box.area / 2)]


def _annotation_page(page_id: str, motivation: str, entries: list[tuple[Node, str]]) -> list[Node]:
    items = [
        {"id": f"{page_id}/{number}", "type": "Annotation", "motivation": motivation, "body": body, "target": target}
        for number, (body, target) in enumerate(entries, 1)
    ]
    return [{"id": page_id, "type": "AnnotationPage", "items": items}] if items else []


def canvas(
    page: Page, canvas_id: str, book_id: str, stored_size: Size | None, decided: Decisions, addresses: Addresses
) -> Node:
    image, home = page.image or PageImage(), addresses.page(book_id, page.id)
    unaltered = not (image.region or image.rotation)
    size = page.canvas_size or (unaltered and (page.full_size or image.declared_size)) or stored_size or UNKNOWN_SIZE

    def target(region: tuple[int, ...]) -> str:
        return f"{canvas_id}#xywh={','.join(map(str, region))}"

    body = holders_image(page)
    if stored_size and not body:
        body = jpeg(addresses.page_image(book_id, page.id)) | {"width": stored_size[0], "height": stored_size[1]}
    place = canvas_id if image.placement == WHOLE else target(xywh(image.placement, size))
    pictures = [
        ({"type": "TextualBody", "value": text, "format": "text/plain"}, target(on_canvas(box, image, size)))
        for number, box in enumerate(_pictures(page, decided))
        if (text := (number == 0 and decided.alt_texts.get(page.id)) or "Picture")
    ]
    return {
        "id": canvas_id,
        "type": "Canvas",
        "label": label(page.label or page_name(None, page.index or 0)),
        "width": size[0],
        "height": size[1],
        "items": _annotation_page(f"{home}/painting", "painting", [(body, place)] if body else []),
        **present(annotations=_annotation_page(f"{home}/pictures", "describing", pictures)),
    }
