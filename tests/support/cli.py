"""Running the command as its users do."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

from click.testing import CliRunner

from app.cli import main

NAME, PASSWORD = "curator", "a password for tests"


class Cli:
    def __init__(self, library):
        self.library = library

    def __call__(self, *arguments, exits=0, input=None):
        result = CliRunner().invoke(main, self._arguments(arguments), input=input, catch_exceptions=False)
        assert result.exit_code in ((0, 1) if exits is None else (exits,)), result.output
        return result

    def _arguments(self, arguments):
        return ["--library", str(self.library), *map(str, arguments)]

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def books(self):
        """Without the time of their last change, so that two states of a book can be compared."""
        return [book | {"changed_at": None} for book in json.loads(self("export", "--format", "json").stdout)["books"]]

    def book(self):
        [book] = self.books()
        return book

    def add_account(self, name=NAME):
        self("add-account", name, "--password-stdin", input=PASSWORD)

    def idle(self):
        return not self.json("status")["queued_jobs"]

    def settings(self, text):
        self.library.mkdir(exist_ok=True)
        (self.library / "settings.toml").write_text(text)

    @contextmanager
    def process(self, *arguments, **options):
        command = [sys.executable, "-m", "app", *self._arguments(arguments)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self, *arguments):
        with self.process("serve", "--port", 0, *arguments) as process:
            yield next(word for word in process.stdout.readline().split() if word.startswith("http://")).rstrip("/")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def chosen_labels(book):
    return [book["pages"][index]["label"] for index in book["representative"]]


def causes(book):
    return [page["failure"] and page["failure"]["cause"] for page in book["pages"]]
