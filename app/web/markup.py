"""Template filters that keep text from manifests harmless."""

from collections.abc import Callable
from typing import Any

import nh3
from markupsafe import Markup, escape

from manuscripts.publish.links import public_url
from manuscripts.text import counted, is_markup, without_markup

# IIIF's list, less `img`: a page makes no request to a third party.
TAGS = {"a", "b", "br", "i", "p", "small", "span", "sub", "sup"}


def rich_text(value: str) -> Markup:
    if is_markup(value):
        return Markup(
            nh3.clean(value, tags=TAGS, attributes={"a": {"href"}}, url_schemes={"http", "https"}, url_relative="deny")
        )
    if " " not in value and (link := public_url(value)):
        return Markup('<a href="{0}" rel="noopener noreferrer">{0}</a>').format(link)
    return Markup("<br>").join(map(escape, value.splitlines()))


def page_name(label: str | None, index: int) -> str:
    """A label such as "f. 12r" speaks for itself; a bare number or a dash does not."""
    text = (label or "").strip(" -")
    if not text or text.upper() == "NP":
        return f"Page {index + 1}"
    return f"Page {text.lstrip('0') or 0}" if text.isdecimal() else text


FILTERS: dict[str, Callable[..., Any]] = {
    "rich_text": rich_text,
    "plain_text": without_markup,
    "public_url": public_url,
    "page_name": page_name,
    "counted": counted,
}
