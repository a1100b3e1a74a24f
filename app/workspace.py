"""What a command works with: the library's folder, its settings, and the objects built from them."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.settings import SETTINGS, configured_settings, load_settings
from manuscripts.errors import StoreError
from saliency.errors import ModelError

if TYPE_CHECKING:
    from manuscripts.analysis.model_files import ModelChoice
    from manuscripts.locks import Locks
    from manuscripts.network.client import Client
    from manuscripts.store.database.library import Library

Command = Callable[..., Any]

MODEL_SETTINGS = ("device", "model_dir", "trunk_dir")
SCORING_SETTINGS = (*MODEL_SETTINGS, "map", "pace", "precision")
NETWORK_SETTINGS = ("contact", "connections", "interval")

library_option = click.option(
    "--library",
    type=click.Path(file_okay=False, path_type=Path),
    help="The library's folder.  [default: $FRONTISPIECE_LIBRARY, else ./library]",
)
allow_host_option = click.option(
    "--allow-host", "allow_host", multiple=True, metavar="HOST", help="Let documents lead to this private host."
)


def hostnames(names: Iterable[str]) -> frozenset[str]:
    """People give a host bare, with a port, or as a URL."""
    from manuscripts.network.addresses import hostname_of

    bracketed = (f"[{name}]" if name.count(":") > 1 and not {"[", "/"} & set(name) else name for name in names)
    return frozenset(hostname_of(name if "://" in name else f"http://{name}") for name in bracketed)


class Workspace:
    def __init__(self, folder: Path, options: dict[str, Any]) -> None:
        self.folder, self.options = folder.expanduser(), options
        self.context = click.get_current_context()

    @cached_property
    def settings(self) -> dict[str, Any]:
        return load_settings(self.folder, self.options)

    def library(self, create: bool = False) -> "Library":
        from manuscripts.store.database.library import Library

        return self.context.with_resource(closing(Library(self.folder, create, self.settings["catalogue_url"])))

    def lasting_library(self) -> "Library":
        """For a process that goes on. An unwritable catalogue is read as it lies, so later hidings would be missed."""
        library = self.library()
        if obstacle := library.database.obstacle():
            raise StoreError(f"The library cannot be served or worked on: {obstacle}.")
        return library

    def model(self, **chosen: Any) -> "ModelChoice":
        from manuscripts.analysis.model_files import ModelChoice

        settings = self.settings | chosen
        return ModelChoice(
            *(settings[name] for name in ("model_dir", "trunk_dir", "device", "map", "pace", "precision"))
        )

    def model_of(self, library: "Library", afresh: bool = False) -> tuple["ModelChoice", bool]:
        """The model that this library uses, and whether the command has chosen it explicitly."""
        from manuscripts.store.staff.library_model import LibraryModel

        with library.reading() as connection:
            own = LibraryModel(connection, self.options, configured_settings(self.folder), afresh)
        model = self.model(**own.settings)
        try:
            model.version()  # One that cannot be used must not be remembered.
        except ModelError as error:
            if own.is_explicit or not model.folder:
                raise
            advice = "Name another with --model-dir, or run `frontispiece rescore --default-model`."
            raise ModelError(f"{error} That is this library's model. {advice}") from error
        with library.writing() as connection:
            own.remember(connection)
        return model, own.is_explicit

    def client(self, notify: Callable[[str], None], locks: "Locks") -> "Client":
        """Closed when the command ends."""
        return self.context.with_resource(closing(self.new_client(notify, locks)))

    def new_client(self, notify: Callable[[str], None], locks: "Locks") -> "Client":
        from manuscripts.network.client import Client
        from manuscripts.network.manners import Manners

        settings = self.settings
        manners = Manners(
            settings["contact"],
            settings["connections"],
            settings["interval"],
            settings["hosts"],
            hostnames(settings["allow_hosts"]),
            settings["attempts"],
            settings["backoff"],
            settings["request_seconds"],
            "allow_host" in self.context.params,
        )
        return Client(manners, locks, notify)


def with_workspace(*names: str) -> Callable[[Command], Command]:
    """Give a command --library and an option for each named setting, and pass it a Workspace in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(library: Path | None, **arguments: Any) -> Any:
            folder = library or click.get_current_context().obj
            return command(Workspace(folder, {name: arguments.pop(name) for name in names}), **arguments)

        decorated: Command = run
        for setting in reversed(SETTINGS):
            if setting.name in names:
                decorated = click.option(f"--{setting.name.replace('_', '-')}", type=setting.type, help=setting.help)(
                    decorated
                )
        return library_option(decorated)

    return decorate
