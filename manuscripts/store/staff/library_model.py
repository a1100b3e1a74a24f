"""Which model is a library's own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from manuscripts.store.database.catalogue import put
from manuscripts.store.database.schema import preferences

NAMES = ("model_dir", "map", "pace")
NOTHING_CHOSEN: dict[str, dict[str, str]] = {"chosen": {}, "settings": {}}


class LibraryModel:
    """The library keeps the last explicit choice: an option, or a setting that is new or has been changed."""

    def __init__(
        self, connection: Connection, options: Mapping[str, Any], settings: Mapping[str, Any], afresh: bool = False
    ) -> None:
        """`settings` holds only what the environment or the file gives. `afresh` forgets what was chosen before."""
        self.stored = connection.scalar(select(preferences.c.value).filter_by(name="model")) or NOTHING_CHOSEN
        earlier = NOTHING_CHOSEN if afresh else self.stored
        given, configured = _plain(options), _plain(settings)
        changed = {name: value for name, value in configured.items() if earlier["settings"].get(name) != value}
        self.chosen = earlier["chosen"] | changed | given
        self.record = {"chosen": self.chosen, "settings": earlier["settings"] | configured}
        self.is_explicit = afresh or bool(given) or self.chosen != earlier["chosen"]

    @property
    def settings(self) -> dict[str, Any]:
        return {name: Path(value) if name == "model_dir" else value for name, value in self.chosen.items()}

    def remember(self, connection: Connection) -> None:
        if self.record != self.stored:
            put(connection, preferences, name="model", value=self.record)


def _plain(values: Mapping[str, Any]) -> dict[str, str]:
    given = {name: values[name] for name in NAMES if values.get(name) is not None}
    return {name: str(value.resolve() if isinstance(value, Path) else value) for name, value in given.items()}
