"""Options that commands share, and the library that they lead to."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from app.terminal import notify
from manuscripts import FrontispieceError, open_library
from manuscripts.library.settings import SETTINGS, ValueType

Command = Callable[..., Any]

library_option = click.option(
    "--library",
    type=click.Path(file_okay=False, path_type=Path),
    help="The library's folder.  [default: $FRONTISPIECE_LIBRARY, else ./library]",
)
allow_host_option = click.option(
    "--allow-host", "allow_host", multiple=True, metavar="HOST", help="Let documents lead to this private host."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")


def typed_option(*names: str, kind: ValueType, help: str) -> Callable[[Command], Command]:
    def parse(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
        try:
            return None if text is None else kind.parse(text)
        except FrontispieceError as error:
            raise click.BadParameter(str(error)) from error

    return click.option(*names, metavar=kind.name, callback=parse, help=help)


def with_library(*names: str) -> Callable[[Command], Command]:
    """Give a command --library and an option for each named setting, and pass it the library in their place."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(library: Path | None, **arguments: Any) -> Any:
            folder = library or click.get_current_context().obj
            with open_library(folder, **{name: arguments.pop(name) for name in names}) as opened:
                opened.notify = notify
                return command(opened, **arguments)

        decorated: Command = run
        for setting in reversed(SETTINGS):
            if setting.name in names:
                flag = f"--{setting.name.replace('_', '-')}"
                decorated = typed_option(flag, kind=setting.type, help=setting.help)(decorated)
        return library_option(decorated)

    return decorate
