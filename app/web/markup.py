"""Template filters. Those for text from manifests keep it harmless."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from markupsafe import Markup, escape

from manuscripts.credentials import masked
from manuscripts.publish.links import holders_manifest, public_url, timestamp
from manuscripts.rights import rights_name
from manuscripts.text import counted, is_markup, page_name, safe_markup, without_markup


def rich_text(value: str) -> Markup:
    if is_markup(value):
        return Markup(safe_markup(value))
    if " " not in value and (link := public_url(value)):
        return Markup('<a href="{0}" rel="noopener noreferrer">{0}</a>').format(link)
    return Markup("<br>").join(map(escape, value.splitlines()))


def time_element(moment: datetime) -> Markup:
    return Markup('<time datetime="{}">{} UTC</time>').format(timestamp(moment), f"{moment.day} {moment:%b %Y, %H:%M}")


FILTERS: dict[str, Callable[..., Any]] = {
    "rich_text": rich_text,
    "plain_text": without_markup,
    "public_url": public_url,
    "holders_manifest": holders_manifest,
    "page_name": page_name,
    "rights_name": rights_name,
    "masked": masked,
    "counted": counted,
    "time": time_element,
}
