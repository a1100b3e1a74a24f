"""Builders for small IIIF documents."""


def image(url="https://example.org/page.jpg", **more):
    return {"id": url, "type": "Image", **more}


def canvas(*bodies, label="1r", size=(1000, 1400), id="https://example.org/canvas/1", targets=None, **more):
    annotations = [
        {"type": "Annotation", "motivation": "painting", "body": body, "target": target, **more}
        for body, target in zip(bodies, targets or [id] * len(bodies), strict=True)
    ]
    head = {"id": id, "type": "Canvas", "label": {"none": [label]}, "width": size[0], "height": size[1]}
    return head | {"items": [{"type": "AnnotationPage", "items": annotations}]}


def manifest(*canvases, label="A book", **more):
    return {"type": "Manifest", "label": {"en": [label]}, "items": list(canvases), **more}


def canvas_2(resource, label="1r", id="https://example.org/canvas/1", size=(1000, 1400), **more):
    annotation = {"@type": "oa:Annotation", "motivation": "sc:painting", "resource": resource, "on": id, **more}
    return {
        "@id": id,
        "@type": "sc:Canvas",
        "label": label,
        "width": size[0],
        "height": size[1],
        "images": [annotation],
    }


def manifest_2(*canvases, label="A book", **more):
    return {"@type": "sc:Manifest", "label": label, "sequences": [{"canvases": list(canvases)}], **more}


def collection(*urls, label="A collection", **more):
    items = [{"id": url, "type": "Collection" if "collection" in url else "Manifest"} for url in urls]
    return {"type": "Collection", "label": {"en": [label]}, "items": items, **more}
