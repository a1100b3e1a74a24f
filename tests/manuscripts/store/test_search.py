import pytest

from manuscripts.domain.books import BookFilter
from manuscripts.domain.provenance.references import Reference
from manuscripts.iiif.documents import read_document
from manuscripts.store.books import get_books
from manuscripts.store.readings.book_saving import save_book
from manuscripts.store.readings.removals import remove_book
from manuscripts.store.shelf.listing import book_ids, some_books
from tests.support.documents import canvas, image, manifest

pytestmark = pytest.mark.both_databases

FOUND_BY = {
    "Très Riches Heures d\u2019Étienne": ["tres HEURES", "heures tre\u0300s", "d'etienne", '"riches heures",', "heur"],
    "Œuvres de Bjørn, Łódź, Straße": ["oeuvres", "bjorn lodz", "STRASSE"],
    "Ψαλτήριος": ["ΨΑΛΤΗΡΙΟΣ", "ψαλτηριος"],
    "كِتَابُ الْحَيَوَانِ لأبي عثمان": ["كتاب", "حيوان", "ابي", "کتاب", "كتـــاب"],
    "הַגָּדָה שֶׁל פֶּסַח לשָׁלוֹם": ["הגדה", "של פסח", "שלום"],
    "源氏物語絵巻 げんじ": ["源氏", "絵", "物語 絵巻", "げんじ"],
    "훈민정음 해례본": ["훈민", "해례"],
    "\u02bfAjā\u02beib al-makhlūqāt": ["ajaib", "al-makhluqat"],
    "MS 12_a 100%": ["ms 12", "100%"],
}


def add(connection, label, source=None, **more):
    book = read_document(manifest(canvas(image()), label=label, **more))
    return save_book(connection, Reference(f"https://example.org/{source or label}"), book)


def search(connection, words, order="title"):
    return [book.label for book in get_books(connection, book_ids(connection, BookFilter(words), order))]


def test_words_are_found_in_any_script_case_and_pointing(catalogue):
    with catalogue.writing() as connection:
        for label in FOUND_BY:
            add(connection, label)
        for label, queries in FOUND_BY.items():
            assert {words: search(connection, words) for words in queries} == {words: [label] for words in queries}
        for words in ("氏源", "heures bjorn", "%", "_", '"', "tres OR bjorn", "NEAR(a b)", "x*^+", "\\", "y" * 9000):
            assert search(connection, words) == [], words


def test_metadata_is_searched_as_text_and_titles_come_first(catalogue):
    with catalogue.writing() as connection:
        add(connection, "Almanac", metadata=[{"label": "Subject", "value": "<span>A <b>herb</b>al</span>"}])
        add(connection, "Herbal")
        assert search(connection, "herbal", "match") == ["Herbal", "Almanac"]
        assert search(connection, "span") == []


def test_every_stretch_of_a_search_knows_how_many_books_match(catalogue):
    with catalogue.writing() as connection:
        ids = [add(connection, label) for label in ("Herbal A", "Herbal B", "Herbal C", "Psalter")]
        stretches = [some_books(connection, BookFilter("herbal"), "match", offset, 2) for offset in (0, 2, 4)]
        assert stretches == [(ids[:2], 3), (ids[2:3], 3), ([], 3)]
        assert some_books(connection, BookFilter("bestiary"), "match", 0, 2) == ([], 0)


def test_the_index_follows_a_changed_and_a_removed_book(catalogue):
    with catalogue.writing() as connection:
        add(connection, "Herbal", "m")
        book_id = add(connection, "Bestiary", "m")
        assert (search(connection, "herbal"), search(connection, "bestiary")) == ([], ["Bestiary"])
        remove_book(connection, book_id)
        add(connection, "Psalter")
        assert search(connection, "bestiary") == []


def test_every_language_is_searched_and_inner_punctuation_may_be_left_out(catalogue):
    titles = {"zh-Hant": ["芥子園畫傳"], "zh-CN": ["芥子园画传"], "en": ["Whistler's Mother"]}
    metadata = [{"label": "Author", "value": {"en": ["Maimonides"], "he": ['רמב"ם']}}]
    with catalogue.writing() as connection:
        book = read_document(manifest(canvas(image()), metadata=metadata) | {"label": titles})
        save_book(connection, Reference("https://example.org/m"), book)
        for words in ("芥子园", "Whistlers Mother", "whistler's", "רמבם", 'רמב"ם'):
            assert search(connection, words) == ["芥子園畫傳"], words


def test_whole_words_come_first(catalogue):
    with catalogue.writing() as connection:
        for label in ("Add. MS 17", "MS 170, part 7", "MS 7", "MS 70"):
            add(connection, label)
        add(connection, "Psalms", metadata=[{"label": "Shelfmark", "value": "MS. 7"}])
        assert search(connection, "MS 7", "match") == ["MS 7", "MS 170, part 7", "Psalms", "Add. MS 17", "MS 70"]
