"""Settings: defaults, then the library's settings.toml, then FRONTISPIECE_* variables, then options."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema

from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.limits import MOST_PHRASES, QUERY_CHARACTERS
from manuscripts.domain.selection import COVERS, LEARNED, MOST_CHOSEN, phrases_in
from manuscripts.domain.text import storable
from manuscripts.publish.public_urls import parse_base_url
from manuscripts.selection.scoring import METHODS

SETTINGS_FILE = "settings.toml"


@dataclass(frozen=True)
class ValueType:
    name: str  # as help shows it
    parse: Callable[[Any], Any]


def _validated(name: str, schema: core_schema.CoreSchema) -> ValueType:
    def parse(value: object) -> Any:
        try:
            return SchemaValidator(schema).validate_python(str(value))
        except ValidationError as error:
            raise FrontispieceError(f"{value} will not do. {error.errors()[0]['msg']}.") from error

    return ValueType(name, parse)


def whole_number(least: int, most: int | None = None) -> ValueType:
    return _validated("INTEGER", core_schema.int_schema(ge=least, le=most))


def number(least: float, most: float) -> ValueType:
    return _validated("NUMBER", core_schema.float_schema(ge=least, le=most, allow_inf_nan=False))


def one_of(*words: str) -> ValueType:
    return _validated(f"[{'|'.join(words)}]", core_schema.literal_schema(list(words)))


def _words(value: object) -> list[str]:
    return list(map(str, value)) if isinstance(value, list | tuple) else str(value).replace(",", " ").split()


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    type: ValueType
    help: str


TEXT, WORDS, URL = (
    ValueType("TEXT", str),
    ValueType("WORDS", _words),
    ValueType("URL", lambda value: parse_base_url(str(value))),
)
FOLDER = ValueType("DIRECTORY", lambda value: Path(str(value)).expanduser())
FILE = ValueType("FILE", FOLDER.parse)
COLOUR = _validated("#RRGGBB", core_schema.str_schema(pattern="^#([0-9a-fA-F]{3}){1,2}$"))
RECORD_URL = _validated("URL", core_schema.str_schema(pattern=r"^https?://\S*\{record_id\}\S*$"))
BOOLEAN = _validated("BOOLEAN", core_schema.bool_schema())
CONNECTIONS, INTERVAL = whole_number(1, 16), number(0, 3600)
HOST_SETTINGS = {"connections": CONNECTIONS, "interval": INTERVAL, "max_side": whole_number(200)}
PACES = ("balanced", "thorough")
MODEL_SETTINGS = ("device", "model_dir", "trunk_dir")
SCORING_SETTINGS = (*MODEL_SETTINGS, "map", "pace", "precision")
NETWORK_SETTINGS = ("contact", "connections", "interval")
SETTINGS = (
    Setting("contact", None, TEXT, "An e-mail address or URL added to the User-Agent."),
    Setting("allow_hosts", [], WORDS, "Hosts that documents may lead to although their address is private."),
    Setting("connections", 2, CONNECTIONS, "Connections to one host at a time."),
    Setting("interval", None, INTERVAL, "Seconds between requests to a host; if unset 0.25, or 0 on loopback."),
    Setting("attempts", 5, whole_number(1, 12), "Tries for a request that meets a passing fault."),
    Setting("backoff", 0.5, number(0, 600), "Seconds before the second try; each later wait doubles."),
    Setting("request_seconds", 120, number(0.1, 3600), "The longest that one request may take in all."),
    Setting("device", "auto", TEXT, "Where the model runs: auto, cpu, cuda, cuda:1 or mps."),
    Setting("precision", "auto", one_of("auto", "full", "half"), "Auto is the quickest that the hardware has."),
    Setting("pace", "balanced", one_of(*PACES), "Balanced lets a small network settle plain pages; thorough does not."),
    Setting("map", "unet", one_of("unet", "sam"), "Whose saliency map scores and crops pages."),
    Setting("model_dir", None, FOLDER, "A folder written by `frontispiece train`, used in place of the shipped model."),
    Setting("trunk_dir", None, FOLDER, "A folder with the public models, used in place of the downloads."),
    Setting("site_title", "Frontispiece", TEXT, "The name at the top of every page."),
    Setting("site_logo", None, FILE, "A PNG, JPEG, WebP or SVG file, shown beside that name."),
    Setting("accent_colour", None, COLOUR, "That of links and buttons; it is made as dark or light as text needs."),
    Setting("about_page", None, FILE, "A Markdown file, shown as the site's About page."),
    Setting("record_url", None, RECORD_URL, "The address of a catalogue record, with {record_id} in it."),
    Setting("base_url", None, URL, "The site's public address, with any prefix; or that of a static export."),
    Setting("trusted_proxy", None, TEXT, "The address of the proxy whose X-Forwarded-For is believed."),
    Setting("hold_for_review", False, BOOLEAN, "Keep each new book hidden until its cover is reviewed."),
    Setting("catalogue_url", None, TEXT, "A PostgreSQL database, used in place of the folder's catalogue."),
    Setting("queue_url", None, TEXT, "A Redis or PostgreSQL server for the queue; if unset, beside the catalogue."),
)


def checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given."""
    types = {setting.name: setting.type for setting in SETTINGS}
    if unknown := options.keys() - types.keys():
        raise FrontispieceError(f"There is no setting called {min(unknown)!r}.")
    return {name: _converted(types[name], value, name) for name, value in options.items() if value is not None}


