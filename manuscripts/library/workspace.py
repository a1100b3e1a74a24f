"""A library's folder and settings, and what is built from them."""

import logging
import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection

from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.query_model import QueryModel
from manuscripts.domain.errors import StoreError
from manuscripts.domain.provenance.credentials import masked
from manuscripts.library.settings import checked_options, load_settings
from manuscripts.library.upgrade import open_catalogue
from manuscripts.search.index import PictureIndex
from manuscripts.store.database.catalogue import Catalogue

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Workspace:
    def __init__(self, folder: Path, options: Mapping[str, Any]) -> None:
        self.folder, self.options = folder.expanduser(), checked_options(options)
        self.notify: Callable[[str], None] = lambda message: logging.getLogger("manuscripts").warning(masked(message))
        self._catalogue: Catalogue | None = None
        self._query_model: QueryModel | None = None
        self._opening = threading.Lock()
        self.index = PictureIndex()

    @cached_property
    def settings(self) -> dict[str, Any]:
        return load_settings(self.folder, self.options)

    def catalogue(self, create: bool = False) -> Catalogue:
        with self._opening:
            self._catalogue = self._catalogue or open_catalogue(self.folder, create, self.settings["catalogue_url"])
            return self._catalogue

    @property
    def id(self) -> str:
        return self.catalogue().id

    @property
    def location(self) -> str:
        """The folder, or the database without its password."""
        return self.catalogue().database.name

    def check_writable(self) -> None:
        """For a process that goes on. An unwritable catalogue is read as it lies, so later hidings would be missed."""
        if obstacle := self.catalogue().database.obstacle():
            raise StoreError(f"The library cannot be served or worked on: {obstacle}.")

    def model_choice(self, **chosen: Any) -> ModelChoice:
        settings = self.settings | chosen
        return ModelChoice(
            *(settings[name] for name in ("model_dir", "trunk_dir", "device", "map", "pace", "precision"))
        )

    def query_model(self, own_process: bool = False) -> QueryModel:
        """The first call says where it runs."""
        with self._opening:
            self._query_model = self._query_model or QueryModel(self.model_choice(), own_process)
            return self._query_model

    def close(self) -> None:
        with self._opening:
            if self._query_model:
                self._query_model.close()
            if self._catalogue:
                self._catalogue.close()
            self._catalogue = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def reads(
    work: Callable[Concatenate[Connection, Arguments], Result],
) -> Callable[Concatenate[Workspace, Arguments], Result]:
    """Called with a library, it is given a connection on which it sees one consistent state."""

    def in_transaction(library: Workspace, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with library.catalogue().reading() as connection:
            return work(connection, *arguments, **options)

    return in_transaction


def writes(
    work: Callable[Concatenate[Connection, Arguments], Result],
) -> Callable[Concatenate[Workspace, Arguments], Result]:
    """As `reads`, for work that changes the catalogue: all or nothing."""

    def in_transaction(library: Workspace, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with library.catalogue().writing() as connection:
            return work(connection, *arguments, **options)

    return in_transaction
