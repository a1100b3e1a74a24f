"""What a manifest, a canvas, an image or an info.json says of its rights and credit."""

from manuscripts.domain.provenance.rights import Terms, is_only_a_rights_link, rights_in
from manuscripts.iiif.values import Node, as_lines, best_text, id_of, listed

PROPERTIES = frozenset({"rights", "license", "requiredStatement", "attribution"})


def read_terms(node: Node) -> Terms:
    if PROPERTIES.isdisjoint(node):
        return Terms()
    # Libraries put any link, and even prose, where a rights URI belongs.
    given = listed(node.get("rights") or node.get("license"))
    licences = [text for entry in given if (text := id_of(entry) or best_text(entry))]
    stated = listed(node.get("requiredStatement"))
    values = [best_text(entry.get("value") if isinstance(entry, dict) else entry) for entry in stated]
    credit = as_lines([value for value in values if value]) or best_text(node.get("attribution"))
    others = tuple(text for text in licences if not is_only_a_rights_link(text))
    return Terms(rights_in(licences), others, (credit,) if credit else ())
