"""Exports: as text in pieces, or as files in a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from manuscripts.domain.errors import FrontispieceError
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish.cover_files import export_covers
from manuscripts.publish.csv_export import csv_export
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.iiif.holders_manifests import export_manifests
from manuscripts.publish.iiif.static_files import export_iiif
from manuscripts.publish.json_export import json_export
from manuscripts.publish.labels import export_labels
from manuscripts.publish.picture_dataset import export_pictures
from manuscripts.publish.public_urls import parse_base_url
from manuscripts.publish.scope import Scope
from manuscripts.store.display_crops import missing_crops

FOLDER_FORMATS = "covers", "pictures", "iiif", "manifests", "labels"


@dataclass(frozen=True)
class FolderExport:
    written: int
    unchanged: int
    deleted: int
    left_out: dict[str, str]  # by book id: why


def export_text(library: Workspace, form: str, scope: Scope, name_by: str) -> Iterator[str]:
    if form not in ("json", "csv"):
        raise FrontispieceError(f"An export to a stream is json or csv, not {form!r}.")
    with library.catalogue().reading() as connection:
        if form == "csv":
            yield from csv_export(connection, scope, library.settings["base_url"], name_by)
        else:
            yield from json_export(connection, scope)


def export_files(
    library: Workspace,
    form: str,
    out: Path,
    scope: Scope,
    base_url: str | None,
    side: int,
    aspect: float | None,
    initials: bool,
    name_by: str,
) -> FolderExport:
    if form not in FOLDER_FORMATS:
        raise FrontispieceError(f"An export to a folder is one of {', '.join(FOLDER_FORMATS)}, and not {form!r}.")
    if form == "iiif" and not base_url:  # Not the setting: that is the site's address, and these files live elsewhere.
        raise FrontispieceError("An export of IIIF needs the base URL at which the folder will be served.")
    base_url = base_url and parse_base_url(base_url)
    with library.catalogue().reading() as connection:
        folder = ExportFolder(out, f"{form}-{library.id}")
        if form == "iiif":
            export_iiif(connection, folder, scope, base_url or "", library.settings["site_title"])
        elif form == "manifests":
            export_manifests(connection, folder, scope, base_url)
        elif form == "labels":
            export_labels(connection, folder, scope)
        elif form == "pictures":
            export_pictures(connection, folder, scope, side, base_url or library.settings["base_url"], initials)
        else:
            export_covers(connection, folder, scope, side, aspect, name_by)
    return FolderExport(folder.written, len(folder.current) - folder.written, folder.deleted, folder.left_out)


@reads
def count_missing_crops(connection: Connection) -> int:
    return len(missing_crops(connection))
