"""Tolerant readers for single JSON-LD values. Any of them may be missing, null, a list or the wrong type."""

import html
import math
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from manuscripts.domain.provenance.descriptions import Size
from manuscripts.domain.text import is_markup, storable

Node = dict[str, Any]

LARGEST_DIMENSION = 2**31 - 1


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


def address_of(value: Any, base: str | None) -> str | None:
    """An id as published; only a relative one is resolved against the document's URL."""
    published = id_of(value)
    if published and base and not re.match(r"[a-zA-Z][\w+.-]*:", published):
        try:
            return urljoin(base, published)
        except ValueError:
            return published
    return published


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
        elif text := storable(str(item)).strip():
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
