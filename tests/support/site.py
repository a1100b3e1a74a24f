"""The site without a server, for tests that need no browser."""

import re

from app.settings import load_settings
from app.web import create_app
from tests.support.cli import NAME, PASSWORD


class Site:
    def __init__(self, library, **settings):
        self.app = create_app(library, load_settings(library.folder, settings))
        self.client = self.app.test_client()
        self.get, self.post = self.client.get, self.client.post

    def send(self, url, address="127.0.0.1", **fields):
        """Post a form, with the token that a page would have held."""
        token = re.search(r'name="csrf_token" value="(.+?)"', self.get("/staff/sign-in").text)[1]
        return self.post(url, data={"csrf_token": token} | fields, environ_base={"REMOTE_ADDR": address})

    def sign_in(self):
        assert self.send("/staff/sign-in", name=NAME, password=PASSWORD).status_code == 303
        return self

    def decide(self, book, action, **fields):
        """The text of the page that follows."""
        reply = self.send(f"/staff/books/{book['id']}/decisions", action=action, back="/staff/log", **fields)
        return self.get(reply.location).text
