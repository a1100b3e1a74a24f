"""Walking from the operator's sources down to their books, through nested, paged and cyclic collections."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from manuscripts.domain import limits
from manuscripts.domain.errors import Cause, ReadError, contained
from manuscripts.domain.provenance.descriptions import BookDescription
from manuscripts.domain.provenance.facts import FOR_MEMBERS
from manuscripts.domain.provenance.references import Reference
from manuscripts.ingest.host_queues import HostQueues, Urgency
from manuscripts.ingest.page_fetcher import LOCAL, queue_name
from manuscripts.sources.naming import named_by_operator
from manuscripts.sources.reader import Contents, SourceReader

# Paging by nesting goes thousands deep. Below this depth a collection counts as part of its parent.
COLLECTION_DEPTH = 8

Location = str | Path


class Findings(Protocol):
    """Called from the queues' threads."""

    def found_book(self, reference: Reference, book: BookDescription) -> None: ...

    def found_collection(self, reference: Reference, label: str, summary: str | None) -> int: ...

    def read_well(self, reference: Reference, contents: Contents) -> None: ...

    def failed(self, source: str, error: ReadError, reference: Reference | None) -> None: ...


class Discovery:
    def __init__(self, reader: SourceReader, queues: HostQueues, findings: Findings) -> None:
        self.reader, self.queues, self.findings = reader, queues, findings
        self.references: dict[Location, Reference] = {}
        self.members: dict[Location, list[Location]] = {}
        self.within: defaultdict[Location, set[int]] = defaultdict(set)
        self.read: set[Location] = set()
        self.collections: dict[Location, int] = {}
        self.met_again: set[Location] = set()
        self.lock = threading.Lock()

    def start(self, sources: Iterable[str], named_hosts: frozenset[str]) -> None:
        references = []
        for source in sources:
            try:
                references.append(named_by_operator(source))
            except ReadError as error:
                self.findings.failed(source, error, None)
        trusted = named_hosts.union(*(reference.trusted for reference in references))
        for reference in references:
            self.visit(replace(reference, trusted=trusted), top_level=True)

    def visit(self, reference: Reference, top_level: bool = False) -> None:
        location = reference.location
        with self.lock:
            self.within[location].update(reference.collections)
            if earlier := self.references.get(location):
                self.met_again.add(location)
                self.references[location] = replace(earlier, facts={**earlier.facts, **reference.facts})
                return
            self.references[location] = replace(reference, in_full=None)
            count = len(self.references)
        if count <= limits.DOCUMENTS_PER_RUN:
            queue_key = LOCAL if isinstance(location, Path) else queue_name(location)
            self.queues.submit(queue_key, Urgency.SOURCE, partial(self._read, reference, top_level))
        elif count == limits.DOCUMENTS_PER_RUN + 1:
            message = f"one ingest reads at most {limits.DOCUMENTS_PER_RUN:,} sources; ingest smaller collections"
            self.findings.failed(reference.source, ReadError(Cause.TOO_LARGE, message), None)

    def late_facts(self) -> Iterator[Reference]:
        """A source is read once. When the walk is over, this gives what the other ways to it add."""
        touched, unsettled = set(self.met_again), list(self.met_again)
        while unsettled:
            parent = unsettled.pop()
            for member in self.members.get(parent, ()):
                if not self.within[parent] <= self.within[member]:
                    self.within[member] |= self.within[parent]
                    touched.add(member)
                    unsettled.append(member)
        for location in touched:
            yield replace(self.references[location], collections=tuple(self.within[location]))

    def below(self, location: Location) -> set[Location]:
        """All that it leads to."""
        found: set[Location] = set()
        waiting = [location]
        while waiting:
            new = set(self.members.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return found

    def _read(self, reference: Reference, top_level: bool) -> None:
        try:
            with contained():
                contents = self.reader.read(reference, top_level)
        except ReadError as error:
            self.findings.failed(reference.source, error, reference)
            return
        self.findings.read_well(reference, contents)
        self.read.add(reference.location)
        for where, fault in contents.faults:
            self.findings.failed(where, fault, None)
        if contents.book:
            self.findings.found_book(reference, contents.book)
        if top_level and not (contents.book or contents.members or contents.faults):
            self.reader.client.notify(f"{reference.source}: the collection lists no books.")
        if not contents.book and contents.collection_label and (unused := reference.facts.keys() - set(FOR_MEMBERS)):
            self.reader.client.notify(f"{reference.source} is a collection, so its row's {min(unused)} was not used.")
        within = reference.collections
        if contents.collection_label and not reference.continues and len(within) < COLLECTION_DEPTH:
            within = (*within, self.findings.found_collection(reference, contents.collection_label, contents.summary))
            self.collections[reference.location] = within[-1]
        if contents.members:
            self.members[reference.location] = [member.location for member in contents.members]
        for member in contents.members:
            self.visit(replace(member, collections=within))
