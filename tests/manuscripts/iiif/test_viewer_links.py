import base64
import json
from urllib.parse import quote

import pytest

from manuscripts.iiif.viewer_links import manifest_in_link

MANIFEST = "https://example.org/iiif/a%2Fb+c/manifest.json"
CANVAS = {"id": "https://example.org/c1", "type": "Canvas", "partOf": [{"id": MANIFEST, "type": "Manifest"}]}


def content_state(value):
    return base64.urlsafe_b64encode(quote(json.dumps(value), safe="").encode()).decode().rstrip("=")


@pytest.mark.parametrize(
    "tail",
    [
        f"?manifest={MANIFEST}",
        f"?theme=dark&manifest={quote(MANIFEST, safe='')}&canvas=3",
        f"#?c=0&manifest={MANIFEST}",
        f"?iiif-content={MANIFEST}",
        f"?iiif-content={content_state({'id': MANIFEST, 'type': 'Manifest'})}",
        f"?iiif-content={content_state({'type': 'Annotation', 'motivation': ['contentState'], 'target': CANVAS})}",
    ],
)
def test_the_manifest_is_found(tail):
    assert manifest_in_link(f"https://viewer.example.org/{tail}") == MANIFEST


@pytest.mark.parametrize("tail", ["", "?manifest=1234", "?manifest=file:///etc/hostname", "?iiif-content=%%%"])
def test_other_links_are_left_alone(tail):
    assert manifest_in_link(f"https://example.org/api{tail}") == f"https://example.org/api{tail}"


def test_a_link_may_name_an_annotation_that_names_the_manifest(server, cli):
    target = {"id": f"{server.url}/canvas/text", "type": "Canvas", "partOf": [{"id": server.book("text")}]}
    annotation = server.publish("/state", {"type": "Annotation", "motivation": ["contentState"], "target": target})
    cli("ingest", f"{server.url}/viewer?iiif-content={annotation}")
    assert (cli.book()["source"], cli.book()["collections"]) == (f"{server.url}/manifest.json", [])
