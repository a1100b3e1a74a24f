"""A manifest's descriptive fields."""

from collections import defaultdict
from typing import Any

from manuscripts.domain.provenance.descriptions import About, PageDescription
from manuscripts.iiif.terms import read_terms
from manuscripts.iiif.values import (
    Node,
    behavior_of,
    best_text,
    first_node,
    first_text,
    id_of,
    listed,
    nodes,
    tagged_texts,
    type_of,
    web_link,
    words,
)

DIRECTIONS = ("left-to-right", "right-to-left", "top-to-bottom", "bottom-to-top")
LAYOUTS = ("paged", "continuous", "individuals", "unordered")


def read_about(manifest: Node, sequence: Node, pages: list[PageDescription]) -> About:
    metadata = [
        {"label": best_text(entry.get("label")) or "", "value": value}
        for entry in nodes(manifest.get("metadata"))
        if (value := best_text(entry.get("value")))
    ]
    terms, heading = read_terms(manifest), best_text(first_node(manifest.get("requiredStatement")).get("label"))
    directions = words(sequence.get("viewingDirection")) + words(manifest.get("viewingDirection"))
    return About(
        summary=best_text(manifest.get("summary") or manifest.get("description")),
        metadata=metadata + [{"label": "Licence", "value": text} for text in terms.licences],
        required_statement={"label": heading or "Attribution", "value": terms.credits[0]} if terms.credits else None,
        rights=terms.rights,
        providers=_providers(manifest),
        homepages=[
            {"label": best_text(first_node(entry).get("label")), "url": url}
            for entry in listed(manifest.get("homepage") or manifest.get("related"))
            if (url := web_link(entry))
        ],
        ranges=_ranges(nodes(manifest.get("structures")), pages),
        viewing_direction=next((one for one in directions if one in DIRECTIONS), DIRECTIONS[0]),
        behavior=(behavior_of(sequence, LAYOUTS) or behavior_of(manifest, LAYOUTS))[:1],
        renderings=[
            {"label": best_text(node.get("label")), "url": url, "format": next(iter(words(node.get("format"))), None)}
            for entry in listed(manifest.get("rendering")) + listed(sequence.get("rendering"))
            for node in [first_node(entry)]
            if (url := web_link(entry))
        ],
    )


def texts_in_every_language(manifest: Node) -> tuple[str, ...]:
    described = [manifest.get(name) for name in ("summary", "description", "attribution")]
    described += [
        entry.get("value") for name in ("metadata", "requiredStatement") for entry in nodes(manifest.get(name))
    ]
    described += [agent.get("label") for agent in nodes(manifest.get("provider"))]
    return tuple(text for _, text in tagged_texts(described))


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
    within = defaultdict(list)  # Older manifests have each range name its parent instead.
    for node in structures:
        if (parent := id_of(node.get("within"))) in by_id and id_of(node) not in children:
            within[parent].append(node)
    named_parents = {id(node) for parts in within.values() for node in parts}
    roots_first = sorted(structures, key=lambda node: id_of(node) in children or id(node) in named_parents)
    stack = [(node, 0, True) for node in reversed(roots_first)]
    contents, seen = [], set()
    while stack:
        node, depth, shown = stack.pop()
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
        parts += within.get(id_of(node) or "", [])
        if shown := shown and "no-nav" not in words(node.get("behavior") or node.get("viewingHint")):
            contents.append({"label": first_text(node.get("label")), "depth": depth, "pages": indexes})
        stack += [(part, depth + 1, shown) for part in reversed(parts)]
    return contents


def _entries(node: Node) -> list[Any]:
    return listed(node.get("items") or node.get("members")) or listed(node.get("canvases")) + listed(node.get("ranges"))
