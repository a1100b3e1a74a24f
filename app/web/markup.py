"""Template filters. Those for text from manifests keep it harmless."""

from base64 import b64encode
from collections.abc import Callable
from datetime import datetime
from typing import Any

from markupsafe import Markup, escape

from manuscripts.domain.clock import timestamp
from manuscripts.domain.provenance.credentials import masked
from manuscripts.domain.provenance.rights import rights_name
from manuscripts.domain.text import counted, is_markup, page_name, safe_markup, without_markup
from manuscripts.library.patrons.books import public_url


def rich_text(value: str) -> Markup:
    if is_markup(value):
        return Markup(safe_markup(value))
    if " " not in value and (link := public_url(value)):
        return Markup('<a href="{0}" rel="noopener noreferrer">{0}</a>').format(link)
    return Markup("<br>").join(map(escape, value.splitlines()))


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


def with_code(message: str) -> Markup:
    """Messages are shared with the terminal, and have commands between backticks."""
    parts = enumerate(message.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if place % 2 else part for place, part in parts)


def time_element(moment: datetime) -> Markup:
    return Markup('<time datetime="{}">{} UTC</time>').format(timestamp(moment), f"{moment.day} {moment:%b %Y, %H:%M}")


FILTERS: dict[str, Callable[..., Any]] = {
    "rich_text": rich_text,
    "plain_text": without_markup,
    "public_url": public_url,
    "page_name": page_name,
    "rights_name": rights_name,
    "zip": zip,
    "masked": masked,
    "counted": counted,
    "data_url": data_url,
    "with_code": with_code,
    "timestamp": timestamp,
    "time": time_element,
}
