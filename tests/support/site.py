"""The site without a server, for tests that need no browser."""

import html
import io
import json
import re
import weakref
from html.parser import HTMLParser

from app.web import create_app
from manuscripts import open_library
from tests.support.cli import NAME, PASSWORD


class Screen(HTMLParser):
    """A page as it was shown. Its buttons send what a browser would, however long ago that was."""

    def __init__(self, site, reply):
        super().__init__()
        self.site, self.status, self.url = site, reply.status_code, reply.request.full_path
        self.html, self.words, self.forms, self.buttons, self.inside = reply.text, [], [], [], None
        self.feed(reply.text)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({"action": given.get("action") or self.url, "fields": {}})
        elif tag == "button" and self.forms:
            self.inside = given | {"form": self.forms[-1], "words": ""}
            self.buttons.append(self.inside)
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and ("selected" in given or self.select not in self.forms[-1]["fields"]):
            self.forms[-1]["fields"][self.select] = given["value"]
        elif tag == "textarea":
            self.inside = {"field": given["name"]}
            self.forms[-1]["fields"][given["name"]] = ""
        elif (
            tag == "input"
            and given.get("type") != "file"
            and (given.get("type") not in ("radio", "checkbox") or "checked" in given)
        ):
            self.forms[-1]["fields"][given["name"]] = given.get("value", "")

    def handle_data(self, data):
        self.words.append(data)
        if self.inside and "field" in self.inside:
            self.forms[-1]["fields"][self.inside["field"]] += data
        elif self.inside:
            self.inside["words"] += data

    def handle_endtag(self, tag):
        self.inside = None if tag in ("button", "textarea") else self.inside

    def press(self, words, number=0, **typed):
        """The screen that follows."""
        button = [one for one in self.buttons if one["words"].strip() == words][number]
        fields = button["form"]["fields"] | typed | ({button["name"]: button["value"]} if "name" in button else {})
        address = button.get("formaction") or button["form"]["action"]
        return Screen(self.site, self.site.post(address, data=fields, follow_redirects=True))


def crawl(site, *more):
    """Everything that the public pages and feeds say, by URL."""
    found, waiting = {}, ["/", "/?q=drawn", "/api/collections", *more]
    while waiting:
        if (url := waiting.pop()) not in found:
            reply = site.get(url)
            assert reply.status_code == 200, url
            found[url] = reply.text
            links = re.findall(r'(?:href="|"http://localhost)(/[^"#\\]*)', reply.text)
            dead_ends = r"\.jpg|^/static|^/staff|/(canvas|range/.*|painting.*|\d+/pictures.*)$"
            waiting += [html.unescape(link) for link in links if not re.search(dead_ends, link)]
            waiting += [f"/api{url}"] * bool(
                re.fullmatch(r"/books/\w+(/pages/\d+/similar)?|/pictures(/\d+/similar)?", url)
            )
    return found


class Site:
    def __init__(self, catalogue, **settings):
        library = open_library(catalogue.folder, catalogue_url=catalogue.url, **settings)
        self.app = create_app(library)
        weakref.finalize(self.app, library.close)
        self.client = self.app.test_client()
        self.get, self.post = self.client.get, self.client.post

    def send(self, url, address="127.0.0.1", **fields):
        """Post a form, with the token that a page would have held."""
        token = re.search(r'name="csrf_token" value="(.+?)"', self.get("/staff/sign-in").text)[1]
        return self.post(url, data={"csrf_token": token} | fields, environ_base={"REMOTE_ADDR": address})

    def open(self, url):
        return Screen(self, self.get(url, follow_redirects=True))

    def upload(self, document):
        return self.send("/staff/", manifest=(io.BytesIO(json.dumps(document).encode()), "manifest.json"))

    def sign_in(self, name=NAME):
        assert self.send("/staff/sign-in", name=name, password=PASSWORD).status_code == 303
        return self

    def decide(self, book, action, **fields):
        """The text of the page that follows."""
        reply = self.send(f"/staff/books/{book['id']}/decisions", action=action, back="/staff/log", **fields)
        return self.get(reply.location).text
