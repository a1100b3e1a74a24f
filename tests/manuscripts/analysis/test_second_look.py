import numpy as np
import pytest
import torch
from PIL import ImageEnhance

from cropping.boxes import Box
from manuscripts.analysis.analyser import Analyser
from manuscripts.analysis.model_files import ModelChoice
from manuscripts.analysis.postprocessing import Reading
from manuscripts.analysis.second_look import confirms_junk, needs_second_look
from manuscripts.domain.analysis import LIGHT_LENGTH, Kind
from manuscripts.lab.training.targets import painted
from manuscripts.selection.choose import SAME_PAGE
from manuscripts.selection.likeness import sameness, typicalities, vectors_of
from manuscripts.store.pages import analyses_of
from tests.support.pages import drawn, write_book

pytestmark = pytest.mark.real_model

SQUARE, HEADPIECE, INITIAL = Box(0.3, 0.4, 0.7, 0.65), Box(0.1, 0.05, 0.9, 0.2), Box(0.1, 0.3, 0.25, 0.4)


@pytest.fixture(scope="module")
def analysers():
    return {pace: Analyser(ModelChoice(pace=pace)) for pace in ("quick", "balanced", "thorough")}


def page(name):
    return drawn(name).image.resize((366, 512))


def analyses(analyser, images):
    return [one.analysis for one in analyser.analyse(images)]


def reading(chances, pictures=(), ornaments=(), strength=1):
    maps = torch.stack([painted(list(pictures), 96, 64) * strength, painted(list(ornaments), 96, 64)])
    chances = {kind: chances.get(kind.value, 0.0) for kind in Kind}
    return Reading(maps, chances, torch.zeros(96, 24, 16), torch.ones(384), light=True)


@pytest.mark.parametrize(
    ("light", "doubtful"),
    [
        (reading({"text": 1}, ornaments=[INITIAL]), False),
        (reading({"text": 1}, [INITIAL], strength=0.4), True),
        (reading({"text": 0.7, "apparatus": 0.3}), True),
        (reading({"picture": 1}, [SQUARE]), False),
        (reading({"picture": 1}, [SQUARE], strength=0.6), True),
        (reading({"picture": 1}), True),
        (reading({"decorated": 1}, ornaments=[HEADPIECE, INITIAL]), False),
        (reading({"decorated": 1}, ornaments=[SQUARE]), True),
        (reading({"blank": 1}), False),
        (reading({"binding": 1}), True),
    ],
)
def test_only_what_may_hide_a_picture_or_junk_is_doubtful(light, doubtful):
    assert needs_second_look(light) == doubtful


def test_a_glance_settles_junk_unless_it_may_be_a_picture():
    assert confirms_junk(reading({"binding": 0.6, "text": 0.4}))
    assert not confirms_junk(reading({"binding": 0.8, "picture": 0.2}))
    assert not confirms_junk(reading({"text": 1}))


def test_clear_pages_never_reach_the_trunk_and_a_binding_only_at_half_size(analysers):
    images, shapes = [page(name) for name in ("text", "miniature", "binding", "text-2")], []
    trunk = analysers["balanced"].trunk
    with trunk.register_forward_hook(lambda _, pixels, encoding: shapes.append(encoding.patches[:, 0].shape)):
        found = analyses(analysers["balanced"], images)
    accurate = analyses(analysers["thorough"], images)
    assert shapes == [(1, 12, 8)]
    assert [one.kind for one in found] == [one.kind for one in accurate]
    assert found[1].crop.iou(accurate[1].crop) > 0.9


@pytest.mark.parametrize(("from_hosts", "mapped"), [((), 2), ((0, 1, 2, 3), 4)])
def test_a_skim_settles_the_plain_text_of_files_and_nothing_else(analysers, from_hosts, mapped):
    images, batches = [page(name) for name in ("text", "miniature", "plant", "text-2")], []
    analyser = analysers["balanced"]
    with analyser.light.unet.register_forward_hook(lambda _, __, found: batches.append(len(found.class_logits))):
        found = [one.analysis for one in analyser.analyse(images, from_hosts)]
    assert sum(batches) == mapped
    assert [one.kind for one in found] == [Kind.TEXT, Kind.PICTURE, Kind.PICTURE, Kind.TEXT]


@pytest.mark.parametrize(("pace", "second_looks"), [("balanced", [False, True]), ("quick", [False, False])])
def test_a_hosts_pictures_get_a_second_look_unless_the_pace_is_quick(analysers, pace, second_looks):
    images = [page("text"), page("miniature")]
    found = [one.analysis for one in analysers[pace].analyse(images, from_hosts={0, 1})]
    accurate = [analyses(analysers["thorough"], [image])[0] for image in images]
    assert [
        (a.crop, a.embedding) == (b.crop, b.embedding) for a, b in zip(found, accurate, strict=True)
    ] == second_looks


def test_ingest_and_rescore_tell_a_hosts_pages_from_files(server, cli, catalogue, tmp_path):
    def lengths():
        with catalogue.reading() as connection:
            found = [analyses_of(connection, book["id"])[0][1] for book in cli.books()]
        return sorted(np.linalg.norm(vectors_of([one.embedding for one in found]), axis=1).tolist())

    cli("ingest", server.book("miniature"), write_book(tmp_path / "book", "miniature"), "--pace", "quick")
    assert lengths() == pytest.approx([LIGHT_LENGTH, LIGHT_LENGTH], abs=0.01)
    assert "2 pages scored" in cli("rescore", "--pace", "balanced").stdout
    assert lengths() == pytest.approx([LIGHT_LENGTH, 1], abs=0.01)


def test_a_picture_drawn_on_the_map_of_ornament_is_cropped_as_a_picture(analysers):
    def described(chances):
        with torch.inference_mode():
            return (
                analysers["quick"]
                .postprocessor.analysis_of(page("text"), reading(chances, ornaments=[SQUARE]))
                .analysis
            )

    woodcut = described({"picture": 0.7, "decorated": 0.3})
    assert (woodcut.kind, described({"picture": 0.3, "decorated": 0.7}).kind) == (Kind.PICTURE, Kind.DECORATED)
    assert woodcut.crop.iou(SQUARE) > 0.7


def test_a_picture_is_no_less_typical_for_having_had_a_second_look(analysers):
    images = [page(f"miniature-{number}") for number in range(2, 10)]
    light, accurate = (analyses(analysers[pace], images) for pace in ("quick", "thorough"))
    mixed = typicalities(accurate[:2] + light[2:])
    assert np.mean(mixed[:2]) > np.mean(mixed[2:]) - 0.05


@pytest.mark.parametrize("pace", ["quick", "thorough"])
def test_either_network_tells_a_second_scan_from_a_similar_page(analysers, pace):
    images = [page("plant"), ImageEnhance.Brightness(page("plant")).enhance(0.98), page("plant-2")]
    first, *others = vectors_of([one.embedding for one in analyses(analysers[pace], images)])
    assert (sameness(np.array(others), first) >= SAME_PAGE).tolist() == [True, False]
