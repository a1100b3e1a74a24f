"""Every picture is a record, made from the stored regions. Decisions on a page's crop go to its main picture."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_table("pictures")
    op.drop_table("sketches")
    _pictures()
    _analyses()
    _pace()
    _derived_tables()
    with op.batch_alter_table("crops") as crops:
        crops.drop_constraint("pk_crops", type_="primary")
        crops.create_primary_key("pk_crops", ["page_id", "box"])
    op.execute("ALTER TABLE rank_steps RENAME COLUMN run TO ranking")


def _owner(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE")


def _area(box: list[float]) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def _records(page_id: int, regions: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Those that format 1 annotated: the main region, and the others that are neither specks nor mostly inside it."""
    main = regions[0]["box"]
    for rank, region in enumerate(regions):
        box = region["box"]
        shared = _area([*map(max, box[:2], main[:2]), *map(min, box[2:], main[2:])])
        if not rank or (_area(box) >= 0.01 and shared < _area(box) / 2):
            found = {"box": ",".join(f"{edge:.4f}" for edge in box), "score": region["score"], "rank": rank}
            yield found | {"page_id": page_id, "type": "picture", "origin": "found"}


def _with_regions() -> Iterator[Sequence[Any]]:
    query = "SELECT page_id, regions, parts FROM analyses WHERE regions != '[]' AND page_id > :last"
    last = 0
    while rows := op.get_bind().execute(sa.text(f"{query} ORDER BY page_id LIMIT 5000"), {"last": last}).all():
        yield rows
        last = rows[-1].page_id


def _pictures() -> None:
    pictures = op.create_table(
        "pictures",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("page_id", sa.Integer, nullable=False, index=True),
        sa.Column("box", sa.String(40), nullable=False),
        sa.Column("score", sa.Float, nullable=False),
        sa.Column("type", sa.String(16), nullable=False),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("origin", sa.String(16), nullable=False),
        sa.Column("embedded_by", sa.String(32)),
        sa.Column("embedding", sa.LargeBinary),
        _owner("pictures", "page_id", "pages"),
        sqlite_autoincrement=True,
    )
    for rows in _with_regions():
        op.bulk_insert(pictures, [one for row in rows for one in _records(row.page_id, json.loads(row.regions))])
    # Until it is scored again, a picture is compared by its page's embedding.
    op.execute(
        "UPDATE pictures SET (embedded_by, embedding) ="
        " (SELECT model_version, embedding FROM analyses WHERE analyses.page_id = pictures.page_id)"
    )
    op.execute(
        "ALTER TABLE decisions ADD COLUMN picture_id INTEGER"
        " CONSTRAINT fk_decisions_picture_id REFERENCES pictures (id)"
    )
    op.create_index("ix_decisions_picture_id", "decisions", ["picture_id"])
    op.execute(
        "UPDATE decisions SET picture_id = (SELECT pictures.id FROM pictures JOIN analyses USING (page_id)"
        " WHERE page_id = decisions.page_id AND rank = 0 AND kind = 'picture') WHERE action IN ('redraw', 'alt text')"
    )


def _with_merit(parts: dict[str, float]) -> str:
    """By format 1's formulas, so that each book keeps its choice of pages."""
    likely = parts["picture"] * parts["contrast"]
    size, shape = min(1, parts["area"] / 0.8) ** 0.25, min(1, parts["squareness"] / 0.5) ** 0.3
    merit = likely * size * shape * (0.5 + 0.3 * parts["colour"] + 0.2 * parts["tone"])
    return json.dumps(parts | {"merit": merit, "certainty": likely * min(1, parts["area"] / 0.1) ** 0.5})


def _analyses() -> None:
    op.add_column("analyses", sa.Column("initials", sa.Text, nullable=False, server_default="[]"))
    op.add_column("analyses", sa.Column("judged", sa.Boolean, nullable=False, server_default=sa.true()))
    unjudged = sa.text("NOT judged")
    op.create_index("ix_analyses_unjudged", "analyses", ["page_id"], sqlite_where=unjudged, postgresql_where=unjudged)
    for rows in _with_regions():
        changed = [{"page": row.page_id, "parts": _with_merit(json.loads(row.parts))} for row in rows]
        op.get_bind().execute(sa.text("UPDATE analyses SET parts = :parts WHERE page_id = :page"), changed)


def _pace() -> None:
    """There is no quick one any more."""
    preferences = sa.table("preferences", sa.column("name"), sa.column("value", sa.JSON))
    for stored in op.get_bind().scalars(sa.select(preferences.c.value).filter_by(name="model")).all():
        if stored["chosen"].get("pace") == "quick":
            stored["chosen"]["pace"] = "balanced"
            op.execute(preferences.update().filter_by(name="model").values(value=stored))


def _derived_tables() -> None:
    op.add_column("selections", sa.Column("rotation", sa.Integer, nullable=False, server_default="0"))
    op.add_column("selections", sa.Column("alt_text", sa.Text))
    op.add_column("selections", sa.Column("picture_id", sa.Integer))
    op.create_table(
        "listed_pictures",
        sa.Column("picture_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("book_id", sa.String(16), nullable=False, index=True),
        sa.Column("page_id", sa.Integer, nullable=False, index=True),
        sa.Column("box", sa.String(40), nullable=False),
        sa.Column("rotation", sa.Integer, nullable=False),
        sa.Column("alt_text", sa.Text),
        sa.Column("type", sa.String(16), nullable=False),
        sa.Column("is_initial", sa.Boolean, nullable=False),
        sa.Column("place", sa.Float, nullable=False),
        sa.Column("open_rights", sa.Boolean, nullable=False),
        _owner("listed_pictures", "picture_id", "pictures"),
        _owner("listed_pictures", "book_id", "books"),
        sa.Index("ix_listed_pictures_wall", "is_initial", "place", "picture_id", "book_id", "open_rights"),
    )
    op.create_table(
        "binary_embeddings",
        sa.Column("book_id", sa.String(16), primary_key=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
        _owner("binary_embeddings", "book_id", "books"),
    )
