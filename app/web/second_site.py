"""A copy of the site in another process, for the requests whose cost grows with a book or with the library."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, current_app, request

from manuscripts.domain.errors import Busy
from manuscripts.domain.side_process import side_process
from manuscripts.library.api import Library

Recipe = tuple[Callable[[Library], Flask], Path, tuple[tuple[str, Any], ...]]


@cache
def _site(recipe: Recipe) -> Flask:
    create_app, folder, options = recipe
    return create_app(Library(folder, dict(options)))


def _start(recipe: Recipe) -> None:
    _site(recipe)


def _answer(recipe: Recipe, environ: dict[str, str]) -> tuple[bytes, int, list[tuple[str, str]]]:
    with _site(recipe).request_context(environ):
        response = current_app.full_dispatch_request()
        return response.get_data(), response.status_code, list(response.headers)


class SecondSite:
    """For one request at a time, without a body."""

    def __init__(self, create_app: Callable[[Library], Flask], library: Library) -> None:
        self.recipe, self.process = (create_app, library.folder, tuple(library.options.items())), side_process()
        self.process.submit(_start, self.recipe)

    def answer(self) -> Response:
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        try:
            return Response(*self.process.submit(_answer, self.recipe, environ).result())
        except BrokenExecutor as error:  # It was killed.
            self.process = side_process()
            raise Busy("That was interrupted. Please try again in a moment.") from error


def answer_apart() -> Response | None:
    """None if this site has no second one, or is that."""
    second: SecondSite | None = current_app.extensions.get("second site")
    return second.answer() if second else None
