"""Labels that a model gave to the shipped weights' corpus."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path

from manuscripts.lab.training.corpus import Entry

LABELS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def is_title_page(entry: Entry) -> bool | None:
    book, file = entry.path.parent.name, entry.path.name
    if entry.title_page or file in LABELS["title_pages"].get(book, ()):
        return True
    unknown = any(fnmatch(book, pattern) for pattern in LABELS["titles_unknown"])
    return None if unknown and file not in LABELS["other_pages"].get(book, ()) else False


def possible_types(entry: Entry) -> list[str] | None:
    return next((types for pattern, types in LABELS["types"].items() if fnmatch(entry.path.parent.name, pattern)), None)


def is_striking(entry: Entry) -> bool | None:
    book, file = entry.path.parent.name, entry.path.name
    if file in LABELS["striking"].get(book, ()):
        return True
    return False if file in LABELS["not_striking"].get(book, ()) else None
