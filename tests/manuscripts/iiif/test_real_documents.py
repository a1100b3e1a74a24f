import json

import pytest


def as_indexed(found):
    if found["type"] == "collection":
        types = [member["type"] for member in found["members"]]
        return found | {"child_manifests": types.count("manifest"), "child_collections": types.count("collection")}
    pages = found.get("pages", [])
    painted = [page for page in pages if page["image_service"] or page["image_url"]]
    first = {f"first_{key}": painted[0][key] if painted else None for key in ("image_service", "image_url")}
    return found | first | {"canvases": len(pages), "image_canvases": len(painted)}


@pytest.mark.corpus
def test_every_real_document_gives_its_indexed_values(shared, cli):
    rows = [json.loads(line) for line in (shared / "iiif/index.jsonl").read_text("utf-8").splitlines()]
    assert len(rows) > 100
    for row in rows:
        found = as_indexed(cli.json("inspect", shared / "iiif" / row["file"]))
        assert {key: found[key] for key in row["expected"]} == row["expected"], row["file"]
    assert not cli.library.exists()
