"""Settings: defaults, then the library's settings.toml, then FRONTISPIECE_* variables, then options."""

import math
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from manuscripts.errors import FrontispieceError

SETTINGS_FILE = "settings.toml"


class NumberRange(click.FloatRange):
    """Click's own range lets "nan" through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail(f"{value} is not a number.", param, ctx) if math.isnan(number) else number


class BaseUrl(click.types.StringParamType):
    name = "url"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        from manuscripts.publish.addresses import parse_base_url

        try:
            return parse_base_url(value)
        except FrontispieceError as error:
            self.fail(str(error), param, ctx)


@dataclass(frozen=True)
class Setting:
    name: str
    default: Any
    type: "click.ParamType[Any]"
    help: str


CONNECTIONS, INTERVAL = click.IntRange(1, 16), NumberRange(0, 3600)
HOST_SETTINGS: dict[str, Any] = {"connections": CONNECTIONS, "interval": INTERVAL, "max_side": click.IntRange(200)}
PACES = ("quick", "balanced", "thorough")
FOLDER = click.Path(file_okay=False, path_type=Path)

SETTINGS = (
    Setting("contact", None, click.STRING, "An e-mail address or URL added to the User-Agent."),
    Setting("allow_hosts", [], click.STRING, "Hosts that documents may lead to although their address is private."),
    Setting("connections", 2, CONNECTIONS, "Connections to one host at a time."),
    Setting("interval", None, INTERVAL, "Seconds between requests to a host; if unset 0.25, or 0 on loopback."),
    Setting("attempts", 5, click.IntRange(1, 12), "Tries for a request that meets a passing fault."),
    Setting("backoff", 0.5, NumberRange(0, 600), "Seconds before the second try; each later wait doubles."),
    Setting("request_seconds", 120, NumberRange(0.1, 3600), "The longest that one request may take in all."),
    Setting("device", "auto", click.STRING, "Where the model runs: auto, cpu, cuda, cuda:1 or mps."),
    Setting("precision", "auto", click.Choice(["auto", "full", "half"]), "Auto is the quickest that the hardware has."),
    Setting("pace", "balanced", click.Choice(PACES), "How many pages get a second look from the accurate network."),
    Setting("map", "unet", click.Choice(["unet", "sam"]), "Whose saliency map scores and crops pages."),
    Setting("model_dir", None, FOLDER, "A folder written by `frontispiece train`, used in place of the shipped model."),
    Setting("trunk_dir", None, FOLDER, "A folder with the trunk's model.safetensors, used in place of the download."),
    Setting("site_title", "Frontispiece", click.STRING, "The name at the top of every page."),
    Setting("base_url", None, BaseUrl(), "The site's public address, with any prefix; or that of a static export."),
    Setting("trusted_proxy", None, click.STRING, "The address of the proxy whose X-Forwarded-For is believed."),
    Setting("hold_for_review", False, click.BOOL, "Keep each new book hidden until its cover is reviewed."),
    Setting("catalogue_url", None, click.STRING, "A PostgreSQL database, used in place of the folder's catalogue."),
    Setting(
        "queue_url", None, click.STRING, "A Redis or PostgreSQL server for the queue; if unset, beside the catalogue."
    ),
)


def load_settings(library: Path, options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    return {setting.name: setting.default for setting in SETTINGS} | configured_settings(library) | given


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
            values[name] = _checked(setting, os.environ[variable], variable)
        elif name in saved:
            value = _checked(setting, saved[name], f"{path}: {name}")
            values[name] = library / value if isinstance(value, Path) else value
    return values


def _converted(kind: "click.ParamType[Any]", value: object, where: str) -> Any:
    try:
        return kind.convert(str(value), None, None)
    except click.BadParameter as error:
        raise FrontispieceError(f"{where}: {error.message}") from error


def _checked(setting: Setting, value: object, where: str) -> Any:
    if isinstance(setting.default, list):
        return [str(item) for item in (value if isinstance(value, list) else str(value).replace(",", " ").split())]
    converted = _converted(setting.type, value, where)
    return converted.expanduser() if isinstance(converted, Path) else converted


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
