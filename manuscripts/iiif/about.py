"""A manifest's descriptive fields."""

import re
from typing import Any

from manuscripts.descriptions import About, PageDescription
from manuscripts.iiif.values import (
    Node,
    as_lines,
    best_text,
    first_node,
    first_text,
    id_of,
    listed,
    nodes,
    strings,
    type_of,
    web_link,
)
from manuscripts.text import storable

RIGHTS_URI = re.compile(r"https?://((?:www\.)?(?:creativecommons|rightsstatements)\.org/\S+)")


def read_about(manifest: Node, sequence: Node, pages: list[PageDescription]) -> About:
    metadata = [
        {"label": best_text(entry.get("label")) or "", "value": value}
        for entry in nodes(manifest.get("metadata"))
        if (value := best_text(entry.get("value")))
    ]
    # Libraries put any link, and even prose, where a rights URI belongs.
    licences = [
        text
        for entry in listed(manifest.get("rights") or manifest.get("license"))
        if (text := id_of(entry) or best_text(entry))
    ]
    rights = next((f"http://{match[1]}" for text in licences if (match := RIGHTS_URI.fullmatch(text))), None)
    metadata += [{"label": "Licence", "value": text} for text in licences if not RIGHTS_URI.fullmatch(text)]
    directions = strings(sequence.get("viewingDirection")) + strings(manifest.get("viewingDirection"))
    return About(
        summary=best_text(manifest.get("summary") or manifest.get("description")),
        metadata=metadata,
        required_statement=_required_statement(manifest),
        rights=rights,
        providers=_providers(manifest),
        homepages=[
            {"label": best_text(first_node(entry).get("label")), "url": url}
            for entry in listed(manifest.get("homepage") or manifest.get("related"))
            if (url := web_link(entry))
        ],
        ranges=_ranges(nodes(manifest.get("structures")), pages),
        viewing_direction=storable(next(filter(None, directions), "left-to-right")),
    )


def _required_statement(manifest: Node) -> dict[str, str] | None:
    stated = listed(manifest.get("requiredStatement"))
    values = [best_text(entry.get("value") if isinstance(entry, dict) else entry) for entry in stated]
    value = as_lines([value for value in values if value]) or best_text(manifest.get("attribution"))
    return {"label": best_text(first_node(stated).get("label")) or "Attribution", "value": value} if value else None


def _providers(manifest: Node) -> list[dict[str, str | None]]:
    agents = nodes(manifest.get("provider")) or ([{"logo": manifest["logo"]}] if manifest.get("logo") else [])
    return [
        {
            "label": best_text(agent.get("label")),
            "homepage": web_link(agent.get("homepage")),
            "logo": web_link(agent.get("logo")),
        }
        for agent in agents
    ]


def _ranges(structures: list[Node], pages: list[PageDescription]) -> list[dict[str, Any]]:
    """The table of contents, flat and in order: each range's label, depth and page indexes."""
    index_of = {page.canvas_id: index for index, page in reversed(list(enumerate(pages))) if page.canvas_id}
    # Version 2 lists every range at the top and nests by reference; version 3 nests in place.
    by_id = {range_id: node for node in structures if (range_id := id_of(node))}
    children = {id_of(entry) for node in structures for entry in _entries(node)} - {None}
    roots_first = sorted(structures, key=lambda node: id_of(node) in children)
    stack = [(node, 0) for node in reversed(roots_first)]
    contents, seen = [], set()
    while stack:
        node, depth = stack.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        indexes, parts = [], []
        for entry in _entries(node):
            inline = first_node(entry)
            address = id_of(inline.get("source") or inline.get("full") or entry) or ""
            if type_of(inline) == "range" or address in by_id:
                parts.append(inline if _entries(inline) else by_id.get(address, inline))
            elif (index := index_of.get(address, index_of.get(address.partition("#")[0]))) is not None:
                indexes.append(index)
        contents.append({"label": first_text(node.get("label")), "depth": depth, "pages": indexes})
        stack += [(part, depth + 1) for part in reversed(parts)]
    return contents


def _entries(node: Node) -> list[Any]:
    return listed(node.get("items") or node.get("members")) or listed(node.get("canvases")) + listed(node.get("ranges"))
