"""Whatever sources and curators do, in any order: nothing hidden shows, no book doubles, and no choice is stale."""

import os
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from manuscripts.curation.shown import curated_pages
from manuscripts.domain.decisions import Decisions, standing
from manuscripts.library.upgrade import open_catalogue
from manuscripts.selection.outcome import outcome_of
from manuscripts.selection.taste.steering import Taste
from manuscripts.store.books import each_book, progress_of
from manuscripts.store.pages import pages_of, working_image
from manuscripts.store.selections import stored_selection
from manuscripts.store.shelf.listing import book_ids
from manuscripts.store.staff.decisions import all_decisions, decisions_on
from tests.support.cli import Cli
from tests.support.leaves import linked_leaves, number_of, public_leaves, publish
from tests.support.server import Server
from tests.support.site import Site

WORKS, PLACES = st.sampled_from([0, 0, 0, 1]), st.integers(0, 9)
CHANGES = st.sampled_from(["insert", "drop", "swap", "retitle", "photograph again", "move the images"])
THEN = st.sampled_from(["ingest", "upload", None])


@dataclass
class Work:
    """A book as its holder has it."""

    name: str
    by_position: bool
    leaves: list
    unused: count
    photographs: dict = field(default_factory=dict)
    edition: int = 0
    image_server: int = 0
    home: int = 0
    url_is_known: bool = False
    lost_no_scan: bool = True
    changes_unread: int = 0
    # What curators last said of each leaf (None for the whole book): (decision number, leaves, hidden).
    wishes: list = field(default_factory=list)

    @property
    def path(self):
        return f"/{self.name}/{self.home}"

    @property
    def hidden(self):
        latest = {leaf: hidden for _, leaves, hidden in self.wishes for leaf in leaves}
        return {leaf for leaf, hidden in latest.items() if hidden}


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cleanup = ExitStack()
        self.cli = Cli(Path(self.cleanup.enter_context(tempfile.TemporaryDirectory())))
        self.server = self.cleanup.enter_context(closing(Server()))
        self.cli.settings('allow_hosts = ["127.0.0.1"]\nattempts = 1')
        self.cli.add_account()
        self.library = self.cleanup.enter_context(closing(open_catalogue(self.cli.library)))
        self.site, self.librarian = Site(self.library), Site(self.library).sign_in()

    def teardown(self):
        self.cleanup.close()

    def publish(self, work):
        """The two works share an id, as manifests from one template do."""
        described = {"id": f"{self.server.url}/template/{work.home}", "label": f"{work.name} {work.edition}"}
        described["metadata"] = [{"label": "Shelfmark", "value": work.name}]
        prefix = f"{work.name}{work.image_server}"
        url = publish(self.server, work.leaves, work.path, work.by_position, prefix, work.photographs, **described)
        for place, canvas in enumerate(self.server.documents[work.path]["items"]):
            canvas["id"] = f"{self.server.url}{work.path}/canvas/{place}"
        return url

    def stored(self, work):
        with self.library.reading() as connection:
            return [book for book in each_book(connection, book_ids(connection)) if book.label.startswith(work.name)]

    def leaves_in(self, book):
        """The pages that have an image, with the leaf that each shows."""
        with self.library.reading() as connection:
            images = [(page, working_image(connection, page.id)) for page in pages_of(connection, book.id)]
        return [(page, number_of(image)) for page, image in images if image]

    def decide(self, work, *command, leaves=(), hidden=False):
        """A refusal is as good an answer as any: it must only leave the library sound."""
        said = self.cli(*command, exits=None).stdout
        numbers = [int(line.split()[1].rstrip(":")) for line in said.splitlines() if line.startswith("Decision ")]
        work.wishes += [(number, leaves, hidden) for number in numbers]

    @initialize(by_position=st.booleans(), hide=PLACES, change=CHANGES, then=THEN)
    def begin(self, by_position, hide, change, then):
        self.works = [
            Work("A", by_position, [1, 2, 3, 4, 5], count(6)),
            Work("B", not by_position, [101, 102, 103], count(104)),
        ]
        self.ingest(0)
        self.decide_on_a_page(0, "hide", hide)
        self.change_the_source(0, change, None, then)

    @rule(which=WORKS, change=CHANGES, place=st.none() | PLACES, then=THEN)
    def change_the_source(self, which, change, place, then):
        """Without a `place`, it happens at a hidden leaf."""
        work = self.works[which]
        if work.changes_unread and not work.url_is_known:  # Changed in every respect, a book cannot be known again.
            return
        leaves = work.leaves
        at = (
            next((n for n, leaf in enumerate(leaves) if leaf in work.hidden), 0)
            if place is None
            else place % len(leaves)
        )
        if change == "insert":
            leaves.insert(at, next(work.unused))
        elif change == "drop" and len(leaves) > 3:
            del leaves[at]
        elif change == "swap":
            leaves[at], leaves[at - 1] = leaves[at - 1], leaves[at]
        elif change == "photograph again":
            work.photographs[leaves[at]] = work.photographs.get(leaves[at], 0) + 1
        work.lost_no_scan &= change not in ("drop", "photograph again") and then == "ingest"
        work.edition += change == "retitle"
        work.image_server += change == "move the images"
        work.changes_unread += 1
        self.publish(work)
        if then:
            getattr(self, then)(which)

    @rule(which=WORKS)
    def ingest(self, which):
        work = self.works[which]
        self.cli("ingest", self.publish(work))
        work.url_is_known, work.changes_unread = True, 0
        [book] = self.stored(work)
        assert book.label == f"{work.name} {work.edition}"
        if work.lost_no_scan and not book.hidden:  # Nothing is withheld without a reason.
            assert public_leaves(self.site, book.id) == [leaf for leaf in work.leaves if leaf not in work.hidden]

    @rule(which=WORKS)
    def upload(self, which):
        work = self.works[which]
        if work.changes_unread <= 1:
            self.publish(work)
            assert self.librarian.upload(self.server.documents[work.path]).status_code == 303
            work.changes_unread = 0

    @rule()
    def finish_what_is_queued(self):
        self.cli("retry", exits=None)

    @rule(which=WORKS, by_position=st.booleans())
    def relink(self, which, by_position):
        work = self.works[which]
        for book in self.stored(work):
            work.home, work.image_server, work.by_position = work.home + 1, work.image_server + 1, by_position
            self.cli("relink", book.id, self.publish(work))
            work.url_is_known, work.changes_unread = True, 0

    @rule(which=WORKS, add_again=st.sampled_from(["ingest", "upload", None]))
    def remove(self, which, add_again):
        work = self.works[which]
        for book in self.stored(work):
            self.cli("remove", book.id, "--yes")
            work.lost_no_scan &= bool(add_again == "ingest")
            work.wishes = [(None, work.hidden, True)]
        if add_again:
            getattr(self, add_again)(which)

    @rule(which=WORKS, command=st.sampled_from(["hide", "hide", "release", "pin", "exclude", "reorder"]), place=PLACES)
    def decide_on_a_page(self, which, command, place):
        work = self.works[which]
        for book in self.stored(work):
            if pages := self.leaves_in(book):
                page, leaf = pages[place % len(pages)]
                wish = {"leaves": [leaf], "hidden": command == "hide"} if command in ("hide", "release") else {}
                others = [(page.index + 1) % len(pages) + 1] * (command == "reorder")
                self.decide(work, command, book.id, page.index + 1, *others, **wish)

    @rule(which=WORKS, command=st.sampled_from(["hide", "reject", "pin"]), place=PLACES)
    def decide_on_a_picture(self, which, command, place):
        work = self.works[which]
        for book in self.stored(work):
            leaves = {page.index + 1: leaf for page, leaf in self.leaves_in(book)}
            if pictures := self.cli.json("pictures", book.id):
                picture = pictures[place % len(pictures)]
                wish = {"leaves": [leaves[picture["page"]]], "hidden": True} if command == "hide" else {}
                self.decide(work, command, book.id, f"picture:{picture['id']}", **wish)
                work.lost_no_scan &= command != "hide"

    @rule(which=WORKS, command=st.sampled_from(["hide", "release", "release", "unpin"]))
    def decide_on_the_book(self, which, command):
        work = self.works[which]
        for book in self.stored(work):
            self.decide(work, command, book.id, leaves=[None] * (command != "unpin"), hidden=command == "hide")

    @rule(which=WORKS, place=PLACES)
    def move_a_page_later(self, which, place):
        for book in self.stored(self.works[which]):
            screen = self.librarian.open(f"/staff/books/{book.id}")
            if buttons := sum(button["words"] == "Later" for button in screen.buttons):
                screen.press("Later", place % buttons)

    @rule(which=WORKS, place=PLACES)
    def undo(self, which, place):
        wishes = self.works[which].wishes
        if undoable := [wish for wish in wishes if wish[0]]:
            wishes.remove(wish := undoable[place % len(undoable)])
            self.cli("undo", wish[0])

    @rule(options=st.sampled_from([("-k", 1), ("-k", 3), ("--variety", 0), ("--undo",), ("--undo",)]))
    def rank(self, options):
        self.cli("rank", *options, exits=None)

    @invariant()
    def no_hidden_leaf_is_reachable(self):
        for work in self.works:
            for book in self.stored(work):
                shown = public_leaves(self.site, book.id)
                assert shown is None or None not in work.hidden
                if not work.changes_unread and self.is_checked(book):
                    shown = (shown or []) + linked_leaves(self.site, self.server, book.id)
                assert not work.hidden.intersection(shown or ())
                for picture in self.site.get(f"/api/pictures?book={book.id}").json.get("pictures", ()):
                    assert number_of(self.site.get(picture["image_url"]).data) not in work.hidden
                cover = self.site.get(f"/books/{book.id}/thumbnail.jpg")
                assert cover.status_code == 404 or number_of(cover.data) not in work.hidden

    def is_checked(self, book):
        """Until a routine check is made, a source that swapped two images without a sign cannot be caught."""
        return all(page.recheck != "routine" for page, _ in self.leaves_in(book))

    @invariant()
    def no_book_is_doubled_or_merged(self):
        for work in self.works:
            assert len(books := self.stored(work)) <= 1
            assert all((leaf > 100) == (work.name == "B") for book in books for _, leaf in self.leaves_in(book))

    @invariant()
    def the_selection_is_a_fresh_one(self):
        with self.library.reading() as connection:
            for book in each_book(connection, book_ids(connection)):
                decided = Decisions(
                    standing(all_decisions(connection, book.id)), decisions_on(connection, book.id).hidden
                )
                pages = list(curated_pages(connection, book.id, decided).values())
                progress = progress_of(connection, book.id, public=True)
                fresh = outcome_of(pages, Taste(book.options, {}), decided, progress, book.about.terms, {})
                assert stored_selection(connection, book.id) == fresh.chosen


def test_any_history_keeps_the_promises(stand_in, catalogue_url):
    examples = int(os.environ.get("TEST_HISTORIES", "25"))
    chosen = settings(max_examples=examples, stateful_step_count=20, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(History, settings=chosen)
