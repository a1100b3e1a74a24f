"""Every picture is a record, made from the stored regions. Decisions on a page's crop go to its main picture."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.drop_table("pictures")
    op.drop_table("sketches")
    _pictures()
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
        _owner("pictures", "page_id", "pages"),
        sqlite_autoincrement=True,
    )
    query = sa.text(
        "SELECT page_id, regions FROM analyses WHERE regions != '[]' AND page_id > :last ORDER BY page_id LIMIT 5000"
    )
    last = 0
    while rows := op.get_bind().execute(query, {"last": last}).all():
        op.bulk_insert(pictures, [one for page_id, regions in rows for one in _records(page_id, json.loads(regions))])
        last = rows[-1].page_id
    op.execute(
        "ALTER TABLE decisions ADD COLUMN picture_id INTEGER"
        " CONSTRAINT fk_decisions_picture_id REFERENCES pictures (id)"
    )
    op.create_index("ix_decisions_picture_id", "decisions", ["picture_id"])
    op.execute(
        "UPDATE decisions SET picture_id = (SELECT pictures.id FROM pictures JOIN analyses USING (page_id)"
        " WHERE page_id = decisions.page_id AND rank = 0 AND kind = 'picture') WHERE action IN ('redraw', 'alt text')"
    )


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
