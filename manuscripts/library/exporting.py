"""Exports: as text in pieces, or as files in a folder."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from manuscripts.domain.errors import FrontispieceError
from manuscripts.library.workspace import Workspace, reads
from manuscripts.publish.csv_export import csv_export
from manuscripts.publish.export_folder import ExportFolder
from manuscripts.publish.json_export import json_export
from manuscripts.publish.labels import export_labels
from manuscripts.publish.picture_dataset import export_pictures
from manuscripts.publish.public_urls import parse_base_url
from manuscripts.store.display_crops import missing_crops


class FolderExport(NamedTuple):
    written: int
    unchanged: int
    deleted: int


def export_text(library: Workspace, form: str, changed_since: datetime | None) -> Iterator[str]:
    if form not in ("json", "csv"):
        raise FrontispieceError(f"An export to a stream is json or csv, not {form!r}.")
    with library.catalogue().reading() as connection:
        if form == "csv":
            yield from csv_export(connection, library.settings["base_url"], changed_since)
        else:
            yield from json_export(connection, changed_since)


def export_files(
    library: Workspace,
    form: str,
    out: Path,
    base_url: str | None,
    side: int,
    aspect: float | None,
    changed_since: datetime | None,
    initials: bool,
) -> FolderExport:
    from manuscripts.publish import static_files  # iiif-prezi3 is slow to load.

    if form not in ("covers", "iiif", "pictures", "labels"):
        raise FrontispieceError(f"An export to a folder is covers, iiif, pictures or labels, not {form!r}.")
    if form == "iiif" and not base_url:  # Not the setting: that is the site's address, and these files live elsewhere.
        raise FrontispieceError("An export of IIIF needs the base URL at which the folder will be served.")
    with library.catalogue().reading() as connection:
        folder = ExportFolder(out, f"{form}-{library.id}")
        if form == "iiif":
            static_files.export_iiif(connection, folder, parse_base_url(base_url or ""), library.settings["site_title"])
        elif form == "labels":
            export_labels(connection, folder)
        elif form == "pictures":
            site = parse_base_url(base_url) if base_url else library.settings["base_url"]
            export_pictures(connection, folder, side, site, initials)
        else:
            static_files.export_covers(connection, folder, side, aspect, changed_since)
    return FolderExport(folder.written, len(folder.current) - folder.written, folder.deleted)


@reads
def count_missing_crops(connection: Connection) -> int:
    return len(missing_crops(connection))