def load_settings(library: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    return {setting.name: setting.default for setting in SETTINGS} | configured_settings(library) | dict(options)


def configured_settings(library: Path) -> dict[str, Any]:
    """Those that the environment or the file gives."""
    path = library / SETTINGS_FILE
    try:
        saved = tomllib.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise FrontispieceError(f"{path} cannot be read as UTF-8 TOML: {error}") from error
    if unknown := saved.keys() - {"hosts", *(setting.name for setting in SETTINGS)}:
        raise FrontispieceError(f"{path}: there is no setting called {min(unknown)!r}.")
    values: dict[str, Any] = {"hosts": _hosts(saved.get("hosts", {}), path)}
    for setting in SETTINGS:
        name, variable = setting.name, f"FRONTISPIECE_{setting.name.upper()}"
        if os.environ.get(variable):
            values[name] = _converted(setting.type, os.environ[variable], variable)
        elif name in saved:
            value = _converted(setting.type, saved[name], f"{path}: {name}")
            values[name] = library / value if isinstance(value, Path) else value
    return values


def _converted(kind: ValueType, value: object, where: str) -> Any:
    try:
        return kind.parse(value)
    except FrontispieceError as error:
        raise FrontispieceError(f"{where}: {error}") from error


def _hosts(tables: Any, path: Path) -> dict[str, dict[str, Any]]:
    if not isinstance(tables, dict) or not all(
        isinstance(table, dict) and table.keys() <= HOST_SETTINGS.keys() for table in tables.values()
    ):
        raise FrontispieceError(f'{path}: a table such as [hosts."iiif.example.org"] takes {", ".join(HOST_SETTINGS)}.')
    return {
        host.lower(): {
            key: _converted(HOST_SETTINGS[key], value, f"{path}: {host}: {key}") for key, value in table.items()
        }
        for host, table in tables.items()
    }


def _phrases(value: object) -> str:
    phrases = phrases_in(storable(", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)))
    if len(phrases) > MOST_PHRASES or any(len(phrase) > QUERY_CHARACTERS for phrase in phrases):
        raise FrontispieceError(
            f"Give at most {MOST_PHRASES} phrases of {QUERY_CHARACTERS} characters, between commas."
        )
    return ", ".join(phrases)


OPTION_TYPES = {
    "count": whole_number(1, MOST_CHOSEN),
    "variety": number(0, 1),
    "method": one_of(*METHODS, LEARNED),
    "cover": one_of(*COVERS),
    "prefer": ValueType("WORDS", _phrases),
    "avoid": ValueType("WORDS", _phrases),
}
COVER_NAMES = one_of("id", "record-id", "shelfmark")
