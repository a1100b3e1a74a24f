"""A folder that we export to. A ledger there lists our files, so that only those are ever replaced or deleted."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from manuscripts.domain.errors import FrontispieceError
from manuscripts.domain.provenance.rights import Terms
from manuscripts.publish.embedded_terms import with_terms

OUR_NAMES = re.compile(r"(\w+/)*[\w%-][\w.%-]*\.(jpg|json|csv)")
GROUP = "*"


def _stamp(made_from: object) -> str:
    return sha256(json.dumps(made_from, default=repr).encode()).hexdigest()[:16]


class ExportFolder:
    def __init__(self, folder: Path, name: str) -> None:
        """`name` tells this library's and format's ledger from others in the same folder."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.ledger = folder, folder / f".frontispiece-{name}"
        # A line for each file, with a stamp of what it shows, and for each group. A later line replaces an earlier one.
        lines = self.ledger.read_text("ascii", "replace").splitlines() if self.ledger.exists() else []
        entries = [line.strip().partition(" ") for line in lines]
        self.earlier = {name: stamp for name, _, stamp in entries if OUR_NAMES.fullmatch(name)}
        self.earlier_groups = {name: rest.split() for name, _, rest in entries if name.startswith(GROUP) and rest}
        self.groups: dict[str, str] = {}
        self.current: dict[str, str] = {}
        self.written = self.deleted = 0
        self.left_out: dict[str, str] = {}  # by book id: why
        self._earlier_folders = {name.rpartition("/")[0] for name in self.earlier}

    def holds(self, name: str | None) -> bool:
        """Whether an earlier export wrote this file, or into this folder."""
        return bool(name) and (name in self.earlier or name in self._earlier_folders)

    def put(self, name: str, made_from: object, make: Callable[[], bytes]) -> None:
        """`make` is called only if `made_from` differs from last time."""
        path, stamp = self.folder / name, _stamp(made_from)
        if name not in self.earlier and path.exists():
            raise FrontispieceError(f"{path} was not written by this library's export. Move it, or use another --out.")
        if self.earlier.get(name) != stamp or not path.exists():
            self._note(name)  # first, so that a crash leaves no file of ours unlisted
            self._replace(path, make())
            self._note(f"{name} {stamp}")
            self.written += 1
        self.current[name] = stamp

    def put_group(self, key: str, made_from: object, put_files: Callable[[], object]) -> None:
        """`put_files` is not even called if `made_from` is as last time, and so are the files that it put then."""

        def check(names: Iterable[str], stamps: Mapping[str, str]) -> str:
            return _stamp([made_from, *((name, stamps.get(name)) for name in names)])

        key, count = GROUP + key, len(self.current)
        checked, *names = self.earlier_groups.get(key, [""])
        if names and checked == check(names, self.earlier) and all(map(self._exists, names)):
            self.current |= {name: self.earlier[name] for name in names}
            self.groups[key] = " ".join([checked, *names])
            return
        put_files()
        names = list(islice(reversed(self.current), len(self.current) - count))
        self.groups[key] = " ".join([check(names, self.current), *names])
        self._note(f"{key} {self.groups[key]}")

    def _exists(self, name: str) -> bool:
        return os.access(f"{self.folder}/{name}", os.F_OK)  # A Path would take longer than the look.

    def _note(self, line: str) -> None:
        with self.ledger.open("a") as ledger:
            ledger.write(f"\n{line}")

    def put_image(self, name: str, made_from: object, make: Callable[[], bytes], terms: Terms) -> None:
        self.put(name, (made_from, terms), lambda: with_terms(make(), terms))

    def put_text(self, name: str, text: str) -> None:
        self.put(name, text, text.encode)

    def _replace(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.ledger.with_suffix(".partial")
        partial.write_bytes(content)
        partial.replace(path)

    def finish(self) -> None:
        """Delete what we wrote before and have not put this time."""
        for name in self.earlier.keys() - self.current.keys():
            (self.folder / name).unlink(missing_ok=True)
            self.deleted += 1
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # unless it is empty
                    (self.folder / parent).rmdir()
        lines = (f"{name} {stamp}" for name, stamp in (self.current | self.groups).items())
        self._replace(self.ledger, "\n".join(lines).encode())
