"""Finding the manifest that a viewer's link carries."""

import base64
import json
import re
from typing import Any
from urllib.parse import unquote

from manuscripts.iiif.values import first_node, nodes, type_of, web_link


def manifest_in_link(url: str) -> str:
    """The manifest named by `manifest=` or `iiif-content=` in the query or fragment; else `url` itself."""
    for value in re.findall(r"[?&#](?:manifest|manifestUri|manifestId|iiif-content)=([^&#]+)", url):
        # A URL pasted in plainly keeps its own escapes; only an encoded one is decoded.
        if found := web_link(value) or web_link(unquote(value)) or _in_content_state(unquote(value)):
            return found
    return url


def _in_content_state(value: str) -> str | None:
    try:
        text = value if value.startswith("{") else unquote(base64.urlsafe_b64decode(value + "===").decode())
        return web_link(text) or manifest_in_state(json.loads(text))
    except (ValueError, RecursionError):
        return None


def manifest_in_state(state: Any) -> str | None:
    node = first_node(state)
    if inner := node.get("target") or node.get("source"):
        return manifest_in_state(inner)
    if type_of(node) in ("canvas", "range"):
        return web_link(nodes(node.get("partOf")) or node.get("partOf") or node.get("within"))
    return web_link(state)
