"""What every view needs: the library, and the request's own addresses and numbers."""

import re
from collections.abc import Sequence
from typing import Any

from flask import abort, current_app, request, url_for
from werkzeug.routing import IntegerConverter

from manuscripts.library.api import Library

KEPT_ARGUMENTS: tuple[str, ...] = (
    "q",
    "collection",
    "has",
    "rights",
    "sort",
    "state",
    "changed_since",
    "book",
    "type",
    "subject",
    "book_words",
    "other_books",
    "record_id",
    "shelfmark",
    "manifest",
)


class NumberConverter(IntegerConverter):
    regex = r"[0-9]{1,9}"  # A longer one would overflow the database's integers.


def current_library() -> Library:
    library: Library = current_app.extensions["library"]
    return library


def base_url() -> str:
    return url_for("shelf.shelf", _external=True)


def as_number(text: str, name: str) -> int:
    return int(text) if re.fullmatch(NumberConverter.regex, text) else abort(400, f"“{name}” must be a whole number.")


def number_argument(name: str) -> int | None:
    return as_number(text, name) if (text := request.values.get(name)) else None


def one_of_argument(name: str, choices: Sequence[str]) -> str | None:
    value = request.args.get(name) or None
    return value if value in (None, *choices) else abort(400, f"“{name}” is one of: {', '.join(choices)}.")


def page_number() -> int:
    number = number_argument("page")
    return 1 if number is None else number or abort(404, "The pages of a list count from 1.")


def this_url(**changes: Any) -> str:
    """The current address with some arguments changed, or dropped by None."""
    kept: dict[str, Any] = {name: request.args[name] for name in KEPT_ARGUMENTS if request.args.get(name)}
    return url_for(request.endpoint or "shelf.shelf", **(kept | (request.view_args or {}) | changes))
