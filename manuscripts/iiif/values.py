"""Tolerant readers for single JSON-LD values. Any of them may be missing, null, a list or the wrong type."""

import html
import math
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from html.entities import html5
from typing import Any
from urllib.parse import urljoin

from manuscripts.domain.provenance.descriptions import Size
from manuscripts.domain.text import is_markup, storable

Node = dict[str, Any]

LARGEST_DIMENSION = 2**31 - 1
LINKS = frozenset(
    {"id", "@id", "on", "target", "resource", "body", "service", "full", "source", "default", "item", "items"}
    | {"canvases", "ranges", "members", "within", "manifests", "collections", "first", "next", "logo", "rendering"}
)
ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")


def listed(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


def nodes(value: Any) -> list[Node]:
    return [item for item in listed(value) if isinstance(item, dict)]


def first_node(value: Any) -> Node:
    return next(iter(nodes(value)), {})


def strings(value: Any) -> list[str]:
    return [item for item in listed(value) if isinstance(item, str)]


def words(value: Any) -> list[str]:
    """The values of an enumeration, which libraries write in any letter case."""
    return [word.strip().lower() for word in strings(value)]


def id_of(value: Any) -> str | None:
    for item in listed(value):
        for candidate in (item.get("@id"), item.get("id")) if isinstance(item, dict) else (item,):
            if isinstance(candidate, str) and candidate.strip():
                return storable(candidate.strip())
    return None


def _absolute(address: Any, base: str) -> Any:
    if isinstance(address, list):
        return [_absolute(one, base) for one in address]
    if isinstance(address, str) and address.strip() and not re.match(r"\s*[a-zA-Z_][\w+.-]*:", address):
        with suppress(ValueError):
            return urljoin(base, address.strip())
    return address


def resolve_addresses(document: Node, base: str) -> None:
    """In place. Only a relative id is touched: the others must be sent as they were published."""
    for node in nodes([one for one, _ in walk(document)]):
        node |= {key: _absolute(node[key], base) for key in LINKS.intersection(node)}


def type_of(node: Node) -> str:
    """Lower case, without its prefix: "sc:Manifest" is "manifest"."""
    return next(
        (name.rpartition(":")[2].strip().lower() for name in strings(node.get("@type") or node.get("type"))), ""
    )


def dimension(value: Any) -> int | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return round(number) if math.isfinite(number) and 1 <= number <= LARGEST_DIMENSION else None


def size_of(node: Node) -> Size | None:
    width, height = dimension(node.get("width")), dimension(node.get("height"))
    return (width, height) if width and height else None


def _unescaped(text: str) -> str:
    """Some repositories escape plain text as HTML. What was escaped never becomes markup."""
    if "&" not in text or is_markup(text):
        return text
    plain = ENTITY.sub(
        lambda entity: html5.get(entity[0][1:]) or (html.unescape(entity[0]) if "#" in entity[0] else entity[0]), text
    )
    return f"<span>{html.escape(plain, quote=False)}</span>" if is_markup(plain) else plain


def behavior_of(node: Node, allowed: Collection[str]) -> list[str]:
    return list(dict.fromkeys(one for one in words(node.get("behavior") or node.get("viewingHint")) if one in allowed))


def tagged_texts(value: Any, language: str = "none") -> Iterator[tuple[str, str]]:
    """Language and text of each value of a version 2 or 3 language property, in the document's order."""
    for item in listed(value):
        if isinstance(item, dict) and ("@value" in item or "value" in item):
            tag = next(iter(strings(item.get("@language") or item.get("language"))), language)
            yield from tagged_texts(item.get("@value", item.get("value")), tag)
        elif isinstance(item, dict):
            for tag, texts in item.items():
                if tag not in ("@language", "@type"):
                    yield from tagged_texts(texts, "none" if tag.startswith("@") else tag)
        elif isinstance(item, list):
            yield from tagged_texts(item, language)
        elif text := storable(_unescaped(str(item))).strip():
            yield language.lower().partition("-")[0], text


def first_text(value: Any) -> str | None:
    return next((text for _, text in tagged_texts(value)), None)


def best_text(value: Any) -> str | None:
    """Every value in the best language, a line each: English, else untagged, else the first one given."""
    texts = list(tagged_texts(value))
    languages = [language for language, _ in texts]
    best = next((language for language in ("en", "none", *languages) if language in languages), None)
    return as_lines([text for language, text in texts if language == best])


def as_lines(texts: list[str]) -> str | None:
    if any(map(is_markup, texts)):
        return "<br>".join(text if is_markup(text) else html.escape(text) for text in texts)
    return "\n".join(texts) or None


def web_link(value: Any) -> str | None:
    link = id_of(value)
    return link if link and re.fullmatch(r"https?://\S+", link, re.I) else None


def walk(root: Any) -> Iterator[tuple[Node | list[Any], int]]:
    """Every object and list below `root` with its depth, without recursion."""
    stack = [(root, 1)]
    while stack:
        value, depth = stack.pop()
        yield value, depth
        children = value.values() if isinstance(value, dict) else value
        stack += [(child, depth + 1) for child in children if isinstance(child, dict | list)]


def declares_login(root: Node) -> bool:
    """Whether a service of IIIF's authentication API, of any version, appears below `root`."""
    return any(
        re.fullmatch(r"auth\w+service\d", type_of(node))
        or any("iiif.io/api/auth/" in profile for profile in words(node.get("profile")))
        or str(node.get("accessHint", "open")).lower() != "open"
        for node, _ in walk(root)
        if isinstance(node, dict)
    )
